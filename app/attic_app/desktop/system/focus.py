"""Brings a window forward while another program has the focus."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import cached_property
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QWindow
from PySide6.QtWidgets import QWidget


class Focus(QObject):
    @property
    def is_composited(self) -> bool:
        if self._x11 is None:
            return QGuiApplication.platformName() != "xcb"
        from attic_app.desktop.system import x_server

        return x_server.is_composited(self._x11)

    def bring_forward(self, window: QWidget, token: str = "") -> None:
        if token:
            os.environ["XDG_ACTIVATION_TOKEN"] = token  # Qt takes it from there, once
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.show()
        window.raise_()
        window.activateWindow()
        handle = window.windowHandle()
        if handle.isExposed():
            self._activate_on_x11(handle)
        elif QGuiApplication.platformName() == "xcb":
            handle.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The window manager knows a window only once it is mapped.
        if event.type() == QEvent.Type.Expose and isinstance(watched, QWindow):
            watched.removeEventFilter(self)
            self._activate_on_x11(watched)
        return False

    def close(self) -> None:
        if connection := self.__dict__.pop("_x11", None):
            connection.close()

    @cached_property
    def _x11(self) -> Any:
        if sys.platform == "linux" and QGuiApplication.platformName() == "xcb":
            from attic_app.desktop.system import x_server

            with suppress(OSError):
                return x_server.connect()
        return None

    def _activate_on_x11(self, handle: QWindow) -> None:
        if self._x11 is not None:
            from attic_app.desktop.system import x_server

            x_server.activate(self._x11, handle.winId())
