"""The store at a glance: one line per live note, and the latest decisions."""

from __future__ import annotations

import os
from typing import NamedTuple

from attic.store.derived import catch_up
from attic.store.index_files import IndexEntry, read_decisions, read_index, unlogged_decisions
from attic.store.layout import INDEX, ITEMS, Store
from attic.store.outdated_hooks import corrected, outdated_hooks

RECENT_DECISIONS = 10


class Index(NamedTuple):
    entries: list[IndexEntry]
    """Last written last."""
    total: int
    recent_decisions: list[str]
    decisions: int


def index(store: Store, limit: int | None = None) -> Index:
    """Opens no note, unless it arrived or changed since the last time."""
    store.require()
    catch_up(store)
    entries, decisions = read_index(store), read_decisions(store)
    if _notes_came_or_went(store, len(entries)):
        entries, decisions = _reconciled(store, entries, decisions)
    shown = entries if limit is None else entries[max(0, len(entries) - limit) :]
    if outdated := outdated_hooks(store):
        hooks = corrected({entry.slug: entry.hook for entry in shown}, outdated)
        shown = [e._replace(hook=hooks[e.slug]) if e.slug in outdated else e for e in shown]
    return Index(shown, len(entries), decisions[-RECENT_DECISIONS:], len(decisions))


def _notes_came_or_went(store: Store, listed: int) -> bool:
    """Attic writes the index after the note, so a newer folder means that someone else wrote."""
    items = store.root / ITEMS
    try:
        is_newer = os.stat(items).st_mtime_ns > os.stat(store.root / INDEX).st_mtime_ns
        return is_newer or listed != len([name for name in os.listdir(items) if name[0] != "."])
    except OSError:
        return True


def _reconciled(
    store: Store, entries: list[IndexEntry], decisions: list[str]
) -> tuple[list[IndexEntry], list[str]]:
    from attic.store.reading import live_keys, read_notes

    live = live_keys(store)
    kept = [entry for entry in entries if entry.slug in live]
    listed = {entry.slug for entry in kept}
    unlisted = [key for slug, key in live.items() if slug not in listed]
    notes = sorted(read_notes(store, unlisted).notes, key=lambda note: (note.date, note.slug))
    found = [IndexEntry(note.slug, note.slug, note.kind, note.index_hook) for note in notes]
    return kept + found, decisions + unlogged_decisions(decisions, notes)
