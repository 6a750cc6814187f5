"""`attic-desktop [PROJECT]`."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from attic import __version__
from attic.errors import AtticError
from attic.programs import full_path
from attic.store.layout import find_project

_NO_DISPLAY = "There is no display to open a window on. The `attic` command works without one."


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="attic-desktop", description="Read, search and review a project's notes."
    )
    parser.add_argument("project", nargs="?", type=Path, help="a project folder, or one inside it")
    parser.add_argument("--version", action="version", version=f"Attic {__version__}")
    asked = parser.parse_args(arguments)
    try:
        project = find_project(asked.project) if asked.project else None
    except AtticError as error:
        print(error, file=sys.stderr)
        return 1
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, displays)):
        print(_NO_DISPLAY, file=sys.stderr)
        return 1
    # A launcher's PATH may lack git, and the editor.
    os.environ["PATH"] = full_path(os.environ.get("PATH", ""))

    gc.disable()  # from here on the window collects by a timer

    from attic_app.desktop.application import open_window, run

    return run(open_window(project))
