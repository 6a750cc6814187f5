"""The ways in for coding agents."""
