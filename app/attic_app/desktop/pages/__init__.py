"""What fills the window to the right of the sidebar."""
