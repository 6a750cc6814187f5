"""The ways into the library. None imports another."""
