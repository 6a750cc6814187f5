"""Lines of monospaced code: wrapping them to a width, measuring and painting them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from unicodedata import east_asian_width

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from attic_app.desktop.note.evidence.rows import ADDED, FILE, REMOVED, Row
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import mix
from attic_app.desktop.widgets.painting import Brush, Face, starting_at

TAB = "    "
_HANG = 2
_TONES = {ADDED: "good", REMOVED: "danger"}
_EDGE = 8


class WrappedLine(NamedTuple):
    """The part of a row from `start` to `end`, drawn `indent` columns in."""

    row: int
    start: int
    end: int
    indent: int = 0
    first: bool = True


def margins(rows: Sequence[Row]) -> list[int]:
    """For each row, the indentation that its whole hunk shares. A narrow pane needs the room."""
    found = []
    for is_code, run in groupby(rows, lambda row: row.is_code):
        texts = [row.text for row in run]
        columns = enumerate(zip(*filter(str.strip, texts), strict=False))
        shared = next((at for at, column in columns if set(column) not in ({" "}, {"\t"})), 0)
        found += [min(shared, len(text)) if is_code else 0 for text in texts]
    return found


def wrap(rows: Sequence[Row], columns: int, starts: Sequence[int]) -> list[WrappedLine]:
    lines = []
    for place, (row, start) in enumerate(zip(rows, starts, strict=True)):
        text = row.text
        end = _break(text, start, columns) if row.is_code else len(text)
        lines.append(WrappedLine(place, start, end))
        if end < len(text):
            lead = text[start : len(text) - len(text.lstrip())]
            indent = min(len(lead.replace("\t", TAB)) + _HANG, columns // 3)
            while end < len(text):
                start, end = end, _break(text, end, columns - indent)
                lines.append(WrappedLine(place, start, end, indent, first=False))
    return lines


def _break(text: str, start: int, columns: int) -> int:
    end = start + columns
    if "\t" in text or not text.isascii():
        end, used = start, 0
        while end < len(text) and (used := used + _columns(text[end])) <= columns:
            end += 1
    if end >= len(text):
        return len(text)
    earliest = max(start + (end - start) // 3, len(text) - len(text.lstrip()))
    for marks in (" ", "(,.["):
        if (place := max(text.rfind(mark, earliest, end) for mark in marks)) >= 0:
            return place + 1
    return max(end, start + 1)


def _columns(character: str) -> int:
    return len(TAB) if character == "\t" else 2 if east_asian_width(character) in "WF" else 1


def code_face(theme: Theme) -> Face:
    return _face(theme.mono_family, theme.points("small"))


@lru_cache(2)
def _face(family: str, points: float) -> Face:
    font = QFont(family)
    font.setPointSizeF(points)
    # A ligature would hide the very character that changed, as in `<` to `<=`.
    for feature in ("calt", "liga"):
        font.setFeature(QFont.Tag(feature), 0)
    return Face(font)


class CodePainter:
    """For one theme and one set of rows, whose numbers decide the width of the gutter."""

    def __init__(self, theme: Theme, rows: Sequence[Row]) -> None:
        self.face = code_face(theme)
        self.line_height = round(self.face.height * 1.25)
        self._brush, self._tokens, self._syntax = Brush(theme), theme.tokens, theme.tokens.syntax
        self._column = self.face.width("0")
        digits = len(str(max((max(row.old or 0, row.new or 0) for row in rows), default=0)))
        self._number = round(max(digits, 2) * self._column) + _EDGE + 2
        self._is_diff = any(row.changed for row in rows)
        self.gutter = self._number * (2 if self._is_diff else 1) + _EDGE
        self.left = self.gutter + (round(self._column) + 2 * 6 if self._is_diff else _EDGE)

    def columns(self, width: int) -> int:
        return max(int((width - self.left - _EDGE) / self._column), 12)

    def x(self, row: Row, line: WrappedLine, offset: int) -> float:
        before = row.text[line.start : max(min(offset, line.end), line.start)]
        return self.left + line.indent * self._column + self.face.width(before.replace("\t", TAB))

    def offset_at(self, row: Row, line: WrappedLine, x: float) -> int:
        return min(range(line.start, line.end + 1), key=lambda at: abs(self.x(row, line, at) - x))

    def paint(
        self,
        painter: QPainter,
        area: QRectF,
        row: Row,
        line: WrappedLine,
        selected: tuple[int, int],
    ) -> None:
        if not row.is_code:
            self._paint_heading(painter, area, row)
            return
        tokens, tone = self._tokens, _TONES.get(row.kind)
        if tone:
            lively, share = tokens.fill(tone), 0.13 if tokens.dark else 0.11
            painter.fillRect(area, QColor(mix(tokens.surface, lively, share)))
            gutter = QRectF(0, area.top(), self.gutter, area.height())
            painter.fillRect(gutter, QColor(mix(tokens.surface, lively, share + 0.08)))
            marked = mix(tokens.surface, lively, share + 0.19)
            for span in row.marks:
                self._fill(painter, area.adjusted(0, 1, 0, -1), row, line, span, marked)
        elif row.is_meant:
            painter.fillRect(area, QColor(tokens.selection))
        self._fill(painter, area, row, line, selected, tokens.text_selection)
        painter.setFont(self.face.font)
        y = round(area.center().y() - self.face.metrics.height() / 2 + self.face.metrics.ascent())
        if line.first:
            self._paint_gutter(painter, y, row)
        at = line.start
        for start, end, role in (*row.colours, (line.end, line.end, "")):
            colour = self._syntax.get(role, tokens.text)
            for stop, pen in ((min(start, line.end), tokens.text), (min(end, line.end), colour)):
                if stop > at:
                    painter.setPen(QColor(pen))
                    # The mark keeps a line that starts in Arabic or Hebrew in the order of code.
                    text = "\u200e" + row.text[at:stop].replace("\t", TAB)
                    painter.drawText(QPointF(self.x(row, line, at), y), text)
                    at = stop

    def _fill(
        self,
        painter: QPainter,
        area: QRectF,
        row: Row,
        line: WrappedLine,
        span: tuple[int, int],
        colour: str,
    ) -> None:
        if max(span[0], line.start) < min(span[1], line.end):
            left, right = (self.x(row, line, offset) for offset in span)
            box = QRectF(left, area.top(), right - left, area.height())
            self._brush.fill(painter, box, colour, radius=2)

    def _paint_gutter(self, painter: QPainter, y: int, row: Row) -> None:
        tokens = self._tokens
        painter.setPen(QColor(tokens.text if row.changed else tokens.muted))
        for place, number in enumerate((row.old, row.new) if self._is_diff else (row.new,), 1):
            if number:
                right = place * self._number
                painter.drawText(QPointF(right - self.face.width(str(number)), y), str(number))
        if row.changed:
            painter.setPen(QColor(tokens.tone(_TONES[row.kind])))
            painter.drawText(QPointF(self.gutter + 6, y), "+" if row.kind == ADDED else "−")

    def _paint_heading(self, painter: QPainter, area: QRectF, row: Row) -> None:
        brush, tokens = self._brush, self._tokens
        painter.fillRect(area, QColor(tokens.inset))
        is_file = row.kind == FILE
        place = starting_at(area, self.gutter - _EDGE - 13)
        brush.icon(painter, place, "file" if is_file else "more", tokens.muted, 13)
        face, colour = (brush.small_strong, tokens.text) if is_file else (brush.small, tokens.muted)
        brush.text(painter, area.adjusted(self.left, 0, -_EDGE, 0), row.text, face, colour)
