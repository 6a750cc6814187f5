"""Tab in a table of the markdown field."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtGui import QTextBlock, QTextCursor

from attic_app.desktop.model.tables import next_cell
from attic_app.desktop.note.editor.highlighter import in_fence
from attic_app.desktop.note.reader.decoration import qt_length


def tab(cursor: QTextCursor, *, back: bool) -> bool:
    """Go to the next cell, or the one before. False outside a table."""
    block = cursor.block()
    if "|" not in block.text() or in_fence(block):
        return False
    above = _rows(block, QTextBlock.previous)[::-1]
    rows = [*above, block, *_rows(block, QTextBlock.next)]
    before = QTextCursor(block)
    before.setPosition(cursor.position(), QTextCursor.MoveMode.KeepAnchor)
    lines = [row.text() for row in rows]
    if not (step := next_cell(lines, len(above), len(before.selectedText()), back=back)):
        return False
    start, line = rows[step.row].position(), lines[step.row]
    cursor.setPosition(start + qt_length(line))
    cursor.insertText(step.added)
    cursor.setPosition(start + qt_length((line + step.added)[: step.column]))
    return True


def _rows(block: QTextBlock, step: Callable[[QTextBlock], QTextBlock]) -> list[QTextBlock]:
    rows = []
    while (block := step(block)).isValid() and "|" in block.text():
        rows.append(block)
    return rows
