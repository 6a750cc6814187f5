"""Text as such: markdown, diffs, merges, dates and wording. It knows no store."""
