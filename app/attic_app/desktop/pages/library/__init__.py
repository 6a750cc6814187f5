"""The views of a library of notes: lists, overview and health."""
