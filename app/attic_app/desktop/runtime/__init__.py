"""What the process needs before any window: threads, the worker and shared services."""
