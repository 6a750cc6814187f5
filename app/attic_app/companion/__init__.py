"""`attic serve`: the loopback server that a browser extension talks to. Transport and trust."""
