"""A note as a whole: what one block says about another, and the order in which they are read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, dropwhile, groupby, islice, takewhile

from attic.text.markdown.blocks import Block, Box, blocks
from attic.text.markdown.links import Heading, heading_named
from attic.text.markdown.prose import BLOCK_ID, CODE_SPAN, COMMENT, without_markup
from attic.text.markdown.spans import LABEL, Target, definitions, label_key

DRAWN = ("mermaid", "math")
"""The languages of fences that are shown as pictures."""
_LONGEST_DRAWN = 20_000
_READ_AHEAD = 500_000
"""Definitions further into a note than this show as they are typed."""
_LONGEST_COMMENT = 200
"""In blocks."""


class Document:
    def __init__(self, markdown: str) -> None:
        self._markdown = markdown
        self.references: dict[str, Target] = {}
        self.footnotes: dict[str, list[Block]] = {}
        """By `label_key`. Here and in `references`, only what the text uses: the rest stays put."""
        self.block_ids: dict[int, list[str]] = {}
        """Each `^id`, by the line at which what it names begins."""
        self._named_lines: dict[str, range] = {}
        if "]:" in markdown or re.search(r"(?m)\^[A-Za-z0-9-]++[ \t]*+$", markdown):
            self._read_ahead()

    def blocks(self) -> Iterator[Block]:
        """Without the definitions of references and footnotes."""
        moved = {found[0].boxes[0].line for found in self.footnotes.values()}
        for block in _whole_drawings(blocks(self._markdown)):
            box = _footnote_box(block)
            if box and box.line in moved:
                continue
            if box:
                lead = f"[^{box.footnote}]: " if block.line == box.line else ""
                text = lead + block.text if block.kind == "text" else block.text
                yield block._replace(text=text, boxes=tuple(b for b in block.boxes if b is not box))
            elif block.kind != "text" or "]:" not in block.text or not self.references:
                yield block
            elif (text := self._without_definitions(block)) or block.boxes:
                yield block._replace(text=text)

    def excerpt(self, part: str) -> Iterator[Block]:
        """The section under a heading, the block with a `^id`, or with no `part` everything."""
        if not part:
            return self.blocks()
        if part.startswith("^"):
            lines = self._named_lines.get(part.lower(), range(0))
            found = takewhile(lambda block: block.line < lines.stop, self.blocks())
            return (_from_line(block, lines.start) for block in found if block.line in lines)
        headings = self._headings
        if not (head := heading_in(headings, part)):
            return iter(())
        later = (
            h.position for h in headings if h.position > head.position and h.level <= head.level
        )
        end = next(later, len(self._markdown))
        rest = dropwhile(lambda block: block.line < head.position, self.blocks())
        return (_from_line(b, head.position) for b in takewhile(lambda b: b.line < end, rest))

    @cached_property
    def _headings(self) -> list[Heading]:
        found = (block for block in _first(blocks(self._markdown)) if block.kind == "heading")
        return [Heading(block.level, without_markup(block.text), block.line) for block in found]

    def _read_ahead(self) -> None:
        used: set[str] = set()
        start = 0
        for block in _first(blocks(self._markdown)):
            text = "" if block.kind == "code" else block.text
            if box := _footnote_box(block):
                found = self.footnotes.setdefault(label_key(box.footnote), [])
                if not found or found[0].boxes[0] is box:
                    found.append(block._replace(boxes=block.boxes[block.boxes.index(box) :]))
            elif block.kind == "text":
                for key, target, place in definitions(text):
                    self.references.setdefault(key, target)
                    text = text.replace(block.text[place], "", 1)
            used.update(label_key(found["label"]) for found in LABEL.finditer(text))
            mark = re.search(BLOCK_ID, text) if "^" in text else None
            if not mark or mark.start():  # alone, it names the block before it
                start = _start_of_unit(block)
            if mark:
                self.block_ids.setdefault(start, []).append(name := mark["id"].lower())
                self._named_lines.setdefault(name, range(start, block.line + 1))
        self.references = {key: each for key, each in self.references.items() if key in used}
        self.footnotes = {key: each for key, each in self.footnotes.items() if f"^{key}" in used}

    def _without_definitions(self, block: Block) -> str:
        text = block.text
        for key, target, place in reversed(list(definitions(text))):
            if key in self.references:
                # A second one with another address stays, and its label must not become a link.
                kept = "" if target == self.references[key] else f"\\{text[place]}"
                text = text[: place.start] + kept + text[place.stop :]
        return text.rstrip()


def heading_in(headings: list[Heading], name: str) -> Heading | None:
    """Also by a path of headings, such as `Setup#Linux`."""
    if (found := heading_named(headings, name)) or "#" not in name:
        return found
    first, _, rest = name.partition("#")
    parent = heading_named(headings, first)
    return heading_in(headings[headings.index(parent) + 1 :] if parent else headings, rest)


def with_comments_boxed(found: Iterable[Block]) -> Iterator[Block]:
    """A `%%` comment of several blocks becomes a folded callout. One left open is text."""
    rest: Iterator[Block] = iter(found)
    ahead: list[Block] = []
    while block := ahead.pop(0) if ahead else next(rest, None):
        if not (opening := _comment_mark(block, r"(?m)^%%(?!\S)")):
            yield block
            continue
        ahead += islice(rest, _LONGEST_COMMENT - len(ahead))
        ends = (
            (n, _comment_mark(each, r"(?m)(?<![%\d])%%[ \t]*$")) for n, each in enumerate(ahead)
        )
        count, closing = next(((n, mark) for n, mark in ends if mark), (0, None))
        if not closing:
            yield block
            continue
        last = ahead[count]
        inside = [*_part(block, opening.end()), *ahead[:count], *_part(last, 0, closing.start())]
        ahead[: count + 1] = _part(last, closing.end())
        outer = tuple(box for box in block.boxes if all(box in each.boxes for each in inside))
        boxes = (*outer, Box(block.line, callout="[!comment]-"))
        yield from _part(block, 0, opening.start())
        yield Block("callout", "", block.line, boxes)
        yield from (each._replace(boxes=boxes + each.boxes[len(outer) :]) for each in inside)


def _comment_mark(block: Block, pattern: str) -> re.Match[str] | None:
    if block.kind != "text" or "%%" not in block.text:
        return None
    blank = re.sub(f"(?s){CODE_SPAN}|{COMMENT}", lambda found: "x" * len(found[0]), block.text)
    return re.search(pattern, blank)


def _part(block: Block, start: int, end: int | None = None) -> list[Block]:
    text = block.text[start:end].strip()
    return [block._replace(text=text)] if text else []


def _first(found: Iterable[Block]) -> Iterator[Block]:
    size = 0
    for block in found:
        size += len(block.text) + 20
        if size > _READ_AHEAD and not _footnote_box(block):
            return
        yield block


def _whole_drawings(found: Iterable[Block]) -> Iterator[Block]:
    """The scanner cuts long code into pieces, and half a diagram would be a wrong one."""
    for (_, language), pieces in groupby(found, lambda block: (block.line, block.language)):
        if language.lower() not in DRAWN:
            yield from pieces
            continue
        first = list(islice(pieces, 50))
        if len(first) < 50 and len(text := "".join(b.text for b in first)) <= _LONGEST_DRAWN:
            yield first[0]._replace(text=text)
        else:
            yield from (block._replace(language="") for block in chain(first, pieces))


def _footnote_box(block: Block) -> Box | None:
    return next((box for box in block.boxes if box.footnote), None)


def _start_of_unit(block: Block) -> int:
    """A `^id` in a quote names all of it, and one in a list names its item."""
    if not block.boxes:
        return block.line
    return block.boxes[-1 if block.boxes[0].is_item else 0].line


def _from_line(block: Block, line: int) -> Block:
    return block._replace(boxes=tuple(box for box in block.boxes if box.line >= line))
