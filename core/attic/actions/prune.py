"""Archive the notes that nobody has written to or verified for a long time."""

from __future__ import annotations

import re
from dataclasses import dataclass

from attic.actions.archive import archive
from attic.errors import InvalidInput
from attic.store.checks import check_choices
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import live_keys, read_notes
from attic.text.dates import days_ago

_DAYS = {"": 1, "d": 1, "w": 7, "m": 30, "y": 365}


@dataclass(frozen=True, slots=True)
class Pruned:
    applied: bool
    days: int
    cutoff: str
    candidates: tuple[Note, ...]
    skipped_pinned: int


def prune(store: Store, older_than: str, *, kind: str | None = None, apply: bool = False) -> Pruned:
    """A pinned note stays, and so does one whose date cannot be read."""
    check_choices(kind=kind)
    age = re.fullmatch(r"(\d{1,6}) ?([dwmy]?)", older_than.strip().lower())
    if not age:
        raise InvalidInput(f"{older_than!r} is not an age. Write it like 90d, 6w, 3m or 1y.")
    days = int(age[1]) * _DAYS[age[2]]
    cutoff = days_ago(days)
    store.require()
    notes = read_notes(store, live_keys(store).values()).notes
    notes = tuple(note for note in notes if kind in (None, note.kind))
    dated = (note for note in notes if note.date and not note.pinned)
    old = [note for note in dated if max(note.date, note.verified_at or "") < cutoff]
    if apply and old:
        archive(store, [note.key for note in old], "prune")
    return Pruned(apply, days, cutoff, tuple(old), sum(note.pinned for note in notes))
