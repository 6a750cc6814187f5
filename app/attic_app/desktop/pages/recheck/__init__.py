"""Re-checks by the user's agent, from the window."""
