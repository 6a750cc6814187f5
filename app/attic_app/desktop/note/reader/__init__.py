"""Reading a note: its page, outline, find bar and history."""
