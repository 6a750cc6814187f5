"""A list of notes under review, with their commits and headings."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from attic.actions.browsing.api import GROUP, HEADING, NOTE, Address, Culprit, QueueRow, shown
from attic.text.plain import counted
from attic_app.desktop.note.evidence.loading import byline
from attic_app.desktop.runtime.theme.icons import TONE_ICONS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import mix
from attic_app.desktop.widgets.basics import plain_tip
from attic_app.desktop.widgets.painting import Brush, Index, starting_at

_NO_PARENT = QModelIndex()
_NESTED = 22
_Key = Qt.Key


def told_of(culprit: Culprit) -> str:
    """Which commit it is, by whom and when."""
    return shown(f"{commit.short} · {byline(commit)}") if (commit := culprit.commit) else ""


class QueueView(QTableView):
    """A table of one column, since QListView calls the model once for every row on each reset.

    With `ticks`, each note has a box, and `left_out` holds those that were unticked.
    """

    picked = Signal(int)
    stepped = Signal(int)
    ticked = Signal()

    def __init__(self, theme: Theme, *, ticks: bool = False) -> None:
        super().__init__()
        self.lines: Sequence[QueueRow] = ()
        self.ticks, self.names_projects = ticks, False
        self.left_out: set[Address] = set()
        self._model, self._brush = _Lines(self), Brush(theme)
        self.setModel(self._model)
        self.setItemDelegate(_LinePainter(self, self._brush))
        self.setProperty("role", "notes")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._measure()
        theme.changed.connect(self._measure)

    def set_lines(self, lines: Sequence[QueueRow]) -> None:
        position = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self.lines = lines
        self._model.endResetModel()
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)

    def select(self, row: int, *, scroll: bool = True) -> None:
        self.setAutoScroll(scroll)
        self.setCurrentIndex(self._model.index(row))
        self.setAutoScroll(True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(int(event.position().y()))
        if row >= 0 and self.lines[row].kind != HEADING:
            self.select(row)
            self.picked.emit(row)
            self._tick(row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A drag would move the highlight away from the note that the keys answer."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """So would letting go over another row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {_Key.Key_Down: 1, _Key.Key_Up: -1, _Key.Key_PageDown: 10, _Key.Key_PageUp: -10}
        steps |= {_Key.Key_End: len(self.lines), _Key.Key_Home: -len(self.lines)}
        row, step = self.currentIndex().row(), steps.get(_Key(event.key()))
        if step and self.ticks:
            self.select(min(max(row + step, 0), len(self.lines) - 1))
        elif step:
            self.stepped.emit(step)
        elif event.key() == _Key.Key_Space and self.ticks:
            self._tick(max(row, 0))
        else:
            event.ignore()

    def _tick(self, row: int) -> None:
        if self.ticks and self.lines:
            self.left_out ^= {self.lines[row].cases[0].address}
            self.viewport().update()
            self.ticked.emit()

    def _measure(self) -> None:
        self.verticalHeader().setDefaultSectionSize(
            self._brush.strong.height + self._brush.small.height + 24
        )


class _Lines(QAbstractListModel):
    def __init__(self, view: QueueView) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._view.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        line = self._view.lines[index.row()]
        case = line.cases[0]
        parts = [case.title, case.label, case.detail]
        if line.kind != NOTE:
            parts = [
                line.culprit.title if line.culprit else line.section,
                counted(len(line.cases), "note"),
            ]
        elif case.address in self._view.left_out:
            parts.append("left out")
        return plain_tip(parts[0]) if role == Qt.ItemDataRole.ToolTipRole else ", ".join(parts)


class _LinePainter(QStyledItemDelegate):
    def __init__(self, view: QueueView, brush: Brush) -> None:
        super().__init__(view)
        self._view, self._brush = view, brush

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        brush, tokens = self._brush, self._brush.theme.tokens
        line, whole = self._view.lines[index.row()], QRectF(option.rect)
        card = whole.adjusted(8, 1, -8, -1)
        if line.kind == NOTE and line.culprit:
            brush.fill(painter, QRectF(25, whole.top(), 2, whole.height()), tokens.border, radius=0)
            card = starting_at(card, card.left() + _NESTED + 2)
        if line.kind != HEADING:
            self._paint_state(painter, card, option.state)
        inside = card.adjusted(10, 9, -10, -9)
        top = QRectF(inside.left(), inside.top(), inside.width(), brush.strong.height)
        under = inside.adjusted(0, brush.strong.height + 4, 0, 0)
        if line.kind == HEADING:
            end = brush.text(painter, under, line.section, brush.small_strong, tokens.muted)
            count = f"{len(line.cases):,}"
            brush.text(painter, starting_at(under, end + 8), count, brush.small, tokens.muted)
        elif line.kind == GROUP and line.culprit:
            left = (
                brush.icon(painter, top, "commit" if line.culprit.commit else "edit", tokens.accent)
                + 8
            )
            brush.text(
                painter, starting_at(top, left), line.culprit.title, brush.strong, tokens.text
            )
            facts = " · ".join(
                filter(None, (counted(len(line.cases), "note"), told_of(line.culprit)))
            )
            brush.text(painter, starting_at(under, left), facts, brush.small, tokens.muted)
        else:
            self._paint_note(painter, top, under, line)

    def _paint_state(self, painter: QPainter, card: QRectF, state: QStyle.StateFlag) -> None:
        tokens = self._brush.theme.tokens
        focused = state & QStyle.StateFlag.State_HasFocus
        ring = mix(tokens.selection, tokens.accent, 0.55) if focused else ""
        fill = tokens.inset if state & QStyle.StateFlag.State_MouseOver else ""
        if state & QStyle.StateFlag.State_Selected and not self._view.ticks:
            fill = tokens.selection
        self._brush.fill(painter, card, fill, ring, 8)

    def _paint_note(self, painter: QPainter, top: QRectF, under: QRectF, line: QueueRow) -> None:
        brush, tokens, case = self._brush, self._brush.theme.tokens, line.cases[0]
        left_out = case.address in self._view.left_out
        if self._view.ticks:
            box = QRectF(top.left(), round(top.center().y() - 8), 16, 16)
            brush.fill(painter, box, "" if left_out else tokens.accent, left_out * tokens.muted, 4)
            if not left_out:
                brush.icon(painter, box.adjusted(2, 0, 0, 0), "check", tokens.on_accent, 12)
            top, under = (starting_at(area, box.right() + 10) for area in (top, under))
        brush.text(painter, top, case.title, brush.body, tokens.muted if left_out else tokens.text)
        colour = tokens.tone(case.tone)
        under = starting_at(
            under, brush.icon(painter, under, TONE_ICONS[case.tone], colour, 13) + 4
        )
        under = starting_at(under, brush.text(painter, under, case.label, brush.small, colour))
        project = Path(case.address[0]).name if self._view.names_projects else ""
        facts = " · ".join(filter(None, (project, case.detail)))
        brush.text(
            painter, under, f" · {facts}" if case.label else facts, brush.small, tokens.muted
        )
