"""A made-up reader and a small site, to see the real engine at work without giving up a history."""
