"""A list of notes under review, with their commits and headings."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QAbstractListModel, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView

from attic.actions.browsing.api import GROUP, HEADING, NOTE, Address, Culprit, QueueRow, shown
from attic.text.plain import counted
from attic_app.desktop.note.evidence.loading import byline
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.basics import plain_tip
from attic_app.desktop.widgets.item_views import NO_PARENT, Cell, Index, LongList
from attic_app.desktop.widgets.painting import starting_at

_NESTED = 22
_Key = Qt.Key


def commit_facts(culprit: Culprit) -> str:
    """Which commit it is, by whom and when."""
    return shown(f"{commit.short} · {byline(commit)}") if (commit := culprit.commit) else ""


class QueueView(LongList):
    """With `ticks`, each note has a box, and `left_out` holds those that were unticked."""

    picked = Signal(int)
    stepped = Signal(int)
    ticked = Signal()

    def __init__(self, theme: Theme, *, ticks: bool = False) -> None:
        super().__init__(theme)
        self.lines: Sequence[QueueRow] = ()
        self.ticks, self.names_projects = ticks, False
        self.left_out: set[Address] = set()
        self._model = _Lines(self)
        self.setModel(self._model)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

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

    def row_height(self) -> int:
        return self.brush.strong.height + self.brush.small.height + 24

    def paint_row(self, painter: QPainter, cell: Cell) -> None:
        brush, tokens = self.brush, self.brush.theme.tokens
        line, whole = self.lines[cell.row], cell.area
        card = whole.adjusted(8, 1, -8, -1)
        if line.kind == NOTE and line.culprit:
            brush.fill(painter, QRectF(25, whole.top(), 2, whole.height()), tokens.border, radius=0)
            card = starting_at(card, card.left() + _NESTED + 2)
        if line.kind != HEADING:
            cell._replace(selected=cell.selected and not self.ticks).highlight(painter, brush, card)
        inside = card.adjusted(10, 9, -10, -9)
        top = QRectF(inside.left(), inside.top(), inside.width(), brush.strong.height)
        under = inside.adjusted(0, brush.strong.height + 4, 0, 0)
        if line.kind == HEADING:
            end = brush.text(painter, under, line.section, brush.small_strong, tokens.muted)
            count = f"{len(line.cases):,}"
            brush.text(painter, starting_at(under, end + 8), count, brush.small, tokens.muted)
        elif line.kind == GROUP and line.culprit:
            icon = "commit" if line.culprit.commit else "edit"
            top = starting_at(top, brush.icon(painter, top, icon, tokens.accent) + 8)
            brush.text(painter, top, line.culprit.title, brush.strong, tokens.text)
            facts = " · ".join(
                filter(None, (counted(len(line.cases), "note"), commit_facts(line.culprit)))
            )
            brush.text(painter, starting_at(under, top.left()), facts, brush.small, tokens.muted)
        else:
            self._paint_note(painter, top, under, line)

    def _paint_note(self, painter: QPainter, top: QRectF, under: QRectF, line: QueueRow) -> None:
        brush, tokens, case = self.brush, self.brush.theme.tokens, line.cases[0]
        left_out = case.address in self.left_out
        if self.ticks:
            box = QRectF(top.left(), round(top.center().y() - 8), 16, 16)
            brush.fill(painter, box, "" if left_out else tokens.accent, left_out * tokens.muted, 4)
            if not left_out:
                brush.icon(painter, box.adjusted(2, 0, 0, 0), "check", tokens.on_accent, 12)
            top, under = (starting_at(area, box.right() + 10) for area in (top, under))
        brush.text(painter, top, case.title, brush.body, tokens.muted if left_out else tokens.text)
        under = starting_at(under, brush.badge(painter, under, case.label, case.tone))
        project = Path(case.address[0]).name if self.names_projects else ""
        facts = " · ".join(filter(None, (project, case.detail)))
        brush.text(painter, under, f" · {facts}", brush.small, tokens.muted)


class _Lines(QAbstractListModel):
    def __init__(self, view: QueueView) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = NO_PARENT) -> int:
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
