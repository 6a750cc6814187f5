"""What is worth telling the user about stale notes, and what was already told."""
