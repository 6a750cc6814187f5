"""Offers to import the notes that a project already has."""
