"""This platform's way to be part of the desktop, and what the launchers of all share."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import attic_resources
from attic.errors import NotFound, storage_errors
from attic.files import write_atomic
from attic.user.programs import own_program
from attic.user.settings import Settings

APP_ID = "org.attic.Desktop"
RESOURCES = Path(attic_resources.__file__).parent


class Desktop(Protocol):
    """Each change may be repeated, and returns the files or registry keys that it touched."""

    def is_installed(self) -> bool: ...
    def install(self) -> list[str]: ...
    def remove(self) -> list[str]: ...
    def starts_at_login(self) -> bool: ...
    def set_start_at_login(self, wanted: bool) -> list[str]: ...


def this_desktop(settings: Settings) -> Desktop:
    if sys.platform == "win32":
        import winreg

        from attic.user.launching.windows import WindowsDesktop

        return WindowsDesktop(_command(), settings, winreg)
    elif sys.platform == "darwin":  # noqa: RET505 (type checkers follow only whole chains)
        from attic.user.launching.macos import MacDesktop

        return MacDesktop(_command())
    else:
        from attic.user.launching.freedesktop import FreeDesktop

        return FreeDesktop(_command())


def _command() -> list[str]:
    """By its full path, since a desktop's PATH seldom holds a virtual environment."""
    try:
        return [own_program("attic-desktop")]
    except NotFound:
        return [sys.executable, "-P", "-c", "from attic_app.launch import desktop; desktop()"]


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
