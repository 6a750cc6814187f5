"""The markdown scanner: the blocks of a text as people and agents type it, and what each line is.

Python-Markdown wants a blank line before a list and four spaces to nest one, and forgets source
lines. So the structure is found here, in one pass, and it is given one small block at a time.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

DEEPEST = 12
"""Quotes and lists nested deeper than this show their markers as text."""
LONGEST = 3000
"""A longer block is cut into pieces, which bounds what any one regular expression is given."""

ITEM = re.compile(r"([ \t]*+)([-*+•]|(\d{1,9})[.)])(?:([ \t]++)|$)", re.ASCII)
TASK = re.compile(r"\[([ xX])\](?:[ \t]+|$)")
_FENCE = re.compile(r"[ \t]*+(?:(`{3,}+)([^`]*+)|(~{3,}+)(.*+))$")
RULE = re.compile(r" {0,3}([-*_])(?>(?:[ \t]*+\1){2,200})[ \t]*+$")
HEADING = re.compile(r" {0,3}(#{1,6})[ \t]++(\S.{0,500}+)$")
_QUOTE = re.compile(r" {0,3}> ?")
_UNDERLINE = re.compile(r" {0,3}(?:(={3,}+)|-{3,}+)[ \t]*+$")
_DIVIDER = re.compile(r"[ \t]*+\|?(?>(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))+)[ \t]*+$")
CALLOUT = re.compile(r" {0,3}\[!(?P<type>[^\[\]|]{1,40}+)[^\[\]]{0,80}+\](?P<fold>[-+]?)(?![(\[])")
_FOOTNOTE = re.compile(r" {0,3}\[\^([^\s\[\]]{1,100}+)\]:[ \t]*+")
_MARGIN = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?")
_CONFLICT = "<<<<<<< "

Kind = Literal["text", "heading", "code", "table", "rule", "callout"]
"""A `callout` block is the title of one."""
LineKind = Literal["prose", "heading", "opening", "fenced", "closing", "indented", "conflict"]
"""`opening` and `closing` are the two lines of a fence, and `fenced` is the code between them."""
FENCE_KINDS = ("opening", "fenced", "closing")


@dataclass(eq=False, slots=True)
class Box:
    """A quote, a list item or a footnote. Blocks in the same one hold the same object."""

    line: int
    is_item: bool = False
    number: int | None = None
    done: bool | None = None
    """None unless the item is a task."""
    marker_column: int = 0
    text_column: int = 0
    marker: str = ""
    """An item's bullet, or what follows its number."""
    callout: str = ""
    """What makes a quote one, such as `[!tip]-`."""
    footnote: str = ""
    """Its name. A footnote is indented as an item is."""
    embedded: bool = False
    """Whether it is shown in another note."""


class Block(NamedTuple):
    kind: Kind
    text: str
    line: int
    """Where it starts, from 0. The pieces of one long block share it."""
    boxes: tuple[Box, ...]
    level: int = 0
    language: str = ""
    info: str = ""
    """All that follows the opening of a fence."""


class MarkdownLine(NamedTuple):
    kind: LineKind
    text: str
    content: str
    """Without the markers of the quotes and lists that it is in."""

    @property
    def in_fence(self) -> bool:
        return self.kind in FENCE_KINDS


class ScanState(NamedTuple):
    """What the lines so far mean for the next. Equal states read what follows alike."""

    boxes: tuple[tuple[bool, int, int], ...] = ()
    kind: Kind | None = None
    fence: str = ""
    fence_column: int = 0
    formula: int = 0
    """1 inside `$$`, and one more for each `\\begin` that is open in there."""

    @property
    def in_fence(self) -> bool:
        return self.fence not in ("", _CONFLICT)


def scan_lines(markdown: str) -> list[MarkdownLine]:
    """One entry for each line of `markdown.split("\\n")`."""
    scanner = _Scanner()
    lines: list[MarkdownLine] = []
    for number, text in enumerate(markdown.split("\n")):
        kind, content = scanner.read(number, text)
        if kind == "heading" and scanner.found[-1].line < number:  # this line underlines it
            lines[-1] = lines[-1]._replace(kind="heading")
        scanner.found.clear()
        lines.append(MarkdownLine(kind, text, content))
    return lines


def scan_line(state: ScanState, text: str) -> tuple[LineKind, ScanState]:
    """For an editor, which scans again from the line that changed."""
    scanner = _Scanner(state)
    return scanner.read(0, text)[0], scanner.state


def outside_fences(markdown: str) -> str:
    if "```" not in markdown and "~~~" not in markdown:
        return markdown
    return "\n".join(line.text for line in scan_lines(markdown) if not line.in_fence)


def fenced_code(markdown: str) -> list[str]:
    """What each fence holds."""
    if "```" not in markdown and "~~~" not in markdown:
        return []
    runs = groupby(scan_lines(markdown), lambda line: line.kind)
    return ["\n".join(line.content for line in run) for kind, run in runs if kind == "fenced"]


def unclosed_fence(markdown: str) -> str:
    """The line that would close the fence that the text leaves open, if it leaves one."""
    scanner = _Scanner()
    for number, text in enumerate(_lines(markdown + "\n")):
        scanner.read(number, text)
    state = scanner.state
    margin = sum(column for _, _, column in state.boxes) + state.fence_column
    return " " * margin + state.fence if state.in_fence else ""


def fence(code: str, language: str = "") -> str:
    """As a fenced block, which nothing in the code can close."""
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{marks}{language}\n{code}\n{marks}"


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
    def __init__(self, state: ScanState = ScanState()) -> None:  # noqa: B008
        self.found: list[Block] = []
        self._boxes = [Box(0, item, None, None, marker, text) for item, marker, text in state.boxes]
        self._kind, self._fence, self._fence_column = state.kind, state.fence, state.fence_column
        self._lines: list[str] = []
        self._size = self._start = 0
        self._info = ""
        self._formula = state.formula

    @property
    def state(self) -> ScanState:
        boxes = tuple((box.is_item, box.marker_column, box.text_column) for box in self._boxes)
        column = self._fence_column if self._fence else 0
        return ScanState(boxes, self._kind, self._fence, column, self._formula)

    def read(self, number: int, line: str) -> tuple[LineKind, str]:
        """What the line is, and its content."""
        rest, kept = self._inside_boxes(self._with_even_margin(line) if "\t" in line else line)
        # Code in a list is often typed at the margin; only leaving a quote ends its fence.
        if self._fence and all(box.is_item for box in self._boxes[kept:]):
            return self._read_fenced(rest), rest
        if self._fence:
            self.close()
        if self._formula > 1 and not rest.strip() and kept == len(self._boxes):
            return "prose", rest
        if self._formula and rest.strip() and not _starts_block(rest):
            self._add(rest.lstrip())  # whose lines may begin with a minus or a plus
            return "prose", rest
        if kept == len(self._boxes) and (kind := self._continued(number, rest)):
            return kind, rest
        rest, opened = self._open_boxes(number, rest, kept)
        if not opened and self._kind == "text" and rest.strip() and not _starts_block(rest):
            self._add(rest.lstrip())
            return "prose", rest
        self.close()
        self._boxes[kept:] = opened
        is_quote = opened and not opened[-1].is_item and len(rest) < LONGEST
        if is_quote and (callout := CALLOUT.match(rest)):
            opened[-1].callout = callout[0].strip()
            self._whole("callout", rest[callout.end() :].strip(), number)
            return "prose", rest
        return self._begin(number, rest) if rest.strip() or opened else "prose", rest

    def close(self) -> None:
        if self._kind == "code" and not self._fence:
            while self._lines and not self._lines[-1].strip():
                self._lines.pop()
        if self._kind and (self._lines or self._fence):
            self._emit("\n".join(self._lines))
        self._kind, self._fence, self._info, self._lines, self._size = None, "", "", [], 0
        self._formula = 0

    def _with_even_margin(self, line: str) -> str:
        """A tab's width depends on what is before it, which is about to be cut off."""
        margin = _MARGIN.match(line)
        if not margin or self._fence or _FENCE.match(line, margin.end()):
            return line
        if not self._boxes and (_indent(line) >= 4 or not margin[0].strip()):
            return line
        return margin[0].expandtabs(4) + line[margin.end() :]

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
            note = _FOOTNOTE.match(rest)
            if note and not any(box.footnote for box in (*self._boxes[:kept], *opened)):
                opened.append(Box(number, True, text_column=4, footnote=note[1]))
                rest = rest[note.end() :]
                continue
            item = ITEM.match(rest)
            if not item or not (opened or self._may_be_item(item)):
                break
            column, gap = _indent(rest), len(item[4] or " ")
            box = Box(number, True, int(item[3]) if item[3] else None, None, column)
            box.text_column = column + len(item[2]) + (gap if gap <= 4 else 1)
            box.marker = item[2][-1]
            before = self._boxes[kept] if not opened and kept < len(self._boxes) else None
            if before and before.number is not None and box.number is not None:
                box.number = max(box.number, before.number + 1)
            opened.append(box)
            rest = rest[item.end() if gap <= 4 else item.start(4) + 1 :]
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

    def _continued(self, number: int, rest: str) -> LineKind | None:
        """Add the line to the open block, if it belongs to a table, a heading or indented code."""
        if self._kind == "code" and (_indent(rest) >= 4 or not rest.strip()):
            self._add(_dedent(rest, 4))
            return "indented"
        if self._kind == "table" and "|" in rest and len(rest) < LONGEST:
            self._add(rest.strip())
        elif self._kind != "text" or not self._lines:
            return None
        elif len(self._lines) == 1 and self._size < 500 and (line := _UNDERLINE.match(rest)):
            title = self._lines.pop().strip()
            self.close()
            self._whole("heading", title, self._start, 1 if line[1] else 2)
            return "heading"
        elif "|" in rest and is_table_head(self._lines[-1], rest):
            head = self._lines.pop()
            self.close()
            self._kind, self._start, self._lines = "table", number - 1, [head, rest.strip()]
        else:
            return None
        return "prose"

    def _begin(self, number: int, rest: str) -> LineKind:
        self._start = number
        if mark := _FENCE.match(rest):
            self._kind, self._fence, self._fence_column = "code", mark[1] or mark[3], _indent(rest)
            self._info = (mark[2] or mark[4] or "").strip()
            return "opening"
        if rest.startswith(_CONFLICT):
            self._kind, self._fence, self._fence_column = "code", _CONFLICT, 0
            self._add(rest)
            return "conflict"
        if heading := HEADING.match(rest):
            title = heading[2].rstrip()
            bare = title.rstrip("#")
            title = bare.rstrip() if bare.endswith(" ") else title  # "## C#" keeps its sign
            self._whole("heading", title, number, len(heading[1]))
            return "heading"
        if RULE.match(rest):
            self._whole("rule", "", number)
        elif not rest.strip():
            self._whole("text", "", number)
        else:
            self._kind = "code" if _indent(rest) >= 4 else "text"
            self._add(_dedent(rest, 4) if self._kind == "code" else rest.lstrip())
        return "indented" if self._kind == "code" else "prose"

    def _read_fenced(self, rest: str) -> LineKind:
        mark = rest.strip()
        if self._fence == _CONFLICT:
            self._add(rest)
            if rest.startswith(">>>>>>>"):
                self.close()
            return "conflict"
        if (
            mark.startswith(self._fence)
            and not mark.strip(self._fence[0])
            and _indent(rest) < self._fence_column + 4
        ):
            self.close()
            return "closing"
        self._add(_dedent(rest, self._fence_column))
        return "fenced"

    def _add(self, line: str) -> None:
        is_table = self._kind == "table"  # each of its pieces repeats the head, so they are longer
        if self._size > LONGEST * (3 if is_table else 1):
            self._emit("\n".join(self._lines) + ("\n" if self._kind == "code" else ""))
            self._lines, self._size = self._lines[:2] if is_table else [], 0
        self._lines.append(line)
        if self._kind == "text" and line.count("$$") % 2:
            opens = line.startswith("$$") or "$$\\" in line
            self._formula = int(opens and not self._formula)
        if self._formula:
            self._formula = max(1, self._formula + line.count("\\begin{") - line.count("\\end{"))
        # A line or a cell costs more to lay out than a letter.
        self._size += len(line) + 8 + (20 * line.count("|") if is_table else 0)

    def _emit(self, text: str) -> None:
        assert self._kind
        pieces = [text] if self._kind == "table" else _cut(text)
        boxes = tuple(self._boxes)
        language = "".join(re.findall(r"[\w+#-]+", self._info[:40])[:1]) if self._info else ""
        for piece in pieces:
            self.found.append(Block(self._kind, piece, self._start, boxes, 0, language, self._info))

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
    marked = _FENCE.match(line) or HEADING.match(line) or RULE.match(line)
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
