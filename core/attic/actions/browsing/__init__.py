"""The rules behind a list of notes: summaries, views, order and figures."""
