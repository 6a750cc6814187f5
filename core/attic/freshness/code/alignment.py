"""Maps lines of one version of a file onto another."""

from __future__ import annotations

from bisect import bisect_left
from typing import NamedTuple

from attic.freshness.code.source import Source, Span, Spans
from attic.text.diff import DiffRun, align

_MOST_CANDIDATES = 60


class Mapped(NamedTuple):
    span: Span | None
    """What stands where the lines stood; None if nothing does."""
    old_hunk: Span
    new_hunk: Span | None
    """The lines, widened to the whole of any edit that they are part of."""


def map_span(old: Source, span: Span, new: Source, old_scope: Spans, new_scope: Spans) -> Mapped:
    """Compares only the two scopes, so that a symbol that moved is still lined up."""
    old_rows, old_compact = _filled(old, old_scope)
    new_rows, new_compact = _filled(new, new_scope)
    first, stop = bisect_left(old_rows, span[0]), bisect_left(old_rows, span[1] + 1)
    touched = [
        b for b in align(old_compact, new_compact) if b.old.start < stop and b.old.stop > first
    ]
    if not touched:
        return Mapped(None, span, None)
    head, tail = touched[0], touched[-1]
    start, end = head.new.start, tail.new.stop
    if first > head.old.start:
        start = _counterpart(head, first, old_compact, new_compact, start)
    if stop < tail.old.stop:
        end = _counterpart(tail, stop - 1, old_compact, new_compact, end - 1) + 1
    hunk_start, hunk_end = (
        start if head.same else head.new.start,
        end if tail.same else tail.new.stop,
    )
    if start >= end:
        start, end = hunk_start, hunk_end
    old_hunk = (
        old_rows[first if head.same else head.old.start],
        old_rows[(stop if tail.same else tail.old.stop) - 1],
    )
    if start >= end:
        return Mapped(None, old_hunk, None)
    new_hunk = (new_rows[hunk_start], new_rows[hunk_end - 1])
    return Mapped((new_rows[start], new_rows[end - 1]), old_hunk, new_hunk)


def _filled(source: Source, scope: Spans) -> tuple[list[int], list[bytes]]:
    rows, compact = [], []
    for places in map(source.rows_in, scope):
        rows += source.rows[places.start : places.stop]
        compact += source.compact_rows[places.start : places.stop]
    return rows, compact


def _counterpart(block: DiffRun, line: int, old: list[bytes], new: list[bytes], edge: int) -> int:
    """The new line that an old one became; `edge` if none is much like it."""
    if len(block.old) == len(block.new):
        return block.new[line - block.old.start]
    scores = [(likeness(old[line], new[j]), -j) for j in block.new[:_MOST_CANDIDATES]]
    return -max(scores)[1] if scores and max(scores)[0] >= 0.6 else edge


def likeness(one: bytes, other: bytes) -> float:
    """From 0 to 1: how many of their three-letter runs two texts share."""
    ours, theirs = (
        {text[i : i + 3] for i in range(max(1, len(text) - 2))} for text in (one, other)
    )
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
