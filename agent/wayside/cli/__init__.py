"""The command line. Heavy modules are imported inside commands, so that light ones start at once."""
