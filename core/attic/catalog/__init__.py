"""What is known of every note, kept in one SQLite file for all the ways in."""
