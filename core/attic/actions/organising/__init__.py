"""Reorganising notes. Each action is one write, which keeps the links between them right."""
