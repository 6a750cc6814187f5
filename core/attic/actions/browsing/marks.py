"""Verdicts in a form that is cheap to hold, and to pass between processes, for every note."""

from __future__ import annotations

import pickle
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from attic.actions.browsing import saved
from attic.store.layout import Store
from attic.store.reading import note_keys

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
    from attic.actions.browsing.judging import judged

    badges: dict[Badge, Badge] = {}
    marks = {}
    for note, verdict in judged(store, note_keys(store) if keys is None else keys):
        badge = Badge(verdict.label, verdict.tone, verdict.urgency, verdict.needs_attention)
        shared = badges.setdefault(badge, badge), pickle.dumps(verdict)
        places = {each.place.path for each in verdict.evidence if each.place}
        marks[note.key] = Mark(note.version, *shared, tuple(sorted(places.difference(note.files))))
    if keys is None:
        numbers = {badge: number for number, badge in enumerate(badges)}
        rows = [(key, mark.version, numbers[mark.badge]) for key, mark in marks.items()]
        saved.save(store, _MARKS, ([tuple(badge) for badge in badges], rows))
    return list(marks.items())


def snoozed_keys(store: Store, marks: Mapping[str, Mark]) -> frozenset[str]:
    """The notes whose snooze still holds, going by these marks."""
    from attic.actions.snooze import holding, state_of

    return frozenset(holding(store, lambda k: state_of(marks[k].verdict()) if k in marks else None))


def saved_marks(store: Store) -> dict[str, Mark]:
    kinds, rows = saved.load(store, _MARKS) or ((), ())
    badges = [Badge(*kind) for kind in kinds]
    new = tuple.__new__  # the first rows wait for this, and Mark's own constructor is slower
    return {key: new(Mark, (version, badges[n], b"", ())) for key, version, n in rows}
