"""Keys that were pressed while their note was loading. Each is carried out, or told of."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from attic_app.desktop.runtime.services import Services

_CHORD = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_DROPPED = "The note that the last key was meant for is no longer in hand, so nothing was done."


class HeldKeys:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._note: object = None
        self._calls: list[Callable[[], object]] = []
        self._later: list[QKeyEvent] | None = None

    def hold(self, note: object, call: Callable[[], object], *, more: bool) -> None:
        """With `more`, the keys that follow wait too: they may be words for a field that opens."""
        self._note, self._later = note, [] if more else None
        self._calls.append(call)

    def takes(self, event: QEvent) -> bool:
        is_typed = isinstance(event, QKeyEvent) and not event.modifiers() & _CHORD
        return is_typed and self._later is not None

    def add(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._take()
        elif self._later is not None:
            self._later.append(
                QKeyEvent(event.type(), event.key(), event.modifiers(), event.text())
            )

    def release(self, note: object) -> None:
        if note != self._note:
            self.drop()
        calls, later = self._take()
        for call in calls:
            call()
        for event in later:
            if focus := QApplication.focusWidget():
                QApplication.sendEvent(focus, event)

    def drop(self) -> None:
        if self._take()[0]:
            self._services.toast(_DROPPED)

    def _take(self) -> tuple[list[Callable[[], object]], list[QKeyEvent]]:
        taken = self._calls, self._later or []
        self._calls, self._later = [], None
        return taken
