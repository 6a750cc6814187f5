"""Starts a way in. Imports are lazy, so each pays only for itself."""

import sys


def command_line() -> None:
    from attic_app.cli.main import main

    sys.exit(main(sys.argv[1:]))


def desktop() -> None:
    from attic_app.desktop.main import main

    sys.exit(main(sys.argv[1:]))
