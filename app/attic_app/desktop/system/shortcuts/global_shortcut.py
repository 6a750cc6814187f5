"""The shortcut that Settings names, bound through whichever back end this desktop has."""

from __future__ import annotations

import ctypes
import os
import sys

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from attic.actions.user import Desktop
from attic.errors import InvalidInput
from attic_app.desktop.system.shortcuts.backend import NOT_INSTALLED, Backend
from attic_app.desktop.system.shortcuts.chord import read_chord

_WAY_OUT = "Choose other keys in Settings, or bind `attic-desktop --capture` yourself."
_ONLY_WAY_OUT = "Bind `attic-desktop --capture` to a key yourself, in your system's settings."


class GlobalShortcut(QObject):
    pressed = Signal(str)
    changed = Signal()
    """`keys` or `problem` did."""

    def __init__(self, backend: Backend | None) -> None:
        super().__init__()
        self.keys = ""
        """As the user should see them; empty unless they work."""
        self.problem = ""
        """Why they do not, and the way out."""
        self._backend = backend
        if backend:
            backend.pressed.connect(self.pressed)
            backend.bound.connect(self._set)
            backend.refused.connect(self._refused)

    @property
    def has_backend(self) -> bool:
        return self._backend is not None

    @property
    def awaits_install(self) -> bool:
        return self.problem.startswith(NOT_INSTALLED)

    def use(self, text: str) -> None:
        """Empty for no shortcut."""
        self.close()
        self._set("")
        if not text.strip():
            return
        try:
            chord = read_chord(text)
        except InvalidInput as error:
            self._set("", str(error))
            return
        if self._backend:
            self._backend.bind(chord)
        else:
            self._set("", f"Attic cannot have a system-wide shortcut here. {_ONLY_WAY_OUT}")

    def close(self) -> None:
        if self._backend:
            self._backend.release()

    def _refused(self, cause: str) -> None:
        assert self._backend
        way_out = _WAY_OUT if self._backend.other_keys_may_work else _ONLY_WAY_OUT
        self._set("", f"{cause} {way_out}")

    def _set(self, keys: str, problem: str = "") -> None:
        if (keys, problem) != (self.keys, self.problem):
            self.keys, self.problem = keys, problem
            self.changed.emit()


def choose_backend(desktop: Desktop) -> Backend | None:
    platform = QGuiApplication.platformName()
    if sys.platform == "win32" and platform == "windows":
        from attic_app.desktop.system.shortcuts.windows import WindowsBackend

        return WindowsBackend(ctypes.WinDLL("user32"))
    if platform == "cocoa":
        from attic_app.desktop.system.shortcuts.macos import CARBON, MacBackend

        return MacBackend(ctypes.CDLL(CARBON))
    if sys.platform != "linux" or not platform.startswith(("xcb", "wayland")):
        return None
    # Under XWayland a grab succeeds, and then hears only what is typed into other X programs.
    if platform != "xcb" or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        from attic_app.desktop.system.shortcuts.portal import PortalBackend

        return PortalBackend(desktop.is_installed)
    from attic_app.desktop.system.shortcuts.x11 import X11Backend

    return X11Backend()
