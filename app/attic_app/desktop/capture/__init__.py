"""The quick capture popup."""
