"""Selecting, measuring and scrolling in Qt's text views. Positions are the document's own."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTextBlock, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextEdit

Span = tuple[int, int]


def qt_length(text: str) -> int:
    """Qt counts text in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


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


def cursor_over(document: QTextDocument, start: int, end: int) -> QTextCursor:
    """A position past the end of the text counts as its end."""
    cursor, last = QTextCursor(document), document.characterCount() - 1
    cursor.setPosition(min(start, last))
    cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
    return cursor


def extra_selection(cursor: QTextCursor, letters: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, letters
    return selection


def block_rect(block: QTextBlock) -> QRectF:
    return block.document().documentLayout().blockBoundingRect(block)


def finish_layout(view: QTextEdit) -> None:
    """Qt lays text out lazily, and until it is done the scroll bar cannot reach the end."""
    block_rect(view.document().lastBlock())
    height = round(view.document().size().height())
    view.verticalScrollBar().setMaximum(max(0, height - view.viewport().height()))


def reveal(view: QTextEdit, position: int, within: float = 1) -> None:
    """Scroll to a position, unless it already lies `within` that share of the view's height."""
    area = view.cursorRect(cursor_over(view.document(), position, position))
    height, bar = view.viewport().height(), view.verticalScrollBar()
    if area.top() < 0 or area.bottom() > height * within:
        bar.setValue(bar.value() + area.top() - height // 3)
