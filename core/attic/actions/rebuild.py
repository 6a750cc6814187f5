"""Regenerate the two listing files from the notes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from attic.actions.old_hooks import with_old_hooks
from attic.files import read_text
from attic.store.hook_writes import with_made_hook
from attic.store.index_files import (
    decision_ending,
    parse_decisions,
    parse_index,
    unlogged_decisions,
    with_successors,
    without_markers,
)
from attic.store.layout import DECISIONS, INDEX, Store
from attic.store.listing_writes import index_from, with_appended
from attic.store.note import Note
from attic.store.note_hooks import HOOK_FROM
from attic.store.reading import Unreadable, live_keys, read_notes
from attic.store.renames import point_to
from attic.store.transaction import Transaction, writing
from attic.text.plain import is_conflict_marker


@dataclass(frozen=True, slots=True)
class Rebuilt:
    applied: bool
    items: int
    recovered: tuple[str, ...]
    """Notes that had no index line."""
    dropped: tuple[str, ...]
    """Index lines that had no note."""
    had_conflict: bool
    unreadable: tuple[Unreadable, ...]


def rebuild(store: Store, *, dry_run: bool = False) -> Rebuilt:
    """Order the index by date, then slug. Given hooks and typed lines are kept."""
    store.require()
    if dry_run:
        return _plan(store, applied=False)[0]
    with writing(store, "rebuild", create=True) as write:
        rebuilt, notes = _plan(store, applied=True)
        notes = _with_hooks_renewed(write, notes)
        write.rewrite(INDEX, lambda old: index_from(store, notes, old))
        write.rewrite(DECISIONS, lambda old: _with_unlogged_decisions(old, notes))
        point_to(store, notes)
    return rebuilt


def _with_hooks_renewed(write: Transaction, notes: list[Note]) -> list[Note]:
    """A made hook that is out of date is replaced in its note too, to stay known as made."""
    live = [note for note in notes if not note.in_archive and not note.conflicted]
    old = with_old_hooks(write.store, live, every_commit=True)
    old |= {
        n.key for n in live if n.text(HOOK_FROM) and not n.given_hook and n.hook != n.text("hook")
    }
    if not old:
        return notes
    for opened in write.open_all(sorted(old)):
        write.stage(opened, with_made_hook(opened.note, opened.document))
    renewed = {change.note.key: change.note for change in write.commit()}
    return [renewed.get(note.key, note) for note in notes]


def _plan(store: Store, *, applied: bool) -> tuple[Rebuilt, list[Note]]:
    listing = read_notes(store)
    notes = sorted(listing.notes, key=lambda note: (note.date, note.slug))
    index = read_text(store.root / INDEX)
    listed = dict.fromkeys(entry.slug for entry in parse_index(index))
    live = dict.fromkeys(note.slug for note in notes if not note.in_archive)
    on_disk = live_keys(store)
    recovered = tuple(slug for slug in live if slug not in listed)
    dropped = tuple(slug for slug in listed if slug not in on_disk)
    conflict = any(map(is_conflict_marker, index.split("\n")))
    return Rebuilt(applied, len(live), recovered, dropped, conflict, listing.unreadable), notes


def _with_unlogged_decisions(decisions: str, notes: Sequence[Note]) -> str:
    missing = unlogged_decisions(parse_decisions(decisions), notes)
    retired = [note for note in notes if decision_ending(note)]
    return with_appended(with_successors(without_markers(decisions), retired), *missing)
