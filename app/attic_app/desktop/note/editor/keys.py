"""Enter and Tab in the lists and tables of the markdown field."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from PySide6.QtGui import QTextBlock, QTextCursor

from attic.text.markdown import ScanState, scan_line
from attic_app.desktop.model.markdown_keys import (
    LinePrefix,
    lifted,
    nested,
    next_cell,
    prefix_of,
    renumbered,
)
from attic_app.desktop.note.editor.highlighter import in_fence
from attic_app.desktop.widgets.text_views import (
    cursor_over,
    qt_length,
)

_FARTHEST = 500


def enter_in_list(cursor: QTextCursor, *, same_item: bool = False) -> None:
    """Go on with the list or quote. On an empty item, leave it."""
    cursor.removeSelectedText()
    block = cursor.block()
    line = block.text()
    start = prefix_of(line)
    if in_fence(block):
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        cursor.insertText("\n" + indent[: cursor.positionInBlock()])
    elif cursor.positionInBlock() < len(start.text):
        cursor.insertText("\n")
    elif same_item or scan_line(ScanState(), line)[0] == "opening":
        cursor.insertText(f"\n{start.quote}{start.indent}{' ' * len(start.marker + start.gap)}")
    elif (start.marker or start.quote) and not line[len(start.text) :].strip():
        outer = lifted(line, _lines(block, QTextBlock.previous))
        _restart(block, start, outer)
        if not outer.text and block.previous().text().strip():
            cursor.insertText("\n")  # with no blank line, what follows would join the last item
    else:
        cursor.insertText(f"\n{(following := start.following()).text}")
        _renumber(cursor.block(), following)


def tab_in_list(cursor: QTextCursor, *, back: bool) -> bool:
    """Nest or lift the selected items, or indent code. False where Tab should move the focus."""
    document = cursor.document()
    first = document.findBlock(cursor.selectionStart())
    last = document.findBlock(max(cursor.selectionStart(), cursor.selectionEnd() - 1))
    start = prefix_of(first.text())
    if in_fence(first):
        if not (back or cursor.hasSelection()):
            cursor.insertText("    ")
            return True
        shift = -4 if back else 4
    elif start.marker and (start.indent or not back):
        moved = (lifted if back else nested)(first.text(), _lines(first, QTextBlock.previous))
        _restart(first, start, moved)
        first, shift = first.next(), len(moved.indent) - len(start.indent)
    else:
        return False
    while first.isValid() and first.position() <= last.position():
        spaces = len(first.text()) - len(first.text().lstrip(" "))
        _replace_start(first, spaces, " " * max(0, spaces + shift))
        first = first.next()
    return True


def _renumber(block: QTextBlock, start: LinePrefix) -> None:
    number, document = block.blockNumber(), block.document()
    for distance, old, new in list(renumbered(start, _lines(block, QTextBlock.next))):
        _restart(document.findBlockByNumber(number + distance), old, new)


def _restart(block: QTextBlock, old: LinePrefix, new: LinePrefix) -> None:
    _replace_start(block, len(old.text), new.text)


def _replace_start(block: QTextBlock, length: int, text: str) -> None:
    cursor_over(block.document(), block.position(), block.position() + length).insertText(text)


def _lines(block: QTextBlock, step: Callable[[QTextBlock], QTextBlock]) -> Iterator[str]:
    for _ in range(_FARTHEST):
        if not (block := step(block)).isValid():
            return
        yield block.text()


def tab_in_table(cursor: QTextCursor, *, back: bool) -> bool:
    """Go to the next cell, or the one before. False outside a table."""
    block = cursor.block()
    if "|" not in block.text() or in_fence(block):
        return False
    above = _rows(block, QTextBlock.previous)[::-1]
    rows = [*above, block, *_rows(block, QTextBlock.next)]
    before = cursor_over(block.document(), block.position(), cursor.position())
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
