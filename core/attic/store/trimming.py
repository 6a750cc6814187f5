"""Chooses the writes that a full history gives up."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from attic.store.events import Outline
from attic.store.note import slug_of

# What a write is worth, from least to most: a later write replaced its text; it holds the latest
# text of a note that is in the store; of one that is not; it is the last write of a worktree.
_SUPERSEDED, _LAST_COPY, _ONLY_COPY, _NEXT_TO_UNDO = range(4)


class LoggedWrite(NamedTuple):
    path: Path
    size: int
    outline: Outline | None
    """None for a damaged file."""


def surplus(logged: list[LoggedWrite], present: set[str], most: int, most_bytes: int) -> list[Path]:
    """What leaves a full history. The only copy of a lost note is the last to go.

    `logged` is newest first, and `present` holds the slugs in the store.
    """
    worth = dict(zip(logged, _worths(logged, present), strict=True))
    # A write weighs as much as it and the later writes of its note, so the note that takes the
    # most room gives way first, from its oldest version on.
    weight, later = {}, Counter[object]()
    for each in logged:
        note = each.outline and slug_of(each.outline.first_key)
        later[note] += each.size
        weight[each] = later[note].bit_length()  # among those much alike, age decides
    dropped, size = set(), sum(each.size for each in logged)
    by_weight = sorted(logged, key=lambda e: (worth[e] >= _ONLY_COPY, -weight[e], e.path))
    for each in by_weight:
        if size <= most_bytes:
            break
        dropped.add(each)
        size -= each.size
    left = sorted((each for each in logged[::-1] if each not in dropped), key=worth.__getitem__)
    return [each.path for each in (*dropped, *left[: max(0, len(left) - most)])]


def _worths(logged: list[LoggedWrite], present: set[str]) -> Iterable[int]:
    # By worktree and slug: whether the next write began from this note, or made another.
    continued: dict[str, dict[str, bool]] = defaultdict(dict)
    for _, _, write in logged:
        if not write:
            yield _SUPERSEDED
            continue
        is_newest = write.project not in continued and Path(write.project).is_dir()
        following = continued[write.project]
        worth = _NEXT_TO_UNDO if is_newest else _SUPERSEDED
        for before, after in write.steps:
            slug = slug_of(after)
            if slug not in following:
                worth = max(worth, _LAST_COPY if slug in present else _ONLY_COPY)
            elif not following[slug]:
                worth = max(worth, _ONLY_COPY)
            following[slug] = False
            if before:
                following[slug_of(before)] = True
        yield worth
