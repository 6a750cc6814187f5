"""Keeps the window's memory small, without the pauses that Python's own collector would make."""

from __future__ import annotations

import gc
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from attic_app.desktop.runtime.background import Background

_COLLECT_MS = 500
_FULL_AFTER, _FULL_AT_THE_LATEST = 10, 1000
"""In collections of the young."""


class Collector(QTimer):
    """Collects garbage on the UI thread: a Qt object that is destroyed on another can crash.

    A full collection visits every note's entry, which takes several frames. So it waits, if it
    can, until the user is in another window.
    """

    def __init__(self, window: QWidget, background: Background) -> None:
        super().__init__(window, interval=_COLLECT_MS)
        self._window, self._background, self._started = window, background, 0
        self._collections, self._has_freed = 0, False
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        quiet = self._background.idle and self._started == self._background.started
        self._started = self._background.started
        patience = _FULL_AT_THE_LATEST if self._window.isActiveWindow() else _FULL_AFTER
        if quiet and self._collections >= patience:
            gc.collect()
            self._collections, self._has_freed = 0, True
        elif gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(1)
            self._collections, self._has_freed = self._collections + 1, True
        elif quiet and self._has_freed:
            self._has_freed = False
            _return_free_memory()


def _return_free_memory() -> None:
    """glibc keeps what was freed unless it is asked."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
