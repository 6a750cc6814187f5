"""Evidence, diffs and citations, and the view that works through stale notes."""
