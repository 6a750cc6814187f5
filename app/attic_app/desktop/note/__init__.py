"""One note: reading it, editing it and seeing its evidence."""
