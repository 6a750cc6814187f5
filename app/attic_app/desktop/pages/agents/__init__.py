"""Coding agents in the window: their drafts, the log of writes, and their settings."""
