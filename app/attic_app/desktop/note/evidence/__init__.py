"""A note's citations, with their code and diffs."""
