"""The `.attic/` folder: how notes are spelled, found, locked and written."""
