"""A list of completions under a text field. The field keeps the keyboard."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from heapq import nsmallest

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from attic_app.desktop.widgets.keys import ENTER

Suggestion = tuple[str, str]
"""What is inserted, and words that explain it."""
_MOST = 8
_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}
_ACCEPTING = (*ENTER, Qt.Key.Key_Tab)


def best(typed: str, candidates: Iterable[Suggestion]) -> list[Suggestion]:
    """Those that hold every word typed; first the ones that start with it."""
    start = typed.strip().casefold()
    found = list(candidates)
    for word in start.split():
        found = [(name, detail) for name, detail in found if word in f"{name} {detail}".casefold()]

    def rank(suggestion: Suggestion) -> tuple[bool, bool]:
        name, detail = suggestion
        begins = name.casefold().startswith(start) or detail.casefold().startswith(start)
        return name != start, not begins

    return nsmallest(_MOST, found, key=rank)


class Suggestions(QTreeWidget):
    """Drawn inside the window and not as a popup of its own, so typing goes on undisturbed."""

    def __init__(self, field: QWidget, chosen: Callable[[str], object]) -> None:
        super().__init__(field)
        self._field, self._chosen = field, chosen
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setProperty("role", "suggestions")
        self.setAccessibleName("Suggestions")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.itemPressed.connect(self._accept)
        self.hide()
        field.installEventFilter(self)

    def offer(self, suggestions: Sequence[Suggestion], under: QPoint, line_height: int) -> None:
        """`under` is a point on the screen."""
        self.clear()
        if not suggestions:
            self.hide()
            return
        if self.parent() is not (window := self._field.window()):
            self.setParent(window)
        for name, detail in suggestions:
            item = QTreeWidgetItem(self, [name[:80], detail[:120]])
            item.setData(0, Qt.ItemDataRole.UserRole, name)
            item.setForeground(1, self.palette().placeholderText())
        self.setCurrentIndex(self.model().index(0, 0))
        self.ensurePolished()
        self.doItemsLayout()  # the first time, the rows were measured before they had their style
        wanted = self.sizeHintForColumn(0) + self.sizeHintForColumn(1) + 16
        width = min(max(wanted, 180), 520, window.width() - 16)
        height = len(suggestions) * self.sizeHintForRow(0) + 10
        corner = window.mapFromGlobal(under)
        fits = corner.y() + height + 4 <= window.height()
        top = corner.y() + 4 if fits else max(0, corner.y() - line_height - height - 4)
        self.setGeometry(
            max(8, min(corner.x() - 12, window.width() - width - 8)), top, width, height
        )
        self.show()
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self._field or self.isHidden():
            return super().eventFilter(watched, event)
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self.hide()
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        key = event.key()
        if key not in (*_STEPS, *_ACCEPTING, Qt.Key.Key_Escape):
            return False
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        elif key in _STEPS:
            row = (self.currentIndex().row() + _STEPS[key]) % self.topLevelItemCount()
            self.setCurrentIndex(self.model().index(row, 0))
        elif key in _ACCEPTING and (item := self.currentItem()):
            self._accept(item)
        else:
            self.hide()
        return True

    def _accept(self, item: QTreeWidgetItem) -> None:
        self._chosen(item.data(0, Qt.ItemDataRole.UserRole))
        self.hide()
