"""What the desktop is told to run, and writing the files that tell it."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path

import attic_resources
from attic.errors import storage_errors
from attic.store.files import write_atomic

APP_ID = "org.attic.Desktop"
RESOURCES = Path(attic_resources.__file__).parent
_RUN = "from attic_app.launch import desktop; desktop()"


def desktop_command() -> list[str]:
    """By its full path, since a desktop's PATH seldom holds a virtual environment."""
    name = "attic-desktop.exe" if sys.platform == "win32" else "attic-desktop"
    for beside in (sys.argv[0], sys.executable):
        if os.path.isabs(beside) and (program := Path(beside).with_name(name)).is_file():
            return [str(program)]
    return [sys.executable, "-P", "-c", _RUN]


def write_files(files: Mapping[Path, bytes]) -> list[str]:
    for path, data in files.items():
        with storage_errors(f"write {path}"):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path.resolve(), data)
    return [str(path) for path in files]


def remove_files(*paths: Path) -> list[str]:
    """Returns those that were there."""
    present = [path for path in paths if os.path.lexists(path)]
    for path in present:
        with storage_errors(f"remove {path}"):
            path.unlink()
    return [str(path) for path in present]


def icon_png() -> bytes:
    """256 pixels square, which both Windows and macOS take inside their own icon formats."""
    return (RESOURCES / "desktop" / "icon.png").read_bytes()
