"""Lists whose rows we paint ourselves."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import mix
from attic_app.desktop.widgets.painting import Brush

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
_STATES = (
    QStyle.StateFlag.State_Selected,
    QStyle.StateFlag.State_MouseOver,
    QStyle.StateFlag.State_HasFocus,
)


class Cell(NamedTuple):
    row: int
    area: QRectF
    selected: bool
    hovered: bool
    focused: bool

    def highlight(self, painter: QPainter, brush: Brush, card: QRectF, radius: float = 8) -> None:
        """Shows its state behind `card`."""
        tokens = brush.theme.tokens
        fill = tokens.selection if self.selected else tokens.inset if self.hovered else ""
        ring = mix(tokens.selection, tokens.accent, 0.55) if self.focused else ""
        if fill or ring:
            brush.fill(painter, card, fill, ring, radius)


class RowDelegate(QStyledItemDelegate):
    """Takes over the rows of `view`. `height` is given a row's number."""

    def __init__(
        self,
        view: QAbstractItemView,
        paint: Callable[[QPainter, Cell], None],
        height: Callable[[int], int],
    ) -> None:
        super().__init__(view)
        self._paint, self._height = paint, height
        view.setItemDelegate(self)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._height(index.row()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        state = option.state
        flags = (bool(state & flag) for flag in _STATES)
        self._paint(painter, Cell(index.row(), QRectF(option.rect), *flags))


class LongList(QTableView):
    """A table of one column, since QListView calls the model once for every row on each reset."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.brush = Brush(theme)
        RowDelegate(self, self.paint_row, lambda _: self.row_height())
        self.setProperty("role", "notes")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._measure()
        theme.changed.connect(self._measure)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, so they must not also jump to a row."""

    def row_height(self) -> int:
        raise NotImplementedError

    def paint_row(self, painter: QPainter, cell: Cell) -> None:
        raise NotImplementedError

    def _measure(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.row_height())
