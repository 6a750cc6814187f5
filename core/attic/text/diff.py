"""Which lines differ between two versions, in time close to linear whatever they hold."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import AnyStr, NamedTuple

# difflib is quadratic or worse, so it gets only small gaps. Past this many pairs of lines with no
# unique line among them, a gap counts as replaced, which can widen a conflict but loses no text.
_LARGEST_GAP = 250_000
_DEEPEST = 20
CONTEXT = 3


class DiffRun(NamedTuple):
    """Lines that are the same on both sides, or that replace each other."""

    same: bool
    old: range
    new: range


class Replacement(NamedTuple):
    """`old[start:end]` became `lines`."""

    start: int
    end: int
    lines: list[str]


def align(old: Sequence[AnyStr], new: Sequence[AnyStr]) -> list[DiffRun]:
    """A patience diff: lines that occur once on each side are matched first."""
    pairs: list[tuple[int, int]] = []
    gaps = [(0, len(old), 0, len(new), 0)]
    while gaps:
        a, a_end, b, b_end, depth = gaps.pop()
        while a < a_end and b < b_end and old[a] == new[b]:
            pairs.append((a, b))
            a, b = a + 1, b + 1
        while a < a_end and b < b_end and old[a_end - 1] == new[b_end - 1]:
            a_end, b_end = a_end - 1, b_end - 1
            pairs.append((a_end, b_end))
        if a == a_end or b == b_end:
            continue
        if depth < _DEEPEST and (unique := _unique_pairs(old[a:a_end], new[b:b_end])):
            matched: list[tuple[int, int]] = [(a + i, b + j) for i, j in unique]
            pairs += matched
            for i, j in [*matched, (a_end, b_end)]:
                gaps += [(a, i, b, j, depth + 1)] if a < i and b < j else []
                a, b = i + 1, j + 1
        elif (a_end - a) * (b_end - b) <= _LARGEST_GAP:
            found = SequenceMatcher(None, old[a:a_end], new[b:b_end]).get_matching_blocks()
            pairs += [(a + i + k, b + j + k) for i, j, size in found for k in range(size)]
    return _runs(sorted(pairs), len(old), len(new))


def _unique_pairs(old: Sequence[AnyStr], new: Sequence[AnyStr]) -> list[tuple[int, int]]:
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


def _runs(pairs: list[tuple[int, int]], old_length: int, new_length: int) -> list[DiffRun]:
    runs = []
    a = b = size = 0
    for i, j in [*pairs, (old_length, new_length)]:
        if (i, j) != (a, b) or i == old_length:
            runs += [DiffRun(True, range(a - size, a), range(b - size, b))] if size else []
            runs += [DiffRun(False, range(a, i), range(b, j))] if (i, j) != (a, b) else []
            size = 0
        a, b, size = i + 1, j + 1, size + 1
    return runs


def changes(old: list[str], new: list[str]) -> list[Replacement]:
    found = [
        Replacement(run.old.start, run.old.stop, new[run.new.start : run.new.stop])
        for run in align(old, new)
        if not run.same
    ]
    limits = [each.start for each in found[1:]] + [len(old)]
    return [_slid_down(each, old, limit) for each, limit in zip(found, limits, strict=False)]


def _slid_down(change: Replacement, old: list[str], limit: int) -> Replacement:
    """An insertion among repeated lines could be in several places. Both sides take the last."""
    if change.start != change.end:
        return change
    at, size = change.start, len(change.lines)
    while at < limit and old[at] == change.lines[(at - change.start) % size]:
        at += 1
    turn = (at - change.start) % size
    return Replacement(at, at, change.lines[turn:] + change.lines[:turn])


def hunks(runs: list[DiffRun]) -> list[list[DiffRun]]:
    """The changes with a few lines around each, together where those lines meet."""
    groups: list[list[DiffRun]] = [[]]
    for place, run in enumerate(runs):
        if not run.same or (0 < place < len(runs) - 1 and len(run.old) <= 2 * CONTEXT):
            groups[-1].append(run)
        else:
            groups[-1].append(DiffRun(True, run.old[:CONTEXT], run.new[:CONTEXT]))
            groups.append([DiffRun(True, run.old[-CONTEXT:], run.new[-CONTEXT:])])
    return [group for group in groups if not all(run.same for run in group)]


def unified(old: list[str], new: list[str]) -> Iterator[str]:
    """The hunks of a unified diff."""
    for hunk in hunks(align(old, new)):
        first, last = hunk[0], hunk[-1]
        yield f"@@ -{_span(first.old, last.old)} +{_span(first.new, last.new)} @@"
        for run in hunk:
            yield from (("-", " ")[run.same] + old[n] for n in run.old)
            yield from ("+" + new[n] for n in run.new if not run.same)


def _span(first: range, last: range) -> str:
    size = last.stop - first.start
    return str(last.stop) if size == 1 else f"{first.start + bool(size)},{size}"


def edits(old: str, new: str) -> list[tuple[int, int, str]]:
    """Replacements that turn one text into the other, in order, leaving equal lines alone."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, before))]
    return [
        (starts[start], starts[end], "".join(lines)) for start, end, lines in changes(before, after)
    ]
