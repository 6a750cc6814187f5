"""Writes a planned import as one write, so that one undo takes it back."""

from __future__ import annotations

import os

from attic.errors import StaleEdit
from attic.freshness.code import snapshots
from attic.freshness.code.workspace import Workspace
from attic.importing.plan import UNCHANGED, Plan, Planned
from attic.store.index_files import listed_hooks, read_decisions, unlogged_decisions
from attic.store.layout import Store
from attic.store.transaction import Change, Opened, Transaction, writing


def apply_import(store: Store, plan: Plan) -> list[Change]:
    """Raises StaleEdit, with nothing written, if one of the notes changed after the planning."""
    writes = sorted(plan.writes, key=lambda each: each.note.date)
    unlisted = _left_unlisted(store, plan)
    if not writes and not unlisted:
        return []
    with writing(store, "import", create=True) as write, Workspace(store) as workspace:
        write.expect_many(len(writes) + len(unlisted))
        notes = [write.stage_bytes(each, each.data) for each in map(write.open_key, unlisted)]
        for each in writes:
            notes.append(write.stage_bytes(_open(write, each), each.data, each.note.key))
            if each.original:
                snapshots.keep(store, workspace.tree.source("", each.original))
        write.decision = "\n".join(unlogged_decisions(read_decisions(store), notes)) or None
        return write.commit()[len(unlisted) :]


def _left_unlisted(store: Store, plan: Plan) -> list[str]:
    """The keys of notes that an earlier import wrote, and was stopped before it could list."""
    kept = [each.note for each in plan.notes if each.outcome == UNCHANGED]
    listed = listed_hooks(store) if kept else {}
    return [note.key for note in kept if not note.archived and note.slug not in listed]


def _open(write: Transaction, planned: Planned) -> Opened | None:
    previous, root = planned.previous, write.store.root
    opened = write.open_key(previous.key) if previous else None
    moves = not previous or previous.key != planned.note.key
    changed = opened and previous and opened.note.version != previous.version
    if changed or (moves and os.path.lexists(root / planned.note.key)):
        raise StaleEdit(
            f"{planned.note.slug} changed while the import was being prepared, so nothing was "
            "written. Import again."
        )
    return opened
