"""Apply a draft through the one write path, or reject it."""

from __future__ import annotations

import os
from itertools import takewhile
from pathlib import Path

from attic.actions.drafts.evidence import evidence_of
from attic.actions.drafts.pending import DamagedDraft, Draft, as_draft, find_draft
from attic.errors import NotFound, StaleEdit, storage_errors
from attic.store import history
from attic.store.events import Event, Step
from attic.store.layout import Store
from attic.store.note import slug_of
from attic.store.reading import find_key
from attic.store.transaction import Change, holds, took_effect, writing


def obstacle(store: Store, draft: Draft) -> str | None:
    """Why the draft can no longer be applied, if it cannot."""
    return _obstacle(store, find_draft(store, draft.id)[1])


def apply(store: Store, draft_id: str) -> list[Change]:
    """Raises StaleEdit, and keeps the draft, if its note or its evidence has moved on."""
    find_draft(store, draft_id)  # before a mistyped id creates a store
    with writing(store, "apply", create=True) as write:
        path, event = find_draft(store, draft_id)
        if _was_applied(store, event):
            path.unlink(missing_ok=True)
            raise NotFound(f"Draft {draft_id} is applied already. `attic history` shows it.")
        if reason := _obstacle(store, event):
            raise StaleEdit(f"{reason} Reject the draft, or have it proposed again.")
        write.expect_many(len(event.steps))
        for before, after, _ in event.steps:
            opened = write.open_key(before.key) if before else None
            write.stage_bytes(opened, after.data, after.key)
        write.action, write.decision = event.action, event.decision or None
        changes = write.commit(list_last=True, draft=event.id, author=event.author or event.via)
        path.unlink(missing_ok=True)
    return changes


def reject(store: Store, draft_id: str) -> Draft:
    """Its text is set aside with other unsaved text, not deleted."""
    path, event = find_draft(store, draft_id)
    with storage_errors("reject the draft"):
        for before, after, _ in event.steps:
            if not before or before.data != after.data:
                history.keep_aside(store, slug_of(after.key), after.data)
        path.unlink(missing_ok=True)
    return as_draft(event)


def set_aside(draft: DamagedDraft) -> Path:
    """Rejects it. Returns where its file is now."""
    with storage_errors("reject the draft"):
        return history.move_aside(draft.file, f"damaged-draft-{draft.id}.txt")


def _was_applied(store: Store, draft: Event) -> bool:
    """True after a crash between writing the notes and removing the draft."""
    logged = (event for _, event in history.events(store))
    later = takewhile(lambda event: event.id > draft.id, logged)
    attempted = any(event.draft == draft.id for event in later)
    return attempted and all(took_effect(store, step) for step in draft.steps)


def _obstacle(store: Store, event: Event) -> str | None:
    for step in event.steps:
        if _has_moved_on(store, step):
            return f"The note {slug_of(step.after.key)} changed after this was proposed."
    if evidence_of(store, event.steps) != event.evidence:
        return "The code that it cites changed after this was proposed."
    return None


def _has_moved_on(store: Store, step: Step) -> bool:
    before, after, _ = step
    if not before:
        return find_key(store, slug_of(after.key)) is not None
    taken = before.key != after.key and os.path.lexists(store.root / after.key)
    return taken or not holds(store, before)
