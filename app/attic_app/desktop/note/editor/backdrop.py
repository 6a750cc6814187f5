"""What is painted behind the markdown field's text: code fences, overlaps and the placeholder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPainter,
    QTextBlock,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from attic_app.desktop.note.editor.highlighter import in_fence
from attic_app.desktop.note.reader.typography import Typography
from attic_app.desktop.widgets.text_views import (
    block_rect,
)

Band = tuple[QTextCursor, str]
"""The lines that a selection covers, and the tone to tint them in."""


def paint_backdrop(
    view: QTextEdit, look: Typography, bands: Sequence[Band], placeholder: str
) -> None:
    def colour(block: QTextBlock) -> str:
        for lines, tone in bands:
            if lines.selectionStart() <= block.position() < lines.selectionEnd():
                return look.tokens.tint(tone)
        return look.tokens.inset if block.userState() > 0 or in_fence(block) else ""

    width, scrolled = view.viewport().width(), view.verticalScrollBar().value()
    with QPainter(view.viewport()) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(0, -scrolled)
        painter.setPen(Qt.PenStyle.NoPen)
        for fill, run in groupby(_in_sight(view), colour):
            if fill:
                areas = [block_rect(block) for block in run]
                top, bottom = areas[0].top() - 2, areas[-1].bottom() + 2
                painter.setBrush(QColor(fill))
                painter.drawRoundedRect(QRectF(0, top, width, bottom - top), 6, 6)
        if view.document().isEmpty():
            # Qt's own placeholder is cut to one line, and ignores the page's margins.
            area = block_rect(view.document().firstBlock())
            area.setRight(width)
            area.setBottom(view.viewport().height())
            painter.setPen(QColor(look.tokens.muted))
            painter.setFont(view.font())
            painter.drawText(area, Qt.TextFlag.TextWordWrap, placeholder)


def _in_sight(view: QTextEdit) -> Iterator[QTextBlock]:
    """With one more at each end, so that a band's round corners are only at its true ends."""
    bottom = view.verticalScrollBar().value() + view.viewport().height()
    block = view.cursorForPosition(QPoint(0, 0)).block()
    block = block.previous() if block.previous().isValid() else block
    while block.isValid():
        yield block
        if block_rect(block).top() > bottom:
            return
        block = block.next()
