"""`attic hook`."""
