"""Writes a planned import as one write, so that one undo takes it back."""

from __future__ import annotations

import os

from attic.errors import StaleEdit
from attic.freshness import snapshots
from attic.freshness.last_known import remember
from attic.freshness.workspace import Workspace
from attic.importers.plan import Plan, Planned
from attic.store.index_files import read_decisions, unlogged_decisions
from attic.store.layout import Store
from attic.store.transaction import Change, Opened, Transaction, writing


def apply_import(store: Store, plan: Plan) -> list[Change]:
    """Raises StaleEdit, with nothing written, if one of the notes changed after the planning."""
    if not (writes := sorted(plan.writes, key=lambda each: each.note.date)):
        return []
    with writing(store, "import", create=True) as write:
        write.expect_many(len(writes))
        notes = [write.stage_bytes(_open(write, each), each.data, each.note.key) for each in writes]
        write.decision = "\n".join(unlogged_decisions(read_decisions(store), notes)) or None
        changes = write.commit()
    with Workspace(store) as workspace:
        for each in writes:
            if each.original:
                snapshots.keep(store, workspace.tree.source("", each.original))
    # So that an agent's next conversation hears of the stale ones before anyone has run a review.
    judged = [(each.note, each.verdict) for each in plan.notes if each.verdict]
    remember(store, [note for note, _ in judged], [verdict for _, verdict in judged])
    return changes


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
