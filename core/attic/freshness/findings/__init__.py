"""The lines of a note that were true of the code when they were written, and are not now."""
