"""Judges any number of notes while holding only some of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from attic.errors import NotFound, StorageError
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.evidence_cache import EvidenceCache
from attic.freshness.judging.judge import judge, judge_in
from attic.freshness.judging.last_known import remember
from attic.freshness.verdict import Verdict
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import read_note

AT_ONCE = 1000


def judged(store: Store, keys: Sequence[str]) -> Iterator[tuple[Note, Verdict]]:
    """Notes that are gone or cannot be read are left out. None has its index line's hook."""
    if len(keys) <= AT_ONCE:
        notes = _read(store, keys)
        yield from zip(notes, judge(store, notes), strict=True)
        return
    names: list[Note] = []
    rulings: list[Verdict] = []
    with Workspace(store, batch=True) as workspace:
        cache = EvidenceCache(workspace)
        for start in range(0, len(keys), AT_ONCE):
            notes = _read(store, keys[start : start + AT_ONCE])
            verdicts = judge_in(workspace, notes, cache)
            yield from zip(notes, verdicts, strict=True)
            names += (replace(note, meta={}, body="") for note in notes)
            rulings += (Verdict(each.status, each.cause, "") for each in verdicts)
        cache.save()
    remember(store, names, rulings)


def _read(store: Store, keys: Sequence[str]) -> list[Note]:
    notes = []
    for key in keys:
        with suppress(NotFound, StorageError):
            notes.append(read_note(store, key, {}))
    return notes
