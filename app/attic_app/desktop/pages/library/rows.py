"""The model behind the list of notes, and the one delegate that paints it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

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
from attic.text.ages import (
    note_age,
    spelled,
)
from attic_app.desktop.model.workspace import Workspace, name_of
from attic_app.desktop.runtime.theme.icons import TONE_ICONS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import mix
from attic_app.desktop.widgets.basics import plain_tip
from attic_app.desktop.widgets.painting import Brush, Face, Index, ending_at, starting_at

_NO_PARENT = QModelIndex()
_PADDING, _LINE_GAP, _INSET, _RAIL = 10, 4, 8, 20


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

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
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


class RowPainter(QStyledItemDelegate):
    """`lacking` is told of each row that was painted without its search snippet."""

    def __init__(
        self, parent: QWidget, theme: Theme, rows: NoteRows, lacking: Callable[[Entry], object]
    ) -> None:
        super().__init__(parent)
        self._view, self._theme, self._rows, self._lacking = parent, theme, rows, lacking
        self._brush = Brush(theme)
        self.hovered = -1

    def row_height(self) -> int:
        brush = self._brush
        return brush.strong.height + 2 * (brush.small.height + _LINE_GAP + _PADDING) + 2

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        brush, tokens, row = self._brush, self._theme.tokens, index.row()
        entry, whole = self._rows.entries[row], QRectF(option.rect)
        card = whole.adjusted(_INSET, 1, -_INSET, -1)
        state = option.state
        focused = bool(state & QStyle.StateFlag.State_HasFocus)
        ring = mix(tokens.selection, tokens.accent, 0.55) if focused else ""
        if state & QStyle.StateFlag.State_Selected:
            brush.fill(painter, card, tokens.selection, ring, 8)
        elif focused or row == self.hovered:
            brush.fill(painter, card, tokens.inset if row == self.hovered else "", ring, 8)
        inside = card.adjusted(12, _PADDING, -12, -_PADDING)
        if self._rows.timeline:
            self._decision(painter, inside, entry)
            self._rail(painter, whole, inside, row)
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
            colour = tokens.tone(badge.tone)
            name = "archive" if entry.archived else TONE_ICONS[badge.tone]
            area = starting_at(area, brush.icon(painter, area, name, colour, 13) + 4)
            area = starting_at(area, brush.text(painter, area, badge.label, brush.small, colour))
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
