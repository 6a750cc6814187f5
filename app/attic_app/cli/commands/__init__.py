"""One module per family of commands; `main.COMMANDS` says which holds what."""
