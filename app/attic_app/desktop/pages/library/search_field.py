"""The field above the list of notes."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from attic_app.desktop.runtime.services import Services


class SearchField(QLineEdit):
    stepped = Signal(int)
    escaped = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.setProperty("role", "search")
        self.setPlaceholderText("Search or create…")
        self.setAccessibleName("Search notes")
        self.setMaxLength(1000)
        self.setAcceptDrops(False)
        glass, self._wipe = QAction("Search", self), QAction("Clear the search", self)
        services.theme.set_icon(glass, "search")
        services.theme.set_icon(self._wipe, "close")
        self.addAction(glass, QLineEdit.ActionPosition.LeadingPosition)
        self.addAction(self._wipe, QLineEdit.ActionPosition.TrailingPosition)
        self._wipe.setVisible(False)
        self._wipe.triggered.connect(self.clear)
        self.textChanged.connect(self._offer_wipe)

    def event(self, event: QEvent) -> bool:
        # With nothing typed, Ctrl+Z is the window's.
        overriding = event.type() == QEvent.Type.ShortcutOverride and not self.text()
        if (
            overriding
            and isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Undo)
        ):
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def _offer_wipe(self, text: str) -> None:
        self._wipe.setVisible(bool(text))
