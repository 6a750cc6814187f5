"""Writes that wait for a person: propose, look, then apply or reject."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from attic.actions.group import Bound, Group
from attic.errors import InvalidInput, NotFound, StaleEdit, StorageError, storage_errors
from attic.files import digest, remove
from attic.store import history
from attic.store.checks import check_text
from attic.store.events import Event, FileChange
from attic.store.layout import ITEMS, DryRunStore, Store
from attic.store.note import slug_of
from attic.store.reading import find_key, parse_note
from attic.store.transaction import Change, holds, took_effect, writing
from attic.text.diff import unified
from attic.text.plain import one_line, plain_text

MOST_DRAFTS = 1000
REASON_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class DraftChange:
    slug: str
    key: str
    before: str
    """The whole file; empty for a new note."""
    after: str
    old_key: str | None

    def diff(self) -> list[str]:
        """As a unified diff, in which a move is a change of name."""
        old, new = self.old_key or "/dev/null", self.key
        hunks = unified(self.before.splitlines(), self.after.splitlines())
        return [f"--- {old}", f"+++ {new}", *hunks]


@dataclass(frozen=True, slots=True)
class Draft:
    id: str
    time: float
    author: str
    via: str
    reason: str
    action: str
    worktree: str
    changes: tuple[DraftChange, ...]


@dataclass(frozen=True, slots=True)
class DamagedDraft:
    id: str
    time: float
    file: Path

    @property
    def message(self) -> str:
        return history.damaged_draft_message(self.file)


def pending(store: Store) -> list[Draft]:
    """Oldest first, from every worktree."""
    drafts = (as_draft(event) for _, event in history.events(store, history.DRAFTS))
    return [draft for draft in drafts if draft.changes][::-1]


def damaged(store: Store) -> list[DamagedDraft]:
    """Those that `pending` cannot read, oldest first."""
    return [
        DamagedDraft(path.name[:19], int(path.name[:19]) / 1e9, path)
        for path, event in history.entries(store, history.DRAFTS)
        if not (event and as_draft(event).changes)
    ][::-1]


def find_damaged(store: Store, draft_id: str) -> DamagedDraft | None:
    return next((each for each in damaged(store) if each.id == draft_id), None)


def find_draft(store: Store, draft_id: str) -> tuple[Path, Event]:
    for path, event in history.events(store, history.DRAFTS):
        if event.id == draft_id and as_draft(event).changes:
            return path, event
    if broken := find_damaged(store, draft_id):
        raise StorageError(f"{broken.message} It can only be rejected.")
    raise NotFound(
        f"There is no draft {draft_id!r}: it may have been applied or rejected. "
        "`attic drafts list` shows those that wait."
    )


def as_draft(event: Event) -> Draft:
    try:
        changes = tuple(map(_change, event.steps))
    except ValueError:
        changes = ()  # not text, so not one that we wrote
    origin = (event.author, event.via, event.reason, event.action, event.project)
    return Draft(event.id, event.time, *origin, changes)


def _change(step: FileChange) -> DraftChange:
    note, old = parse_note(*step.after), step.before
    texts = (plain_text(old.data) if old else "", plain_text(step.after.data))
    return DraftChange(note.slug, note.key, *texts, old.key if old else None)


def evidence_of(store: Store, steps: Sequence[FileChange]) -> str:
    """Changes when any code does that the notes cite, before the write or after it."""
    from attic.freshness.judging.judge import judge

    versions = (version for step in steps for version in (step.before, step.after) if version)
    notes = [parse_note(*version) for version in versions if version.key.startswith(ITEMS)]
    prints = [each.fingerprint for each in judge(store, [note for note in notes if note.files])]
    return digest(" ".join(prints).encode())


def propose(
    store: Store, write: Callable[[Store], object], *, author: str = "", reason: str = ""
) -> Draft:
    """`write` makes one write to the store that it is given. The live one is not touched."""
    settings = replace(store.settings, author=author or store.settings.author)
    rehearsal = DryRunStore(store.project, settings)
    write(rehearsal)
    return keep_draft(rehearsal, reason)


def keep_draft(rehearsal: DryRunStore, reason: str = "") -> Draft:
    """Proposing the same thing twice gives the same draft."""
    if rehearsal.outcome is None:
        raise InvalidInput("That would change nothing, so there is nothing to propose.")
    check_text({"reason": reason}, force=False)
    event = rehearsal.outcome._replace(
        reason=one_line(reason)[:REASON_LENGTH],
        evidence=evidence_of(rehearsal, rehearsal.outcome.steps),
    )
    waiting = [each for _, each in history.events(rehearsal, history.DRAFTS)]
    for each in waiting:
        if (each.steps, each.evidence) == (event.steps, event.evidence):
            return as_draft(each)
    if len(waiting) >= MOST_DRAFTS:
        raise InvalidInput(f"{MOST_DRAFTS:,} drafts are waiting. Apply or reject some first.")
    rehearsal.claim_data_dir()  # a move is on record before the draft is dated
    event = event._replace(id=str(time.time_ns()))
    with storage_errors("keep the draft"):
        history.record(rehearsal, event, history.DRAFTS)
    return as_draft(event)


def obstacle(store: Store, draft: Draft) -> str | None:
    """Why the draft can no longer be applied, if it cannot."""
    return _obstacle(store, find_draft(store, draft.id)[1])


def apply(store: Store, draft_id: str) -> list[Change]:
    """Raises StaleEdit, and keeps the draft, if its note or its evidence has moved on."""
    find_draft(store, draft_id)  # before a mistyped id creates a store
    with writing(store, "apply", create=True) as write:
        path, event = find_draft(store, draft_id)
        if _was_applied(store, event):
            remove(path)
            raise NotFound(f"Draft {draft_id} is applied already. `attic history` shows it.")
        if reason := _obstacle(store, event):
            raise StaleEdit(f"{reason} Reject the draft, or have it proposed again.")
        write.expect_many(len(event.steps))
        for before, after, _ in event.steps:
            opened = write.open_key(before.key) if before else None
            write.stage_bytes(opened, after.data, after.key)
        write.action, write.decision = event.action, event.decision or None
        changes = write.commit(list_last=True, draft=event.id, author=event.author or event.via)
        remove(path)
    return changes


def reject(store: Store, draft_id: str) -> Draft:
    """Its text is set aside with other unsaved text, not deleted."""
    path, event = find_draft(store, draft_id)
    if store.settings.approve and event.author != store.settings.author:
        raise InvalidInput("An agent may withdraw only its own drafts. Leave this one to the user.")
    with storage_errors("reject the draft"):
        for before, after, _ in event.steps:
            if not before or before.data != after.data:
                history.keep_aside(store, slug_of(after.key), after.data)
        remove(path)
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


def _has_moved_on(store: Store, step: FileChange) -> bool:
    before, after, _ = step
    if not before:
        return find_key(store, slug_of(after.key)) is not None
    taken = before.key != after.key and os.path.lexists(store.root / after.key)
    return taken or not holds(store, before)


class Drafts(Group):
    pending = Bound(pending)
    damaged = Bound(damaged)
    find_damaged = Bound(find_damaged)
    obstacle = Bound(obstacle)
    apply = Bound(apply)
    reject = Bound(reject)
    set_aside = staticmethod(set_aside)

    def find(self, draft_id: str) -> Draft:
        return as_draft(find_draft(self._store, draft_id)[1])

    def files(self) -> list[Path]:
        """Cheap to list, so a caller can poll for drafts that came or went."""
        return history.kept_files(self._store, history.DRAFTS)

    def keep(self) -> Draft:
        """The write that was just made through `Attic.rehearsal()`."""
        assert isinstance(self._store, DryRunStore)
        return keep_draft(self._store)
