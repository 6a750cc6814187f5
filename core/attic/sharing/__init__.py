"""Sharing a store through git: the merge driver, hooks, a derived index and a workflow."""
