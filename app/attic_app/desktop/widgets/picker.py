"""A field over the window that narrows a list as you type: the palette, and other quick choices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QListWidgetItem, QWidget
from shiboken6 import isValid

from attic.text.matching import best_named
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import frame, label, rule
from attic_app.desktop.widgets.item_views import Cell, RowDelegate
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import column, row
from attic_app.desktop.widgets.painting import RADIUS, Brush, ending_at, starting_at

_WIDTH, _ROWS_IN_SIGHT, _MOST_CHOICES = 600, 9, 200
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Tab: 1, Qt.Key.Key_Backtab: -1}
_STEPS |= {Qt.Key.Key_PageDown: _ROWS_IN_SIGHT, Qt.Key.Key_PageUp: -_ROWS_IN_SIGHT}


class Choice(NamedTuple):
    text: str
    icon: str
    run: Callable[[], object]
    detail: str = ""
    badge: tuple[str, str] | None = None
    """A note's: its word and its tone."""


def by_name(choices: Sequence[Choice]) -> Callable[[str], list[Choice]]:
    """An offer of fixed choices, narrowed by their text."""
    names = [choice.text.casefold() for choice in choices]
    return lambda typed: [choices[place] for place in best_named(typed, names, _MOST_CHOICES)]


class Picker(QWidget):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self._brush = Brush(theme)
        self._offer: Callable[[str], list[Choice]] = lambda typed: []
        self._came_from: QWidget | None = None
        self.choices: list[Choice] = []
        self.field = QLineEdit()
        self.field.setProperty("role", "prompt")
        self.field.textChanged.connect(self._narrow)
        self.field.installEventFilter(self)
        self.list = QListWidget()
        self.list.setAccessibleName("Choices")
        RowDelegate(self.list, self._paint_row, lambda _: self._row_height())
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.list.clicked.connect(self._choose)
        self._nothing = label("", "muted", wrap=True)
        self._nothing.setContentsMargins(12, 8, 12, 8)
        prompt = row(Glyph(theme, "search"), self.field, margins=(16, 0, 12, 0), spacing=4)
        below = column(self.list, self._nothing, margins=6)
        self._card = frame("popup", column(prompt, rule(), below, spacing=0))
        self._card.setParent(self)
        parent.installEventFilter(self)
        self.hide()

    def open(
        self,
        prompt: str,
        offer: Callable[[str], list[Choice]],
        typed: str = "",
        hint: str = "Nothing matches.",
    ) -> None:
        """It starts with `typed`, selected. `hint` shows while there is nothing to choose."""
        if not self.isVisible():
            self._came_from = QApplication.focusWidget()
        self._offer = offer
        self.field.setPlaceholderText(prompt)
        self.field.setAccessibleName(prompt)
        self._nothing.setText(hint)
        self.field.setText(typed)
        self.field.selectAll()
        self.show()
        self.raise_()
        self._narrow(typed)
        self.field.setFocus()

    def offer_again(self, offer: Callable[[str], list[Choice]]) -> None:
        """If it is still open with that offer, and the user has not moved to a choice."""
        if self.isVisible() and offer is self._offer and self.list.currentRow() <= 0:
            self._narrow(self.field.text())

    def dismiss(self) -> None:
        if self._came_from and isValid(self._came_from) and self.field.hasFocus():
            self._came_from.setFocus()
        self._came_from = None
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Resize and watched is self.parent() and self.isVisible():
            self._place()
        elif kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return watched is self.field and self._key(event.key())
        elif kind == QEvent.Type.FocusOut and watched is self.field:
            # A shortcut took the user elsewhere; a menu or another window has not.
            focus = QApplication.focusWidget()
            if focus and focus is not self.field and focus.window() is self.window():
                self.dismiss()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._card.geometry().contains(event.position().toPoint()):
            self.dismiss()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(
                self.rect(), QColor(10, 10, 20, 130 if self._brush.theme.tokens.dark else 60)
            )

    def _key(self, key: int) -> bool:
        if key == Qt.Key.Key_Escape:
            self.dismiss()
        elif key in ENTER:
            self._choose(self.list.currentIndex())
        elif step := next((by for name, by in _STEPS.items() if name == key), 0):
            target, last = self.list.currentRow() + step, len(self.choices) - 1
            wraps = abs(step) == 1 and last > 0
            self.list.setCurrentRow(target % (last + 1) if wraps else min(max(target, 0), last))
        else:
            return False
        return True

    def _narrow(self, typed: str) -> None:
        self.list.clear()
        self.choices = self._offer(typed.strip())
        for choice in self.choices:
            item = QListWidgetItem(choice.text, self.list)
            if choice.badge:
                item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, choice.badge[0])
        self.list.setCurrentRow(0)
        self.list.setVisible(bool(self.choices))
        self._nothing.setVisible(not self.choices)
        self._place()

    def _place(self) -> None:
        window = self.parentWidget()
        assert window
        self.setGeometry(window.rect())
        top, height = self.height() // 7, self._row_height()
        fitting = max(1, (self.height() - top - 100) // height)
        self.list.setFixedHeight(min(len(self.choices), _ROWS_IN_SIGHT, fitting) * height)
        width = min(_WIDTH, self.width() - 48)
        if layout := self._card.layout():
            layout.activate()
        self._card.setGeometry(
            (self.width() - width) // 2, top, width, self._card.sizeHint().height()
        )

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            choice = self.choices[index.row()]
            self.dismiss()
            choice.run()

    def _row_height(self) -> int:
        return self._brush.body.height + 20

    def _paint_row(self, painter: QPainter, cell: Cell) -> None:
        brush, tokens, choice = self._brush, self._brush.theme.tokens, self.choices[cell.row]
        cell.highlight(painter, brush, cell.area, RADIUS)
        area = cell.area.adjusted(10, 0, -10, 0)
        area = starting_at(area, brush.icon(painter, area, choice.icon, tokens.muted) + 10)
        room = starting_at(area, area.center().x())
        left = brush.text_at_right(painter, room, choice.detail, brush.small, tokens.muted)
        if choice.badge:
            room = ending_at(area, min(left, area.right() - brush.small.width("decision")) - 12)
            left = brush.badge_at_right(painter, room, *choice.badge)
        brush.text(painter, ending_at(area, left - 12), choice.text, brush.body, tokens.text)
