"""What a span lies in. The same lines under another heading, or commented out, have changed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attic.freshness.anchor import Anchor
from attic.freshness.code import syntax
from attic.freshness.code.source import Source, Span, short_hash

_QUOTED = "q"
_SECTION = re.compile(rb"\[\S+\]\s*")


def block_of(source: Source, span: Span) -> str:
    """For `Anchor.block`. Empty where braces, which are tokens, say what a line belongs to."""
    if source.grammar and syntax.is_quoted(source.grammar, source.text, span[0]):
        return _QUOTED
    if source.grammar and not (source.grammar.indented and _begins_statement(source, span[0])):
        return ""
    return next(_headings(source, source.rows_in(span).start))


def how_it_left_its_block(anchor: Anchor, source: Source, span: Span) -> str:
    """Of the anchor's own text, found at `span`. Empty if it did not."""
    block = block_of(source, span)
    if block == anchor.block:
        return ""
    if _QUOTED in (block, anchor.block):
        return f"it is {'now' if block == _QUOTED else 'no longer'} in a comment or string"
    if not block or not anchor.block:
        return ""
    place = source.rows_in(span).start
    if place and source.before(place) == anchor.before:
        # Nothing came in above it, so either its heading was edited or it was itself indented.
        left = anchor.block in (_hash(source, place - 1), *_headings(source, place - 1))
    elif source.grammar or anchor.block in _headings(source, place):
        left = False
    else:
        left = sum(_hash(source, each) == anchor.block for each in range(len(source.rows))) == 1
    return "it is now in another block" if left else ""


def _begins_statement(source: Source, line: int) -> bool:
    tokens = source.token_list((line, line))
    return bool(tokens and tokens[0].depth is not None)


def _headings(source: Source, place: int) -> Iterator[str]:
    """Hashes of the lines that a row is indented under, nearest first, and last of the file."""
    margin = _margin(source, place)
    for above in range(place - 1, -1, -1):
        if margin < (1 if source.grammar else 0):
            break
        if (found := _margin(source, above)) < margin and source.compact_rows[above][:1] != b"#":
            margin = found
            yield _hash(source, above)
    yield short_hash(b"", 6)


def _margin(source: Source, place: int) -> int:
    line = source.lines[source.rows[place] - 1]
    if not source.grammar and _SECTION.fullmatch(line):
        return -1
    return len(line) - len(line.lstrip())


def _hash(source: Source, place: int) -> str:
    return short_hash(source.compact_rows[place], 6)
