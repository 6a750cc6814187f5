"""The window's side of the browser companion."""
