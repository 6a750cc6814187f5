"""The Code view: what the notes know about each part of the repository."""
