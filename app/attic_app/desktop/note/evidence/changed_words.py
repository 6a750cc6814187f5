"""Which words differ between the removed and the added lines of a diff."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

Spans = tuple[tuple[int, int], ...]

_TOKEN = re.compile(r"\w+|\s+|.")
_ALIKE = 0.5
_LOOK_AHEAD = 6
_MOST_PAIRED = 200
_MOST_TOKENS = 200


def changed_words(old: Sequence[str], new: Sequence[str]) -> tuple[list[Spans], list[Spans]]:
    """For each removed and each added line. One that has no like counterpart gets none."""
    removed: list[Spans] = [()] * len(old)
    added: list[Spans] = [()] * len(new)
    theirs = [_TOKEN.findall(line) for line in new[:_MOST_PAIRED]]
    free = 0
    for place, line in enumerate(old[:_MOST_PAIRED]):
        ours = _TOKEN.findall(line)
        near = range(free, min(free + _LOOK_AHEAD, len(theirs)))
        likeness, nearest = max(((_likeness(ours, theirs[n]), -n) for n in near), default=(0, 0))
        if likeness >= _ALIKE:
            match = theirs[-nearest]
            codes = SequenceMatcher(None, ours, match, autojunk=False).get_opcodes()
            differing = [code for code in codes if code[0] != "equal"]
            removed[place] = _spans(ours, [code[1:3] for code in differing])
            added[-nearest] = _spans(match, [code[3:5] for code in differing])
            free = -nearest + 1
    return removed, added


def _likeness(ours: list[str], theirs: list[str]) -> float:
    """How much of the shorter line is in the other, so that a line that only grew is a match."""
    if max(len(ours), len(theirs)) > _MOST_TOKENS:
        return 0
    a, b = ([token for token in side if not token.isspace()] for side in (ours, theirs))
    blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    shared = sum(len(token) for start, _, size in blocks for token in a[start : start + size])
    shorter, longer = sorted(sum(map(len, side)) for side in (a, b))
    return shared / (0.75 * shorter + 0.25 * longer) if shorter else 0


def _spans(tokens: list[str], ranges: list[tuple[int, int]]) -> Spans:
    spans: list[tuple[int, int]] = []
    line = "".join(tokens)
    for first, last in ranges:
        if first < last:
            start, end = len("".join(tokens[:first])), len("".join(tokens[:last]))
            joins = spans and not line[spans[-1][1] : start].strip()
            spans.append((spans.pop()[0] if joins else start, end))
    return tuple(spans)
