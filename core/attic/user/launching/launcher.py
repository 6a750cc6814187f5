"""What every platform's launcher shares: the name, the icon, and writing its files."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

import attic_resources
from attic.errors import storage_errors
from attic.files import write_atomic

APP_ID = "org.attic.Desktop"
RESOURCES = Path(attic_resources.__file__).parent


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
