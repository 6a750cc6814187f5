"""This platform's way to be part of the desktop."""

from __future__ import annotations

import sys
from typing import Protocol

from attic.errors import NotFound
from attic.user.programs import own_program
from attic.user.settings import Settings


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
