"""A project's code, now and before: its text, symbols, scopes and languages."""
