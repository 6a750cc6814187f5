"""Maps lines of one version of a file onto another."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from attic.freshness.code.source import Source, Span, Spans

# Past this many pairs of lines with no unique line among them, a gap counts as replaced.
_LARGEST_GAP = 250_000
_MOST_CANDIDATES = 60


class Block(NamedTuple):
    same: bool
    old: range
    new: range


class Mapped(NamedTuple):
    span: Span | None
    """What stands where the lines stood; None if nothing does."""
    old_hunk: Span
    new_hunk: Span | None
    """The lines, widened to the whole of any edit that they are part of."""


def align(old: Sequence[bytes], new: Sequence[bytes]) -> list[Block]:
    """A patience diff: lines that occur once on each side are matched first."""
    pairs: list[tuple[int, int]] = []
    gaps = [(0, len(old), 0, len(new))]
    while gaps:
        a, a_end, b, b_end = gaps.pop()
        while a < a_end and b < b_end and old[a] == new[b]:
            pairs.append((a, b))
            a, b = a + 1, b + 1
        while a < a_end and b < b_end and old[a_end - 1] == new[b_end - 1]:
            a_end, b_end = a_end - 1, b_end - 1
            pairs.append((a_end, b_end))
        if a == a_end or b == b_end:
            continue
        if unique := _unique_pairs(old[a:a_end], new[b:b_end]):
            matched = [(a + i, b + j) for i, j in unique]
            pairs += matched
            for i, j in [*matched, (a_end, b_end)]:
                gaps += [(a, i, b, j)] if a < i and b < j else []
                a, b = i + 1, j + 1
        elif (a_end - a) * (b_end - b) <= _LARGEST_GAP:
            runs = SequenceMatcher(None, old[a:a_end], new[b:b_end]).get_matching_blocks()
            pairs += [(a + i + k, b + j + k) for i, j, size in runs for k in range(size)]
    return _blocks(sorted(pairs), len(old), len(new))


def _unique_pairs(old: Sequence[bytes], new: Sequence[bytes]) -> list[tuple[int, int]]:
    """The longest run, in order on both sides, of lines that each side holds once."""
    in_old, in_new = Counter(old), Counter(new)
    place = {line: j for j, line in enumerate(new) if in_new[line] == 1 == in_old[line]}
    tails: list[int] = []
    earlier: dict[int, tuple[int, int]] = {}
    for i, line in enumerate(old):
        if (j := place.get(line)) is not None:
            pile = bisect_left(tails, j)
            earlier[j] = (i, tails[pile - 1] if pile else -1)
            tails[pile : pile + 1] = [j]
    run, last = [], tails[-1] if tails else -1
    while last >= 0:
        run.append((earlier[last][0], last))
        last = earlier[last][1]
    return run[::-1]


def _blocks(pairs: list[tuple[int, int]], old_length: int, new_length: int) -> list[Block]:
    blocks = []
    a = b = run = 0
    for i, j in [*pairs, (old_length, new_length)]:
        if (i, j) != (a, b) or i == old_length:
            blocks += [Block(True, range(a - run, a), range(b - run, b))] if run else []
            blocks += [Block(False, range(a, i), range(b, j))] if (i, j) != (a, b) else []
            run = 0
        a, b, run = i + 1, j + 1, run + 1
    return blocks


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


def _counterpart(block: Block, line: int, old: list[bytes], new: list[bytes], edge: int) -> int:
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
