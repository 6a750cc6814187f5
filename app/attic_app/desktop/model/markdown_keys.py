"""What keys do to markdown: Ctrl+B and its kin, and Enter and Tab in lists, quotes and tables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from attic.text.markdown import RULE, is_table_head

_PREFIX = re.compile(
    r"(?P<quote>(?>(?: {0,3}> ?)*))(?P<indent>[ \t]*+)"
    r"(?:(?P<marker>[-*+]|(?P<number>[0-9]{1,9})[.)])(?P<gap> ++)(?P<task>\[[ xX]\](?: |$))?)?"
)
_PIPE = re.compile(r"\\.|`[^`]*`|(\|)")
_EMPTY_CELL = "  |"
_LONGEST_WORD = 80


class Toggled(NamedTuple):
    """Put `text` in place of `start:end`, then select `selection` in the result."""

    start: int
    end: int
    text: str
    selection: tuple[int, int]


def toggled(text: str, start: int, end: int, mark: str) -> Toggled:
    """Put `**`, `*` or a backtick around the selection, or take them away.

    With no selection it works on the word that the cursor is inside. At the end of a word it
    opens an empty pair to type in, or steps out of the pair that was typed in.
    """
    width, chosen = len(mark), text[start:end]
    if chosen.strip():
        start, end = end - len(chosen.lstrip()), start + len(chosen.rstrip())
        if found := re.fullmatch(rf"(\{mark[0]}++)[^{mark[0]}]+\1", text[start:end]):
            start, end = start + len(found[1]), end - len(found[1])  # the marks were selected too
        first, last = start, end
    else:
        start = first = last = end
        backward, onward = text[max(0, end - _LONGEST_WORD) : end][::-1], text[end:][:_LONGEST_WORD]
        before, after = (re.split(r"\W", side)[0] for side in (backward, onward))
        if before and after:
            first, last = end - len(before), end + len(after)
        elif text.startswith(mark, end) and text[:end][-1:].strip(f" \n{mark}"):
            return Toggled(end, end, "", (end + width, end + width))
    words = text[first:last]
    sides = text[max(0, first - 3) : first][::-1], text[last : last + 3]
    run = min(len(side) - len(side.lstrip(mark[0])) for side in sides)
    if run >= width and not (mark == "*" and run == 2):  # two stars are bold, not italic
        return Toggled(first - width, last + width, words, (start - width, end - width))
    if mark == "`" and "\n" in words:
        return Toggled(first, last, f"```\n{words}\n```", (start + 4, end + 4))
    return Toggled(first, last, f"{mark}{words}{mark}", (start + width, end + width))


class LinePrefix(NamedTuple):
    """What comes before the words of a line."""

    quote: str
    indent: str
    marker: str
    gap: str
    task: str

    @property
    def text(self) -> str:
        return "".join(self)

    @property
    def number(self) -> int | None:
        return int(self.marker[:-1]) if self.marker[:1].isdigit() else None

    def following(self) -> LinePrefix:
        marker = self.marker if self.number is None else f"{self.number + 1}{self.marker[-1]}"
        return self._replace(marker=marker, task="[ ] " if self.task else "")


def prefix_of(line: str) -> LinePrefix:
    found = _PREFIX.match(line)
    assert found
    if RULE.match(line):
        return LinePrefix("", "", "", "", "")
    return LinePrefix(*(found[part] or "" for part in LinePrefix._fields))


def nested(line: str, above: Iterable[str]) -> LinePrefix:
    """One level deeper: under the words of the item before. `above` runs upward."""
    start, children = prefix_of(line), None
    for other in _items(above):
        if len(other.indent) <= len(start.indent):
            if children:
                return children.following()._replace(task=start.task)
            if len(other.indent) < len(start.indent):
                break
            marker = start.marker if start.number is None else f"1{start.marker[-1]}"
            width = " " * len(other.marker + other.gap)
            return start._replace(indent=other.indent + width, marker=marker)
        if not children or len(other.indent) < len(children.indent):
            children = other
    return start


def lifted(line: str, above: Iterable[str]) -> LinePrefix:
    """One level out: beside the parent item, else out of the list, else out of the quote."""
    start = prefix_of(line)
    if not start.marker:
        return LinePrefix(start.quote[: max(0, start.quote.rfind(">"))], "", "", "", "")
    for other in _items(above):
        if len(other.indent) < len(start.indent):
            return other.following()._replace(task=start.task)
    return start._replace(indent="") if start.indent else LinePrefix(start.quote, "", "", "", "")


def renumbered(
    start: LinePrefix, below: Iterable[str]
) -> Iterator[tuple[int, LinePrefix, LinePrefix]]:
    """After a new item: (lines down, old start, new start) for each sibling that must move up."""
    for distance, line in enumerate(below, 1):
        other = prefix_of(line)
        if not line.strip() or len(other.indent) > len(start.indent):
            continue
        if other.number is None or other.number != start.number or other.indent != start.indent:
            return
        start = start.following()
        yield distance, other, other._replace(marker=start.marker)


def _items(lines: Iterable[str]) -> Iterator[LinePrefix]:
    for line in lines:
        start = prefix_of(line)
        if start.marker:
            yield start
        elif line.strip() and not start.indent:
            return


class CellMove(NamedTuple):
    """Where Tab takes the cursor in a table, and what it must add to get there."""

    row: int
    column: int
    """In the row, once `added` is at its end."""
    added: str = ""


def next_cell(lines: Sequence[str], row: int, column: int, *, back: bool) -> CellMove | None:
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
        return CellMove(row, _inside(line, cells[wanted]))
    others = range(row - 1, (head or 0) - 1, -1) if back else range(row + 1, len(lines))
    other = next((n for n in others if _cells(lines[n]) and n - 1 != head), None)
    width = len(_cells(lines[head])) if head is not None else None
    # Until there is a divider, the head is still being written and may grow.
    if not back and (len(cells) < width if width else other is None):
        added = _closing(line, cells) + _EMPTY_CELL
        return CellMove(row, len(line + added) - 2, added)
    if other is not None:
        return CellMove(other, _inside(lines[other], _cells(lines[other])[-1 if back else 0]))
    if back or not width:
        return CellMove(row, column)
    last = lines[-1]
    opening = f"{_closing(last, _cells(last)) * bare[-1].startswith('|')}\n{_margin(last)}|"
    return CellMove(len(lines) - 1, len(last + opening) + 1, opening + _EMPTY_CELL * width)


def _margin(line: str) -> str:
    start = prefix_of(line)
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
