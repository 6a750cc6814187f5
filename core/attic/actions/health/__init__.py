"""Finds what is wrong with a store, and repairs what is safe to."""
