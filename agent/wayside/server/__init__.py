"""The daemon: HTTP over the engine."""
