"""Whether the code that a note cites is still as it was."""
