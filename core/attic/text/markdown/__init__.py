"""Markdown in, safe HTML out, and back."""
