"""What is kept for one user, outside the shared store: folders and a project's identity."""
