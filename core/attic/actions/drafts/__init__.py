"""Writes that wait for a person: propose, look, then apply or reject."""
