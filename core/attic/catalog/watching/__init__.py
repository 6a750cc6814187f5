"""Noticing when notes, cited code or the checked-out commit change."""
