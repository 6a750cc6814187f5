"""Starts a way in. Imports are lazy, so each pays only for itself."""

import sys


def command_line() -> None:
    name, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    if name == "hook":
        from attic_app.agents.hooks.main import main as hook

        sys.exit(hook(arguments))
    if name == "mcp":
        from attic_app.agents.mcp.main import main as mcp

        sys.exit(mcp(arguments))
    if name == "serve":
        from attic_app.companion.main import main as serve

        sys.exit(serve(arguments))
    from attic_app.cli.main import main

    sys.exit(main(sys.argv[1:]))


def desktop() -> None:
    from attic_app.desktop.main import main

    sys.exit(main(sys.argv[1:]))
