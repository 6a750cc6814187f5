"""Coding agents: what they are told, what they may write, and how they are connected."""
