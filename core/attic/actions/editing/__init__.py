"""Writing a note by hand: the form, templates, unsaved text, merging and saving."""
