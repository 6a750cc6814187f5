"""Installs into an agent's own configuration, and takes out again."""
