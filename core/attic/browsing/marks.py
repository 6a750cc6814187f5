"""Verdicts in a form that is cheap to hold, and to pass between processes, for every note."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from attic.browsing import saved
from attic.store.layout import Store
from attic.store.reading import read_notes

if TYPE_CHECKING:
    from attic.freshness.verdict import Verdict

_MARKS = "catalog-marks"


class Badge(NamedTuple):
    label: str
    tone: str
    urgency: int
    """Sorts the most urgent first."""
    needs_attention: bool


class Mark(NamedTuple):
    version: str
    """Of the note that was judged."""
    badge: Badge
    packed: bytes = b""
    """Empty for a mark that was only remembered from the last run."""
    moved_to: tuple[str, ...] = ()
    """Files that now hold cited code, other than those the note names."""

    def verdict(self) -> Verdict | None:
        return pickle.loads(self.packed) if self.packed else None


def mark_notes(store: Store, keys: Sequence[str] | None = None) -> list[tuple[str, Mark]]:
    """Judge these notes, or all of them, which are then remembered for the next start."""
    from attic.freshness.judge import judge

    notes = read_notes(store, keys).notes
    badges: dict[Badge, Badge] = {}
    packs: dict[bytes, bytes] = {}
    marks = {}
    for note, verdict in zip(notes, judge(store, list(notes)), strict=True):
        badge = Badge(verdict.label, verdict.tone, verdict.urgency, verdict.needs_attention)
        packed = pickle.dumps(verdict)
        shared = badges.setdefault(badge, badge), packs.setdefault(packed, packed)
        places = {each.place.path for each in verdict.evidence if each.place}
        marks[note.key] = Mark(note.version, *shared, tuple(sorted(places.difference(note.files))))
    if keys is None:
        numbers = {badge: number for number, badge in enumerate(badges)}
        rows = [(key, mark.version, numbers[mark.badge]) for key, mark in marks.items()]
        saved.save(store, _MARKS, ([tuple(badge) for badge in badges], rows))
    return list(marks.items())


def saved_marks(store: Store) -> dict[str, Mark]:
    kinds, rows = saved.load(store, _MARKS) or ((), ())
    badges = [Badge(*kind) for kind in kinds]
    return {key: Mark(version, badges[number]) for key, version, number in rows}
