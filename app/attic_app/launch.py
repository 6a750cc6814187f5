"""Starts a way in. Imports are lazy, so each pays only for itself."""

import io
import os
import sys


def command_line() -> None:
    name, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    if name == "hook":
        from attic_app.hooks.main import main as hook

        os._exit(hook(arguments))  # it leaves nothing open, and tidying up takes time
    if name == "mcp":
        from attic_app.mcp.main import main as mcp

        sys.exit(mcp(arguments))
    _print_in_utf8()
    if name == "serve":
        from attic_app.companion.main import main as serve

        sys.exit(serve(arguments))
    import gc

    # A command makes many objects and few cycles. Looking for them, while it runs and again as
    # Python ends, took a fifth of a quick command's time.
    gc.set_threshold(200_000)
    from attic_app.cli.main import main

    status = main(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def _print_in_utf8() -> None:
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # closed by the caller
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def desktop() -> None:
    from importlib.util import find_spec

    if not find_spec("PySide6"):
        sys.exit("This Attic has no Qt. For the window, install it again without --no-deps.")
    from attic_app.desktop.main import main

    sys.exit(main(sys.argv[1:]))
