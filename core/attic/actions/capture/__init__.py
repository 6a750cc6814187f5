"""Turning a few typed words into a note in the right place."""
