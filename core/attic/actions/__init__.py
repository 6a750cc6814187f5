"""One module, or one small package, for each thing that a user does."""
