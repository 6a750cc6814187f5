"""Keeps the text of a scrolling view in a centred column, with its scroll bar at the edge."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QTextEdit

SCROLL_BAR = 10


def side_margin(width: int, column: int) -> int:
    """The room on each side of a column in a pane of that width."""
    return max(20 if width < 520 else 32, (width - column) // 2)


class Column(QObject):
    """Viewport margins, not the document's: a wide window then resizes with no new layout."""

    def __init__(self, view: QTextEdit) -> None:
        super().__init__(view)
        self._width = self._overhang = self._gutter = 0
        view.installEventFilter(self)
        # Always there, so that the text never reflows; the style sheet hides it when disabled.
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._bar = view.verticalScrollBar()
        self._bar.setEnabled(False)
        self._bar.rangeChanged.connect(self._range_changed)

    def set(self, width: int, *, overhang: int = 0, gutter: int = 0) -> None:
        """The document has a margin of `overhang`; `gutter` is kept free on the right."""
        self._width, self._overhang, self._gutter = width, overhang, gutter
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        elif (
            isinstance(event, QWheelEvent)
            and isinstance(watched, QTextEdit)
            and not watched.viewport().geometry().contains(event.position().toPoint())
        ):
            QApplication.sendEvent(watched.verticalScrollBar(), event)
            return True
        return False

    def _range_changed(self, low: int, high: int) -> None:
        self._bar.setEnabled(high > low)

    def _fit(self) -> None:
        view = self.parent()
        assert isinstance(view, QTextEdit)
        side = side_margin(view.width(), self._width) - self._overhang
        text = min(view.width() - 2 * side, self._width + 2 * self._overhang)
        right = max(view.width() - side - text - SCROLL_BAR, self._gutter)
        if (side, right) != (view.viewportMargins().left(), view.viewportMargins().right()):
            view.setViewportMargins(side, 0, right, 0)
