"""The launcher, the `attic:` link handler and starting at login, for this user alone."""
