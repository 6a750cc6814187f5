"""White space that means something, although lines are compared without it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attic.freshness.code import syntax
from attic.freshness.code.grammar import Grammar
from attic.freshness.code.lexing import STRING, language_of, mask_of
from attic.freshness.code.source import Source, Span

if TYPE_CHECKING:
    from tree_sitter import Node

_EXACT = (".diff", ".patch", ".tsv")
_BLOCK_SCALAR = rb"(?m)^( *(?:- +)*)(?:[^#\n]*:|-) +(?:[!&]\S+ +)*[|>][+\-\d]{0,2} *(?:#.*)?$"
_BROKEN_CONTINUATION = rb"\\(?:[ \t]+\n|\n[ \t]*\n(?=\s*\S))"


def spacing_of(source: Source, span: Span) -> list[bytes]:
    """Empty for most code. Nothing in it changes when a formatter runs."""
    rows = source.rows_in(span)
    if not rows:
        return []
    first, last = source.rows[rows[0]], source.rows[rows[-1]]
    start, end = source.offsets[first - 1], source.offsets[last] - 1
    text = source.text[start:end]
    if source.grammar:
        found = list(_in_string_nodes(source, start, end))
    elif source.path.endswith(_EXACT):
        return [text]
    elif (language := language_of(source.path)) == "make":
        found = [b"%d" % line.startswith(b"\t") + _tail(line) for line in text.split(b"\n") if line]
    elif language == "yaml":
        found = list(_in_block_scalars(source, first, last))
    else:
        mask = mask_of(language, source.text)
        runs = re.finditer(b"%c+" % STRING, mask[max(start - 1, 0) : end + 1])
        shift = max(start - 1, 0)
        found = [
            g for r in runs for g in _gaps(source, r.start() + shift, r.end() + shift, start, end)
        ]
    if b"\\" in text and (source.grammar or language_of(source.path) not in ("markdown", "text")):
        found += re.findall(_BROKEN_CONTINUATION, source.text[start : end + 1])
    return found


def _tail(line: bytes) -> bytes:
    """Make keeps the space at the end of a value."""
    return line[len(line.rstrip()) :] if b"=" in line and not line.startswith(b"\t") else b""


def _gaps(source: Source, first: int, stop: int, start: int, end: int) -> Iterator[bytes]:
    """The white space at each line break of a string, as far as that lies between two offsets."""
    inside = source.text[max(first, start) : min(stop, end)]
    if first < start < stop:
        yield inside[: len(inside) - len(inside.lstrip())]
    yield from re.findall(rb"(?<![ \t])[ \t]*+\n\s*", inside)
    if first < end < stop and (tail := inside[len(inside.rstrip()) :]):
        yield tail


def _in_string_nodes(source: Source, start: int, end: int) -> Iterator[bytes]:
    assert source.grammar
    root = syntax.root(source.grammar, source.text)
    breaks = source.offsets[source.line_at(start) - 1 : source.line_at(end) + 1]
    nodes = (root.descendant_for_byte_range(at - 1, at) for at in breaks if at)
    for node in dict.fromkeys(filter(None, (_string_around(source.grammar, n) for n in nodes))):
        text = node.text or b""
        if not syntax.is_docstring(node):
            gaps = _gaps(source, node.start_byte, node.end_byte, start, end)
            continued = node.type == "string_literal" and b"\\\n" in text
            sheds = continued or syntax.sheds_its_margin(source.grammar, node)
            yield from (b"\n" * gap.count(b"\n") for gap in gaps) if sheds else gaps


def _string_around(grammar: Grammar, node: Node | None) -> Node | None:
    """Of a template, only the piece of text: its `${...}` parts are code."""
    if node and node.parent and node.parent.type == "template_string":
        return None if node.child_count else node
    for _ in range(3):  # a heredoc has a body, which has pieces
        if node and node.type in grammar.strings:
            return None if node.type == "template_string" else node
        node = node and node.parent
    return None


def _in_block_scalars(source: Source, first: int, last: int) -> Iterator[bytes]:
    end = 0
    for found in re.finditer(_BLOCK_SCALAR, source.text[: source.offsets[last]]):
        if (heading := source.line_at(found.start())) <= end:
            continue
        end, margin = heading, 0
        # The indentation of the key or, where the scalar is itself an item, of its dash.
        outer = len(found[1]) - (2 if found[0].lstrip().startswith(b"- |") else 0)
        for number in range(heading + 1, min(last, len(source.lines)) + 1):
            line = source.lines[number - 1]
            indent = len(line) - len(line.lstrip())
            if not line.strip():
                continue
            margin = margin or indent
            if indent < margin or indent <= outer:
                break
            blank = number - end - 1 if end >= first else 0
            if number >= first and (blank or indent > margin or line != line.rstrip()):
                yield b"%d %d %b" % (blank, indent - margin, line[indent:])
            end = number
