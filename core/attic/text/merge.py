"""A three-way merge by lines, made for prose."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeVar

from attic.text.diff import Replacement, changes
from attic.text.plain import line_end, split_lines, unix_lines

LABELS = ("ours", "theirs")
_STARTS_A_BLOCK = re.compile(r"\s*+(?:#{1,6}|[-*+]|\d{1,3}\.) ")
_T = TypeVar("_T")


class Merged(NamedTuple):
    text: str
    clean: bool
    """False if `text` holds both sides of a conflict, between git's markers."""


def merge_text(base: str, ours: str, theirs: str, labels: tuple[str, str] = LABELS) -> Merged:
    """Apply both sides' changes to `base`.

    Unlike in git, changes to neighbouring lines do not conflict, and neither do two additions at
    the end, or two new sections or list items in one place: ours comes first, then theirs.
    """
    if base in (ours, theirs) or ours == theirs:
        return Merged(changed_side(base, ours, theirs), True)
    old, mine, other = (_lines(text) for text in (base, ours, theirs))
    merged: list[str] = []
    clean, position = True, 0
    for start, end, my_hunks, other_hunks in _regions(changes(old, mine), changes(old, other)):
        merged += old[position:start]
        position = end
        left, right = (_applied(old, start, end, hunks) for hunks in (my_hunks, other_hunks))
        if not my_hunks or not other_hunks or left == right:
            merged += left if my_hunks else right
        elif start == end and (end == len(old) or _are_blocks(left, right)):
            merged.append(both_additions("".join(left), "".join(right)))
        else:
            merged.append(conflict(left, right, labels))
            clean = False
    text = "".join(merged + old[position:])
    if clean and not changed_side(*(side.endswith(("\n", "\r")) for side in (base, ours, theirs))):
        text = text.removesuffix("\n")
    return Merged(text.replace("\n", merged_line_end(base, ours, theirs)), clean)


def changed_side(base: _T, ours: _T, theirs: _T) -> _T:
    return theirs if ours == base else ours


def merged_list(
    base: Collection[str], ours: Collection[str], theirs: Collection[str]
) -> tuple[str, ...]:
    """What either side added stays, ours first, and what either side removed is gone."""
    both = dict.fromkeys([*ours, *theirs])
    return tuple(each for each in both if each not in base or (each in ours and each in theirs))


def merged_line_end(base: str, ours: str, theirs: str) -> str:
    return changed_side(line_end(base or ours), line_end(ours), line_end(theirs))


def conflict(ours: list[str], theirs: list[str], labels: tuple[str, str]) -> str:
    """Both sides between markers, with the lines they start and end with alike left outside."""
    head = _shared_start(ours, theirs)
    tail = _shared_start(ours[head:][::-1], theirs[head:][::-1])
    return "".join(
        [
            *ours[:head],
            f"<<<<<<< {labels[0]}\n",
            *ours[head : len(ours) - tail],
            "=======\n",
            *theirs[head : len(theirs) - tail],
            f">>>>>>> {labels[1]}\n",
            *ours[len(ours) - tail :],
        ]
    )


def both_additions(ours: str, theirs: str) -> str:
    """Ours, then theirs. What both sides added, as after a cherry-pick, is there once."""
    if ours.startswith(theirs) or theirs.startswith(ours):
        return max(ours, theirs, key=len)
    known = {section.strip() for section in sections(ours)}
    return ours + "".join(part for part in sections(theirs) if part.strip() not in known)


def sections(text: str) -> list[str]:
    """`text` cut before the blank line that leads to each second-level heading."""
    return [part for part in re.split(r"(?m)^(?=\n## )", text) if part]


def _lines(text: str) -> list[str]:
    text = unix_lines(text)
    return split_lines(text if text.endswith("\n") or not text else text + "\n")


def _are_blocks(*additions: list[str]) -> bool:
    return all(_STARTS_A_BLOCK.match("".join(lines)) for lines in additions)


def _regions(
    ours: list[Replacement], theirs: list[Replacement]
) -> Iterator[tuple[int, int, list[Replacement], list[Replacement]]]:
    """Stretches of the base, each with the hunks of either side that overlap there."""
    tagged = [(hunk, side) for side, hunks in enumerate((ours, theirs)) for hunk in hunks]
    tagged.sort(key=lambda entry: entry[0][:2])
    group: tuple[list[Replacement], list[Replacement]] = ([], [])
    start = end = -1
    for hunk, side in tagged:
        if hunk.start >= end and (hunk.start, hunk.end) != (start, end):
            if start >= 0:
                yield start, end, *group
            start, group = hunk.start, ([], [])
        end = max(end, hunk.end)
        group[side].append(hunk)
    if start >= 0:
        yield start, end, *group


def _applied(old: list[str], start: int, end: int, hunks: list[Replacement]) -> list[str]:
    lines: list[str] = []
    for hunk in hunks:
        lines += old[start : hunk.start] + hunk.lines
        start = hunk.end
    return lines + old[start:end]


def _shared_start(first: list[str], second: list[str]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
