"""What is painted behind the text: panels, code, chips, pictures, bars, tick boxes, matches."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTextBlock, QTextCursor, QTextDocument, QTextLine

from attic_app.desktop.note.reader.paragraphs import Panel
from attic_app.desktop.note.reader.typesetter import Placed, Typesetter
from attic_app.desktop.note.reader.typography import CALLOUTS, Typography
from attic_app.desktop.runtime.theme.icons import pixmap
from attic_app.desktop.runtime.theme.tokens import mix
from attic_app.desktop.widgets.text_views import (
    Span,
    block_rect,
)


class Decorator:
    """Paints in the document's coordinates."""

    def __init__(
        self, painter: QPainter, look: Typography, setter: Typesetter, edges: Span
    ) -> None:
        self._painter, self._look, self._setter = painter, look, setter
        self._left, self._right = edges
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def panel(self, panel: Panel, document: QTextDocument) -> None:
        look, (title, last) = self._look, self._setter.panels[panel]
        first_block, last_block = (document.findBlock(each.position) for each in (title, last))
        top, bottom = _extent(first_block)[0], _extent(last_block)[1]
        if table := QTextCursor(last_block).currentTable():
            cells = (table.cellAt(table.rows() - 1, n) for n in range(table.columns()))
            bottom = max(_extent(c.lastCursorPosition().block())[1] for c in cells) + look.em * 0.6
        inner = last.paragraph.panels[last.paragraph.panels.index(panel) :]
        bottom += look.panel_padding * len(inner)
        bottom += look.code_padding * 0.8 if last.paragraph.role == "code" else 0
        left, right = self._sides(title.paragraph.boxes[: panel.depth], title.paragraph.rtl)
        area = QRectF(QPointF(left, top - look.panel_padding), QPointF(right, bottom))
        tone, icon = CALLOUTS[panel.kind]
        edge = look.tokens.border if panel.kind == "embed" else None
        nested = mix(look.tokens.tint(tone), look.tokens.edge(tone), 0.25)
        tint = nested if len(title.paragraph.panels) % 2 == 0 else look.tokens.tint(tone)
        self._fill(area, look.tokens.surface if edge else tint, 8, edge)
        end, rtl = title.position + first_block.length() - 1, title.paragraph.rtl
        words = list(_rects(first_block, (title.position, end)))
        left, right = self._sides(title.paragraph.boxes, rtl)
        self._icon(icon, tone, right - look.em if rtl else left, words[0])
        if panel.fold:
            chevron = "chevron-" + (("left" if rtl else "right") if panel.closed else "down")
            x = words[-1].left() - 1.3 * look.em if rtl else words[-1].right() + 0.3 * look.em
            self._icon(chevron, tone, x, words[-1])

    def block(self, block: QTextBlock, placed: Placed) -> None:
        look, paragraph = self._look, placed.paragraph
        top, bottom = _extent(block)
        left, right = self._sides(paragraph.boxes, paragraph.rtl)
        following = self._setter.at(block.next())
        if paragraph.role == "code":
            reach = look.code_padding * 0.8
            area = QRectF(QPointF(left, top - reach), QPointF(right, bottom + reach))
            tinted = paragraph.panels and paragraph.panels[-1].kind != "embed"
            self._fill(area, look.tokens.surface if tinted else look.tokens.inset, 8)
            top, bottom = area.top(), area.bottom()
        elif paragraph.role == "rule":
            middle = round((top + bottom) / 2)
            self._fill(QRectF(left, middle, right - left, 1), look.tokens.border, 0)
        for depth, box in enumerate(paragraph.boxes):
            if box == "quote":
                boxes = paragraph.boxes[: depth + 1]
                goes_on = following and following.paragraph.boxes[: depth + 1] == boxes
                end = _extent(block.next())[0] + 3 if goes_on else bottom
                left, right = self._sides(boxes[:-1], paragraph.rtl)
                bar = QRectF(right - 3 if paragraph.rtl else left, top, 3, end - top)
                self._fill(bar, look.tokens.edge("accent"), 1.5)
        if paragraph.done is not None:
            self._tick_box(next(_rects(block, (placed.position, placed.position + 1))), placed)

    def pictures(self, block: QTextBlock, placed: Placed) -> None:
        for picture in placed.pictures:
            line = block.layout().lineForTextPosition(picture.position - block.position())
            area = next(_rects(block, (picture.position, picture.position + 1)))
            size = picture.size(self._setter.width)
            top = area.top() + line.ascent() - size.height() + picture.depth(self._setter.width)
            pixels = max(1, round(size.width() * self._painter.device().devicePixelRatioF()))
            if not picture.scaled or picture.scaled.width() != pixels:
                smoothly = Qt.TransformationMode.SmoothTransformation
                picture.scaled = picture.figure.image.scaledToWidth(pixels, smoothly)
                picture.scaled.setDevicePixelRatio(self._painter.device().devicePixelRatioF())
            self._painter.drawImage(QPointF(round(area.left()), round(top)), picture.scaled)

    def chips(self, block: QTextBlock, placed: Placed) -> None:
        pad, is_tag = self._look.em * 0.25, placed.paragraph.role == "meta"
        for area in (area for span in placed.highlights for area in _rects(block, span)):
            self._fill(area.adjusted(-1, 0, 1, 0), self._look.marker, 3)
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

    def _sides(self, boxes: tuple[str, ...], rtl: bool) -> tuple[float, float]:
        left, right = self._look.margins(boxes, rtl)
        return self._left + left, self._right - right

    def _icon(self, name: str, tone: str, x: float, line: QRectF) -> None:
        look, side = self._look, round(self._look.em)
        corner = QPointF(round(x), round(line.center().y() - side / 2))
        self._painter.drawPixmap(corner, pixmap(name, look.tokens.tone(tone), side, look.ratio))

    def _tick_box(self, letter: QRectF, placed: Placed) -> None:
        tokens, side = self._look.tokens, round(self._look.em)
        left = letter.right() - side if placed.paragraph.rtl else letter.left()
        box = QRectF(round(left) + 0.5, round(letter.center().y() - side / 2) + 0.5, 0, 0)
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
