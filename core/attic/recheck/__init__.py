"""Asks the user's own agent whether stale notes still hold. Its answers only become drafts."""
