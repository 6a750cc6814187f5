"""One running program for each user, and what it does while no window shows."""
