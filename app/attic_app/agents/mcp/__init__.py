"""`attic mcp`."""
