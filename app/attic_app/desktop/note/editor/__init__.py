"""Writing a note: the form, the markdown field, and what guards the typed text."""
