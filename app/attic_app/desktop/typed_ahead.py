"""Holds what is typed after a command until that command has run.

`j`, `e` and a word can come faster than the note is read. The word's letters would then be commands
themselves, and its `a` would archive the note.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from attic_app.desktop.widgets.timing import Soon

if TYPE_CHECKING:
    from attic_app.desktop.library.detail import Detail
    from attic_app.desktop.note_pane import NotePane

_PATIENCE_MS = 3000
"""The command never runs if the note cannot be read, or another is chosen."""
_NOT_TEXT = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


def open_for_typing(detail: Detail, call: Callable[[NotePane], object]) -> None:
    held = _Held(detail)

    def run(pane: NotePane) -> None:
        call(pane)
        held.hand_over()

    detail.with_pane(run)


class _Held(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._keys: list[QKeyEvent] = []
        self._holding = True
        if focus := QApplication.focusWidget():
            focus.installEventFilter(self)
        Soon(self, self.deleteLater, _PATIENCE_MS).start()

    def hand_over(self) -> None:
        self._holding = False
        for key in self._keys:
            if focus := QApplication.focusWidget():
                QApplication.sendEvent(focus, key)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (self._holding and isinstance(event, QKeyEvent)):
            return False
        if event.modifiers() & _NOT_TEXT or not event.text():
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._keys.append(QKeyEvent(event.type(), event.key(), event.modifiers(), event.text()))
        event.accept()  # which also keeps it from being a shortcut
        return True
