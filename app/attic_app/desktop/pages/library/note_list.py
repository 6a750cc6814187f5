"""The list of notes: its model, the painting of its rows, and its selection and keys."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView

from attic.actions.browsing.api import (
    Address,
    Badge,
    Entry,
    Found,
    Match,
    Spans,
    badge_of,
    has_note,
)
from attic.text.ages import note_age, spelled
from attic_app.desktop.model.workspace import Workspace, name_of
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.basics import plain_tip
from attic_app.desktop.widgets.item_views import NO_PARENT, Cell, Index, LongList
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.painting import Brush, Face, ending_at, starting_at

_PADDING, _LINE_GAP, _INSET, _RAIL = 10, 4, 8, 20
_Flag = QItemSelectionModel.SelectionFlag


class NoteRows(QAbstractListModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.found = Found([])
        self.matches: dict[Address, Match] = {}
        self.timeline = False

    @property
    def entries(self) -> Sequence[Entry]:
        return self.found.entries

    def replace(self, found: Found, matches: Mapping[Address, Match], timeline: bool) -> None:
        self.beginResetModel()
        self.found, self.matches, self.timeline = found, dict(matches), timeline
        self.endResetModel()

    def rows_of(self, addresses: set[Address]) -> list[int]:
        keys = {key for _, key in addresses}
        rows = enumerate(self.entries if keys else ())
        return [row for row, entry in rows if entry.key in keys and entry.address in addresses]

    def badge(self, entry: Entry) -> Badge | None:
        return badge_of(entry) if has_note(entry) else None

    def origin(self, entry: Entry) -> tuple[str, str] | None:
        """An icon and a name, for a note that is not simply from the one project in view."""
        if source := self.found.borrowed.get(entry.project):
            return "branch", source.branch or ""
        return (
            ("folder", name_of(entry.project)) if self._workspace.choice != entry.project else None
        )

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.found.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return entry.title
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip("\n".join(dict.fromkeys((entry.title, entry.why or entry.hook))))
        if role == Qt.ItemDataRole.AccessibleTextRole:
            badge, origin = self.badge(entry), self.origin(entry)
            parts = (
                entry.title,
                badge and badge.label,
                "pinned" * entry.pinned,
                entry.kind_label,
            )
            return ", ".join(filter(None, (*parts, spelled(entry.date), origin and origin[1])))
        return None


class RowPainter:
    """`lacking` is told of each row that was painted without its search snippet."""

    def __init__(self, brush: Brush, rows: NoteRows, lacking: Callable[[Entry], object]) -> None:
        self._brush, self._theme, self._rows, self._lacking = brush, brush.theme, rows, lacking

    def paint(self, painter: QPainter, cell: Cell) -> None:
        entry, card = self._rows.entries[cell.row], cell.area.adjusted(_INSET, 1, -_INSET, -1)
        cell.highlight(painter, self._brush, card)
        inside = card.adjusted(12, _PADDING, -12, -_PADDING)
        if self._rows.timeline:
            self._decision(painter, inside, entry)
            self._rail(painter, cell.area, inside, cell.row)
        else:
            self._note(painter, inside, entry)

    def _note(self, painter: QPainter, inside: QRectF, entry: Entry) -> None:
        brush, tokens = self._brush, self._theme.tokens
        title, facts, words = _lines(inside, brush.strong, brush.small, brush.small)
        match = self._rows.matches.get(entry.address)
        if self._rows.found.ranking and not match:
            self._lacking(entry)
        if entry.pinned:
            brush.icon(painter, starting_at(title, title.right() - 14), "pin", tokens.accent, 14)
            title = ending_at(title, title.right() - 20)
        spans = match.title_spans if match else ()
        brush.text(painter, title, entry.title, brush.strong, tokens.text, spans)
        self._facts(painter, facts, entry, (entry.kind_label, note_age(entry.date, entry.modified)))
        text, spans = entry.hook if entry.hook != entry.title else "", ()
        if match and match.snippet:
            text, spans = _in_sight(match.snippet, match.snippet_spans, brush.small, words.width())
        text = text or " ".join(f"#{tag}" for tag in entry.tags) or ", ".join(entry.files[:3])
        brush.text(painter, words, text, brush.small, tokens.muted, spans)

    def _decision(self, painter: QPainter, inside: QRectF, entry: Entry) -> None:
        brush, tokens = self._brush, self._theme.tokens
        inside = starting_at(inside, inside.left() + _RAIL)
        when, title, why = _lines(inside, brush.small, brush.strong, brush.small)
        date = spelled(entry.date) or "Undated"
        end = brush.text(painter, when, date, brush.small_strong, tokens.muted)
        self._facts(painter, starting_at(when, end + 12), entry, ())
        brush.text(painter, title, entry.title, brush.strong, tokens.text)
        reason = f"because {entry.why}" if entry.why else entry.hook
        brush.text(painter, why, reason, brush.small, tokens.muted)

    def _rail(self, painter: QPainter, whole: QRectF, inside: QRectF, row: int) -> None:
        brush, tokens = self._brush, self._theme.tokens
        x, y = inside.left() + 4, inside.top() + brush.small.height / 2
        top = whole.top() if row else y
        bottom = whole.bottom() if row < len(self._rows.entries) - 1 else y
        brush.fill(painter, QRectF(x - 1, top, 2, bottom - top), tokens.edge("accent"), radius=0)
        brush.fill(painter, QRectF(x - 4, y - 4, 8, 8), tokens.accent, radius=4)

    def _facts(self, painter: QPainter, area: QRectF, entry: Entry, facts: tuple[str, ...]) -> None:
        brush, tokens = self._brush, self._theme.tokens
        badge = self._rows.badge(entry)
        said = badge.label.casefold() if badge else ""
        text = " · ".join(fact for fact in facts if fact not in ("", said))
        if origin := self._rows.origin(entry):
            room = starting_at(area, area.right() - area.width() * 0.36)
            left = brush.text_at_right(painter, room, origin[1], brush.small, tokens.muted)
            brush.icon(painter, starting_at(area, left - 16), origin[0], tokens.muted, 12)
            area = ending_at(area, left - 24)
        if badge:
            icon = "archive" if entry.archived else ""
            area = starting_at(area, brush.badge(painter, area, badge.label, badge.tone, icon))
            text = text and f" · {text}"
        brush.text(painter, area, text, brush.small, tokens.muted)


def _lines(inside: QRectF, *faces: Face) -> list[QRectF]:
    lines, top = [], inside.top()
    for face in faces:
        lines.append(QRectF(inside.left(), top, inside.width(), face.height))
        top += face.height + _LINE_GAP
    return lines


def _in_sight(text: str, spans: Spans, face: Face, width: float) -> tuple[str, Spans]:
    """A snippet is longer than a row, so drop what would push its first match out of sight."""
    if not spans or face.width(text[: spans[0][1]]) < width * 0.7:
        return text, spans
    first = spans[0][0]
    lead = max(0, first - int(width * 0.3 / face.metrics.averageCharWidth()))
    space = text.find(" ", lead, first)
    start = space + 1 if space >= 0 else max(lead, first - 6)
    return "…" + text[start:], tuple((a - start + 1, b - start + 1) for a, b in spans)


class NoteList(LongList):
    picked = Signal()
    """The user changed the selection."""
    entered = Signal()
    left_upwards = Signal()
    """Up was pressed on the first row."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services.theme)
        self._services = services
        self.rows = NoteRows(workspace)
        self._painter = RowPainter(self.brush, self.rows, self._lacks_snippet)
        self._hovered = -1
        self._lacking: list[Entry] = []
        self._fetch_soon = Soon(self, self._fetch_snippets)
        self._quiet = False
        self.setModel(self.rows)
        self.setAccessibleName("Notes")
        self.setMouseTracking(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    @property
    def current_row(self) -> int:
        return self.currentIndex().row()

    def selected(self) -> list[Entry]:
        selection = self.selectionModel().selection()
        parts = (selection.at(place) for place in range(selection.count()))
        spans = sorted((part.top(), part.bottom() + 1) for part in parts)
        return [entry for top, end in spans for entry in self.rows.entries[top:end]]

    def row_height(self) -> int:
        return self.brush.strong.height + 2 * (self.brush.small.height + _LINE_GAP + _PADDING) + 2

    def paint_row(self, painter: QPainter, cell: Cell) -> None:
        self._painter.paint(painter, cell._replace(hovered=cell.row == self._hovered))

    def rows_in_sight(self) -> int:
        return self.viewport().height() // self.row_height() + 1

    def show_rows(
        self, found: Found, matches: Mapping[Address, Match], *, timeline: bool, keep_scroll: bool
    ) -> None:
        """Leaves nothing selected."""
        position = self.verticalScrollBar().value() if keep_scroll else 0
        self._services.background.cancel(self)
        self._lacking.clear()
        self._quiet = True
        self.rows.replace(found, matches, timeline)
        self._quiet = False
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)

    def select(self, rows: list[int], *, current: int | None = None, scroll: bool = True) -> None:
        """Not as the user's choice: `picked` stays silent."""
        selection, model = QItemSelection(), self.selectionModel()
        for _, pairs in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            run = [row for _, row in pairs]
            selection.select(self.rows.index(run[0]), self.rows.index(run[-1]))
        self._quiet = True
        self.setAutoScroll(scroll)
        if rows:
            model.setCurrentIndex(
                self.rows.index(current if current in rows else rows[0]), _Flag.NoUpdate
            )
        model.select(selection, _Flag.ClearAndSelect)
        self.setAutoScroll(True)
        self._quiet = False

    def step(self, by: int) -> None:
        if self.rows.entries:
            start = self.current_row + by if self.selectionModel().hasSelection() else 0
            self.select([min(max(start, 0), len(self.rows.entries) - 1)])
            self.picked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keypad = Qt.KeyboardModifier.KeypadModifier  # on Windows, its `~` loses other modifiers
        key, modifiers = event.key(), (event.modifiers() | keypad) ^ keypad
        if key in ENTER:
            self.entered.emit()
        elif key == Qt.Key.Key_Up and self.current_row <= 0 and not modifiers:
            self.left_upwards.emit()
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            # In a table these move along the row, unless Ctrl is held.
            control = Qt.KeyboardModifier.ControlModifier
            target = self.moveCursor(
                self.CursorAction.MoveHome if key == Qt.Key.Key_Home else self.CursorAction.MoveEnd,
                control,
            ).row()
            here = self.current_row if modifiers & Qt.KeyboardModifier.ShiftModifier else target
            if min(here, target) >= 0:
                self.select(list(range(min(here, target), max(here, target) + 1)), current=target)
                self.picked.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Only an opaque view is scrolled by moving its pixels, rather than by painting every row.
        # Said each time, since the style sheet takes it back.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(self._services.theme.tokens.surface))
        super().paintEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.rowAt(int(event.position().y())))
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)

    def _hover(self, row: int) -> None:
        if row != self._hovered:
            self.update(self.rows.index(self._hovered))
            self._hovered = row
            self.update(self.rows.index(row))

    def _selection_changed(self) -> None:
        if not self._quiet:
            self.picked.emit()

    def _lacks_snippet(self, entry: Entry) -> None:
        self._lacking.append(entry)
        self._fetch_soon.once()

    def _fetch_snippets(self) -> None:
        wanted = dict.fromkeys(self._lacking[-self.rows_in_sight() :])
        self._lacking.clear()
        work = partial(self.rows.found.matches, wanted)
        self._services.background.read(work, self._take_snippets, channel=self)

    def _take_snippets(self, matches: dict[Address, Match]) -> None:
        self.rows.matches.update(matches)
        if matches:
            self.viewport().update()
