"""What is painted behind the text: code, chips, pictures, quote bars, tick boxes and matches."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTextBlock, QTextLine

from attic_app.desktop.note.reader.typesetter import Placed, Typesetter
from attic_app.desktop.note.reader.typography import Typography
from attic_app.desktop.widgets.painting import qt_length

Span = tuple[int, int]


def qt_spans(text: str, spans: Iterable[Span], offset: int = 0) -> list[Span]:
    """Python counts letters and Qt counts UTF-16 units. `spans` are in order."""
    if text.isascii():
        return [(start + offset, end + offset) for start, end in spans]
    moved, place = [], 0
    for start, end in spans:
        start = max(start, place)
        first = offset + qt_length(text[place:start])
        offset, place = first + qt_length(text[start:end]), max(start, end)
        moved.append((first, offset))
    return moved


def block_rect(block: QTextBlock) -> QRectF:
    return block.document().documentLayout().blockBoundingRect(block)


class Decorator:
    """Paints in the document's coordinates."""

    def __init__(
        self, painter: QPainter, look: Typography, setter: Typesetter, edges: Span
    ) -> None:
        self._painter, self._look, self._setter = painter, look, setter
        self._left, self._right = edges
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def block(self, block: QTextBlock, placed: Placed) -> None:
        look, paragraph = self._look, placed.paragraph
        top, bottom = _extent(block)
        left = self._left + look.indent(paragraph.boxes)
        following = self._setter.at(block.next())
        if paragraph.role == "code":
            reach = look.code_padding * 0.8
            area = QRectF(QPointF(left, top - reach), QPointF(self._right, bottom + reach))
            self._fill(area, look.tokens.inset, 8)
            top, bottom = area.top(), area.bottom()
        elif paragraph.role == "rule":
            middle = round((top + bottom) / 2)
            self._fill(QRectF(left, middle, self._right - left, 1), look.tokens.border, 0)
        for depth, box in enumerate(paragraph.boxes):
            if box == "quote":
                boxes = paragraph.boxes[: depth + 1]
                goes_on = following and following.paragraph.boxes[: depth + 1] == boxes
                end = _extent(block.next())[0] + 3 if goes_on else bottom
                bar = QRectF(self._left + look.indent(boxes[:-1]), top, 3, end - top)
                self._fill(bar, look.tokens.edge("accent"), 1.5)
        if paragraph.done is not None:
            self._tick_box(next(_rects(block, (placed.position, placed.position + 1))), placed)

    def pictures(self, block: QTextBlock, placed: Placed) -> None:
        for picture in placed.pictures:
            line = block.layout().lineForTextPosition(picture.position - block.position())
            area = next(_rects(block, (picture.position, picture.position + 1)))
            size = picture.size(self._setter.width)
            pixels = max(1, round(size.width() * self._painter.device().devicePixelRatioF()))
            if not picture.scaled or picture.scaled.width() != pixels:
                smoothly = Qt.TransformationMode.SmoothTransformation
                picture.scaled = picture.image.scaledToWidth(pixels, smoothly)
            corner = QPointF(round(area.left()), round(area.top() + line.ascent() - size.height()))
            self._painter.drawImage(QRectF(corner, size), picture.scaled)

    def chips(self, block: QTextBlock, placed: Placed) -> None:
        pad, is_tag = self._look.em * 0.25, placed.paragraph.role == "meta"
        for span in placed.chips:
            for area in _rects(block, span):
                if is_tag:
                    pill = area.adjusted(-2 * pad, -2, pad, 2)
                    self._fill(pill, self._look.chip, pill.height() / 2)
                else:
                    self._fill(area.adjusted(-pad * 0.8, 0, -pad * 0.2, 0), self._look.chip, 4)

    def marks(self, block: QTextBlock, spans: Sequence[Span], current: Span | None) -> None:
        start, tokens = block.position(), self._look.tokens
        first, last = (bisect_left(spans, (at, 0)) for at in (start, start + block.length()))
        for span in spans[first:last]:
            for area in _rects(block, span):
                edge = tokens.warning if span == current else None
                self._fill(area.adjusted(-1, 0, 1, 0), tokens.highlight, 3, edge)

    def _tick_box(self, letter: QRectF, placed: Placed) -> None:
        tokens, side = self._look.tokens, round(self._look.em)
        box = QRectF(round(letter.left()) + 0.5, round(letter.center().y() - side / 2) + 0.5, 0, 0)
        box.adjust(0, 0, side - 1, side - 1)
        if not placed.paragraph.done:
            self._fill(box, tokens.surface, 4, self._look.faint)
            return
        self._fill(box, tokens.accent, 4, tokens.accent)
        pen = QPen(QColor(tokens.on_accent), side / 9, c=Qt.PenCapStyle.RoundCap)
        self._painter.setPen(pen)
        corners = ((0.24, 0.49), (0.41, 0.66), (0.7, 0.3))
        self._painter.drawPolyline([box.topLeft() + QPointF(x, y) * side for x, y in corners])

    def _fill(self, area: QRectF, colour: str, radius: float, edge: str | None = None) -> None:
        self._painter.setPen(QPen(QColor(edge), 1.25) if edge else QPen(Qt.PenStyle.NoPen))
        self._painter.setBrush(QColor(colour))
        self._painter.drawRoundedRect(area, radius, radius)


def _extent(block: QTextBlock) -> tuple[float, float]:
    top, layout = block_rect(block).top(), block.layout()
    if not layout.lineCount():
        return top, top
    return top, top + layout.lineAt(layout.lineCount() - 1).rect().bottom()


def _rects(block: QTextBlock, span: Span) -> Iterator[QRectF]:
    """One for each line that the span is on."""
    origin, layout = block_rect(block).topLeft(), block.layout()
    start, end = (min(at - block.position(), block.length() - 1) for at in span)
    first, last = (layout.lineForTextPosition(at) for at in (start, max(start, end - 1)))
    if not (first.isValid() and last.isValid()):
        return
    for number in range(first.lineNumber(), last.lineNumber() + 1):
        line = layout.lineAt(number)
        ends = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
        left, right = sorted(_x(line, at) for at in ends)
        yield QRectF(left, line.y(), right - left, line.height()).translated(origin)


def _x(line: QTextLine, position: int) -> float:
    x, _ = line.cursorToX(position)  # type: ignore[misc]
    return float(x)  # type: ignore[has-type]
