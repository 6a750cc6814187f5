"""Putting a call off, so that many causes have one effect."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


class Soon(QTimer):
    """`start` waits afresh each time; `once` keeps the wait that is already running."""

    def __init__(self, parent: QObject, call: Callable[[], object], milliseconds: int = 0) -> None:
        super().__init__(parent)
        self.setSingleShot(True)
        self.setInterval(milliseconds)
        self.timeout.connect(call)

    def once(self) -> None:
        if not self.isActive():
            self.start()
