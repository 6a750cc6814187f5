"""What the browser may do: its tokens, its clips, and the extension itself."""
