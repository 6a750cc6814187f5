"""A list of writes, two lines to each."""

from __future__ import annotations

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from attic.agents.api import Write
from attic.text.ages import when
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.painting import Brush, Index, ending_at, starting_at

_PADDING, _LINE_GAP, _INSET = 10, 4, 8
_ICONS = {
    "stash": "plus",
    "verify": "check-circle",
    "flag": "flag",
    "archive": "archive",
    "prune": "archive",
    "restore": "restore",
    "recover": "history",
    "pin": "pin",
    "unpin": "pin",
    "tag": "tag",
    "cite": "code",
    "undo": "undo",
    "redact": "shield",
}


def facts(write: Write) -> str:
    states = ("approved" * write.from_draft, "undone" * write.undone)
    return " · ".join(filter(None, (write.what, write.who, *states, write.place)))


class WriteList(QListWidget):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.writes: list[Write] = []
        self.setAccessibleName(name)
        self.setItemDelegate(_Painter(self, theme))
        self.setUniformItemSizes(True)
        self.setViewportMargins(0, _INSET, 0, 0)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme.changed.connect(self.doItemsLayout)

    @property
    def current(self) -> Write | None:
        return self.writes[row] if 0 <= (row := self.currentRow()) < len(self.writes) else None

    def show_writes(self, writes: list[Write]) -> None:
        """The selected write stays selected or, once it has gone, the one that takes its place."""
        ids, place = [write.id for write in writes], max(self.currentRow(), 0)
        if self.current and self.current.id in ids:
            place = ids.index(self.current.id)
        scrolled = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self.writes = writes
        for write in writes:
            QListWidgetItem(f"{write.title}, {facts(write)}, {when(write.time)}", self)
        self.doItemsLayout()
        self.setAutoScroll(False)
        self.setCurrentRow(min(place, len(writes) - 1))
        self.setAutoScroll(True)
        self.verticalScrollBar().setValue(scrolled)
        self.blockSignals(False)

    def step(self, by: int) -> None:
        self.setCurrentRow(max(0, min(self.currentRow() + by, self.count() - 1)))

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""


class _Painter(QStyledItemDelegate):
    def __init__(self, view: WriteList, theme: Theme) -> None:
        super().__init__(view)
        self._view, self._brush = view, Brush(theme)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        brush = self._brush
        return QSize(0, brush.strong.height + brush.small.height + _LINE_GAP + 2 * _PADDING + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        brush, tokens, write = self._brush, self._brush.theme.tokens, self._view.writes[index.row()]
        card = QRectF(option.rect).adjusted(_INSET, 1, -_INSET, -1)
        if option.state & QStyle.StateFlag.State_Selected:
            brush.fill(painter, card, tokens.selection, radius=8)
        elif option.state & QStyle.StateFlag.State_MouseOver:
            brush.fill(painter, card, tokens.inset, radius=8)
        top = QRectF(
            card.left() + 12, card.top() + _PADDING, card.width() - 24, brush.strong.height
        )
        left = brush.icon(painter, top, _ICONS.get(write.action, "edit"), tokens.muted) + 10
        top = starting_at(top, left)
        right = brush.text_at_right(painter, top, when(write.time), brush.small, tokens.muted)
        colour = tokens.muted if write.undone else tokens.text
        brush.text(painter, ending_at(top, right - 8), write.title, brush.strong, colour)
        below = QRectF(left, top.bottom() + _LINE_GAP, top.width(), brush.small.height)
        brush.text(painter, below, facts(write), brush.small, tokens.muted)
