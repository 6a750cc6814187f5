"""Finds the blocks of markdown as people and agents type it.

Python-Markdown wants a blank line before a list and four spaces to nest one, and forgets source
lines. So the structure is found here, in one pass, and it is given one small block at a time.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

DEEPEST = 12
"""Quotes and lists nested deeper than this show their markers as text."""
LONGEST = 3000
"""A longer block is cut into pieces, which bounds what any one regular expression is given."""

ITEM = re.compile(r"([ \t]*+)([-*+•]|(\d{1,9})[.)])(?:([ \t]++)|$)", re.ASCII)
TASK = re.compile(r"\[([ xX])\](?:[ \t]+|$)")
FENCE = re.compile(r"[ \t]*+(?:(`{3,}+)([^`]*+)|(~{3,}+)(.*+))$")
RULE = re.compile(r" {0,3}([-*_])(?>(?:[ \t]*+\1){2,200})[ \t]*+$")
HEADING = re.compile(r" {0,3}(#{1,6})[ \t]++(\S.{0,500}+)$")
_QUOTE = re.compile(r" {0,3}> ?")
_UNDERLINE = re.compile(r" {0,3}(?:(={3,}+)|-{3,}+)[ \t]*+$")
_DIVIDER = re.compile(r"[ \t]*+\|?(?>(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))+)[ \t]*+$")
_CONFLICT = "<<<<<<< "

Kind = Literal["text", "heading", "code", "table", "rule"]


@dataclass(eq=False, slots=True)
class Box:
    """A quote or a list item. Blocks in the same one hold the same object."""

    line: int
    is_item: bool = False
    number: int | None = None
    done: bool | None = None
    """None unless the item is a task."""
    marker_column: int = 0
    text_column: int = 0


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str
    line: int
    """Where it starts, from 0. The pieces of one long block share it."""
    boxes: tuple[Box, ...]
    level: int = 0
    language: str = ""


def blocks(markdown: str) -> Iterator[Block]:
    """Lazily, so the start of a huge note costs no more than a small one."""
    scanner = _Scanner()
    for number, line in enumerate(_lines(markdown)):
        scanner.read(number, line)
        if scanner.found:
            yield from scanner.found
            scanner.found.clear()
    scanner.close()
    yield from scanner.found


class _Scanner:
    def __init__(self) -> None:
        self.found: list[Block] = []
        self._boxes: list[Box] = []
        self._kind: Kind | None = None
        self._lines: list[str] = []
        self._size = self._start = self._fence_column = 0
        self._fence = self._language = ""

    def read(self, number: int, line: str) -> None:
        rest, kept = self._inside_boxes(line)
        # Code in a list is often typed at the margin; only leaving a quote ends its fence.
        if self._fence and all(box.is_item for box in self._boxes[kept:]):
            self._read_fenced(rest)
            return
        if self._fence:
            self.close()
        if kept == len(self._boxes) and self._continues(number, rest):
            return
        rest, opened = self._open_boxes(number, rest, kept)
        if not opened and self._kind == "text" and rest.strip() and not _starts_block(rest):
            self._add(rest.lstrip())
            return
        self.close()
        self._boxes[kept:] = opened
        if rest.strip() or opened:
            self._begin(number, rest)

    def close(self) -> None:
        if self._kind == "code" and not self._fence:
            while self._lines and not self._lines[-1].strip():
                self._lines.pop()
        if self._kind and (self._lines or self._fence):
            self._emit("\n".join(self._lines))
        self._kind, self._fence, self._language, self._lines, self._size = None, "", "", [], 0

    def _inside_boxes(self, line: str) -> tuple[str, int]:
        """The line without the prefixes of the boxes it stays in, and how many those are."""
        for kept, box in enumerate(self._boxes):
            if not box.is_item:
                if not (quote := _QUOTE.match(line)):
                    return line, kept
                line = line[quote.end() :]
                continue
            if line.strip():
                if (column := _indent(line)) < box.marker_column + 2:
                    return line, kept
                box.text_column = min(box.text_column, column)  # two spaces nest under "1." too
            line = _dedent(line, box.text_column)
        return line, len(self._boxes)

    def _open_boxes(self, number: int, rest: str, kept: int) -> tuple[str, list[Box]]:
        opened: list[Box] = []
        while kept + len(opened) < DEEPEST and not RULE.match(rest):
            if quote := _QUOTE.match(rest):
                opened.append(Box(number))
                rest = rest[quote.end() :]
                continue
            item = ITEM.match(rest)
            if not item or not (opened or self._may_be_item(item)):
                break
            column, gap = _indent(rest), len(item[4] or " ")
            box = Box(number, True, int(item[3]) if item[3] else None, None, column)
            box.text_column = column + len(item[2]) + (gap if gap <= 4 else 1)
            before = self._boxes[kept] if not opened and kept < len(self._boxes) else None
            if before and before.number is not None and box.number is not None:
                box.number = max(box.number, before.number + 1)
            opened.append(box)
            rest = rest[item.end() :]
            if task := TASK.match(rest):
                box.done = task[1] != " "
                return rest[task.end() :], opened
        return rest, opened

    def _may_be_item(self, item: re.Match[str]) -> bool:
        if any(box.is_item for box in self._boxes):
            return True
        if self._kind == "text":  # a sentence may wrap just before "2024."
            return bool(item[4]) and len(item[3] or "") < 3
        return _indent(item[0]) < 4

    def _continues(self, number: int, rest: str) -> bool:
        """Add the line to the open block, if it belongs to a table, a heading or indented code."""
        if self._kind == "code" and (_indent(rest) >= 4 or not rest.strip()):
            self._add(_dedent(rest, 4))
        elif self._kind == "table" and "|" in rest and len(rest) < LONGEST:
            self._add(rest.strip())
        elif self._kind != "text" or not self._lines:
            return False
        elif len(self._lines) == 1 and self._size < 500 and (line := _UNDERLINE.match(rest)):
            title = self._lines.pop().strip()
            self.close()
            self._whole("heading", title, self._start, 1 if line[1] else 2)
        elif "|" in rest and is_table_head(self._lines[-1], rest):
            head = self._lines.pop()
            self.close()
            self._kind, self._start, self._lines = "table", number - 1, [head, rest.strip()]
        else:
            return False
        return True

    def _begin(self, number: int, rest: str) -> None:
        self._start = number
        if fence := FENCE.match(rest):
            self._kind, self._fence, self._fence_column = (
                "code",
                fence[1] or fence[3],
                _indent(rest),
            )
            self._language = "".join(re.findall(r"[\w+#-]+", (fence[2] or fence[4] or "")[:40])[:1])
        elif rest.startswith(_CONFLICT):
            self._kind, self._fence, self._fence_column = "code", _CONFLICT, 0
            self._add(rest)
        elif heading := HEADING.match(rest):
            title = heading[2].rstrip()
            bare = title.rstrip("#")
            title = bare.rstrip() if bare.endswith(" ") else title  # "## C#" keeps its sign
            self._whole("heading", title, number, len(heading[1]))
        elif RULE.match(rest):
            self._whole("rule", "", number)
        elif not rest.strip():
            self._whole("text", "", number)
        else:
            self._kind = "code" if _indent(rest) >= 4 else "text"
            self._add(_dedent(rest, 4) if self._kind == "code" else rest.lstrip())

    def _read_fenced(self, rest: str) -> None:
        mark = rest.strip()
        if self._fence == _CONFLICT:
            self._add(rest)
            if rest.startswith(">>>>>>>"):
                self.close()
        elif (
            mark.startswith(self._fence)
            and not mark.strip(self._fence[0])
            and _indent(rest) < self._fence_column + 4
        ):
            self.close()
        else:
            self._add(_dedent(rest, self._fence_column))

    def _add(self, line: str) -> None:
        is_table = self._kind == "table"  # each of its pieces repeats the head, so they are longer
        if self._size > LONGEST * (3 if is_table else 1):
            self._emit("\n".join(self._lines) + ("\n" if self._kind == "code" else ""))
            self._lines, self._size = self._lines[:2] if is_table else [], 0
        self._lines.append(line)
        # A line or a cell costs more to lay out than a letter.
        self._size += len(line) + 8 + (20 * line.count("|") if is_table else 0)

    def _emit(self, text: str) -> None:
        assert self._kind
        pieces = [text] if self._kind == "table" else _cut(text)
        boxes = tuple(self._boxes)
        self.found += (Block(self._kind, p, self._start, boxes, 0, self._language) for p in pieces)

    def _whole(self, kind: Kind, text: str, line: int, level: int = 0) -> None:
        self.found.append(Block(kind, text, line, tuple(self._boxes), level))


def _lines(text: str) -> Iterator[str]:
    start = 0
    while (end := text.find("\n", start)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def _cut(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > 2 * LONGEST:
        end = text.rfind(" ", start + LONGEST // 2, start + LONGEST) + 1 or start + LONGEST
        yield text[start:end]
        start = end
    yield text[start:]


def _starts_block(line: str) -> bool:
    marked = FENCE.match(line) or HEADING.match(line) or RULE.match(line)
    return bool(marked) or line.startswith(_CONFLICT)


def is_table_head(head: str, divider: str) -> bool:
    return "|" in head and len(head) + len(divider) < LONGEST and bool(_DIVIDER.match(divider))


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _dedent(line: str, columns: int) -> str:
    """Tabs beyond those columns stay tabs: a copied Makefile must still work."""
    place = column = 0
    while column < columns and place < len(line) and line[place] in " \t":
        column += 1 if line[place] == " " else 4 - column % 4
        place += 1
    return " " * max(0, column - columns) + line[place:]
