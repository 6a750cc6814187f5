"""What Tab does in a table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from attic.text.markdown import is_table_head
from attic_app.desktop.model.lists import start_of

_PIPE = re.compile(r"\\.|`[^`]*`|(\|)")
_EMPTY_CELL = "  |"


class Step(NamedTuple):
    row: int
    column: int
    """In the row, once `added` is at its end."""
    added: str = ""


def next_cell(lines: Sequence[str], row: int, column: int, *, back: bool) -> Step | None:
    """`lines` are neighbours that each hold a pipe. None if the cursor is not in a table.

    The cursor goes to the end of a cell's words, and selects none: typing must not replace them.
    """
    bare = [line[len(_margin(line)) :] for line in lines]
    head = next((n for n, pair in enumerate(pairwise(bare)) if is_table_head(*pair)), None)
    if head is not None and row < head:
        head = None
    line, cells = lines[row], _cells(lines[row])
    if head is None and not bare[row].startswith("|"):
        return None
    here = sum(start <= column for start, _ in cells) - 1
    if back and cells and column > cells[-1][1]:
        here += 1
    if 0 <= (wanted := here - 1 if back else here + 1) < len(cells):
        return Step(row, _inside(line, cells[wanted]))
    others = range(row - 1, (head or 0) - 1, -1) if back else range(row + 1, len(lines))
    other = next((n for n in others if _cells(lines[n]) and n - 1 != head), None)
    width = len(_cells(lines[head])) if head is not None else None
    # Until there is a divider, the head is still being written and may grow.
    if not back and (len(cells) < width if width else other is None):
        added = _closing(line, cells) + _EMPTY_CELL
        return Step(row, len(line + added) - 2, added)
    if other is not None:
        return Step(other, _inside(lines[other], _cells(lines[other])[-1 if back else 0]))
    if back or not width:
        return Step(row, column)
    last = lines[-1]
    opening = f"{_closing(last, _cells(last)) * bare[-1].startswith('|')}\n{_margin(last)}|"
    return Step(len(lines) - 1, len(last + opening) + 1, opening + _EMPTY_CELL * width)


def _margin(line: str) -> str:
    start = start_of(line)
    return start.quote + start.indent


def _cells(line: str) -> list[tuple[int, int]]:
    """The outer pipes are optional."""
    pipes = [found.start() for found in _PIPE.finditer(line) if found[1]]
    edges = pairwise([len(_margin(line)) - 1, *pipes, len(line)])
    cells = [(left + 1, right) for left, right in edges]
    outer = (0, len(cells) - 1)
    return [c for n, c in enumerate(cells) if n not in outer or line[c[0] : c[1]].strip()]


def _inside(line: str, cell: tuple[int, int]) -> int:
    start, end = cell
    return start + (len(line[start:end].rstrip()) or min(1, end - start))


def _closing(line: str, cells: Sequence[tuple[int, int]]) -> str:
    if not cells or cells[-1][1] < len(line):
        return ""
    return "|" if line.endswith(" ") else " |"
