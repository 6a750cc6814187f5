"""Brings in the notes that a project kept elsewhere. docs/reference/import.md gives the rules."""
