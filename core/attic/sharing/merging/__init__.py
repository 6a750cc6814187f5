"""Three-way merges of text, notes and the two listing files. None of it needs git."""
