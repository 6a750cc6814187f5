"""Which lines differ between two versions, in time close to linear whatever they hold."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# difflib is quadratic or worse, so it gets only small gaps. A larger gap with no unique line in
# it counts as replaced whole, which can widen a conflict but never loses text.
_SMALL_GAP = 100 * 100
_DEEPEST = 4


class Hunk(NamedTuple):
    """`old[start:end]` became `lines`."""

    start: int
    end: int
    lines: list[str]


def changes(old: list[str], new: list[str]) -> list[Hunk]:
    hunks = list(_hunks(old, new, 0, _DEEPEST))
    limits = [hunk.start for hunk in hunks[1:]] + [len(old)]
    return [_slid_down(hunk, old, limit) for hunk, limit in zip(hunks, limits, strict=False)]


def _hunks(old: list[str], new: list[str], offset: int, depth: int) -> Iterator[Hunk]:
    head = shared_start(old, new)
    old, new, offset = old[head:], new[head:], offset + head
    tail = shared_start(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    if not old or not new:
        if old or new:
            yield Hunk(offset, offset + len(old), new)
    elif depth and (pairs := _unique_pairs(old, new)):
        i = j = 0
        for next_i, next_j in [*pairs, (len(old), len(new))]:
            if next_i > i or next_j > j:
                yield from _hunks(old[i:next_i], new[j:next_j], offset + i, depth - 1)
            i, j = next_i + 1, next_j + 1
    elif len(old) * len(new) <= _SMALL_GAP:
        for tag, i, end_i, j, end_j in SequenceMatcher(None, old, new, False).get_opcodes():
            if tag != "equal":
                yield Hunk(offset + i, offset + end_i, new[j:end_j])
    else:
        yield Hunk(offset, offset + len(old), new)


def shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _unique_pairs(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest run, in order, of lines that occur once on each side (patience diff)."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: j for j, line in enumerate(new) if in_new[line] == 1 and line.strip()}
    pairs = [
        (i, places[line]) for i, line in enumerate(old) if in_old[line] == 1 and line in places
    ]
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(run) - 1:
            run.append(pair)
    return run[::-1]


def _slid_down(hunk: Hunk, old: list[str], limit: int) -> Hunk:
    """An insertion among repeated lines could be in several places. Both sides take the last."""
    if hunk.start != hunk.end:
        return hunk
    at, size = hunk.start, len(hunk.lines)
    while at < limit and old[at] == hunk.lines[(at - hunk.start) % size]:
        at += 1
    turn = (at - hunk.start) % size
    return Hunk(at, at, hunk.lines[turn:] + hunk.lines[:turn])
