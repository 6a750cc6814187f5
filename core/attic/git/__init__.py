"""Every use of git."""
