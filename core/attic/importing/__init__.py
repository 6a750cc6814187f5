"""Brings in the notes that a project kept elsewhere. docs/import.md gives the rules."""
