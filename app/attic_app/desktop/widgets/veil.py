"""Covers what a pane still shows while the next thing is being read."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.timing import Soon

_CLEAR_MS = 120
_GLANCE_MS = 600
_VEILED = "veiled"


class Veil(QWidget):
    """It takes the clicks at once, but is clear at first, so that a quick read does not flicker."""

    darkened = Signal()

    def __init__(self, covered: QWidget, theme: Theme) -> None:
        super().__init__(covered)
        self.opaque = False
        self._covered, self._theme = covered, theme
        self._darkening = Soon(self, self._darken, _CLEAR_MS)
        self._glance = Soon(self, lambda: None, _GLANCE_MS)
        self.setAccessibleName("Opening")
        self.hide()

    @property
    def seen(self) -> bool:
        """Whether the user has had time to see what is beneath, so that a key may act on it."""
        return self.isHidden() and not self._glance.isActive()

    def cover(self, *, at_once: bool = False) -> None:
        """`at_once` where the old picture must not stay even for a moment."""
        self._covered.setProperty(_VEILED, True)
        self._covered.installEventFilter(self)
        self.setGeometry(self._covered.rect())
        if not self.isVisible():
            self._darkening.start()
        self.show()
        self.raise_()
        if at_once or not self._covered.isVisible():
            self._darken()

    def lift(self) -> None:
        self._covered.setProperty(_VEILED, False)
        self._covered.removeEventFilter(self)
        self._darkening.stop()
        self.opaque = False
        self.hide()

    def allow_a_glance(self) -> None:
        """What is beneath changed by itself, so for a moment a key is meant for what was there."""
        self._glance.start()

    def expect(self) -> None:
        """The user asked for what comes next, so keys may act on it at once."""
        self._glance.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._covered.rect())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.setAccepted(event.button() == Qt.MouseButton.LeftButton)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.opaque:
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(self._theme.tokens.surface))
                painter.setPen(QColor(self._theme.tokens.muted))
                words = "" if self._darkening.isActive() else "Opening…"
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, words)

    def _darken(self) -> None:
        self.opaque = True
        self.update()
        self.darkened.emit()


def is_veiled(widget: QWidget) -> bool:
    parent = widget.parentWidget()
    return bool(widget.property(_VEILED)) or (parent is not None and is_veiled(parent))
