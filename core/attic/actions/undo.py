"""Take back a write. Undoing is a write too, so it can be undone by its id."""

from __future__ import annotations

from attic.actions.archive import moved_key
from attic.errors import InvalidInput, NotFound, StaleEdit, StorageError
from attic.store import history
from attic.store.events import Event, FileChange
from attic.store.layout import ARCHIVE, DECISIONS, Store
from attic.store.note import slug_of
from attic.store.reading import FolderNames
from attic.store.transaction import Change, Transaction, holds, took_effect, writing
from attic.text.plain import counted

_BY_ID = "`attic history` lists the writes, and `attic undo ID` takes back an earlier one."


def undo(store: Store, event_id: str | None = None) -> list[Change]:
    """That write, or this worktree's latest that is not undone. A new note goes to the archive."""
    with writing(store, "undo") as write:
        event = _by_id(store, event_id) if event_id else _latest(write)
        steps = [step for step in event.steps if took_effect(store, step)]
        if not steps:
            raise NotFound("That write is already undone. `attic history` lists the others.")
        write.expect_many(len(steps))
        listed = FolderNames()
        for step in steps:
            _stage_reversal(write, step, listed)
        changes = write.commit(undoes=event.id)
        if line := event.decision:
            write.rewrite(DECISIONS, lambda old: "".join(old.rsplit(f"{line}\n", 1)))
        return changes


def _by_id(store: Store, event_id: str) -> Event:
    for _, event in history.events(store):
        if event.id == event_id and event.project == str(store.project):
            return event
    raise NotFound(f"No write here has the id {event_id!r}. `attic history` lists them.")


def _latest(write: Transaction) -> Event:
    """Raises, rather than pass over a write that cannot be taken back."""
    store, undone, last_dropped = write.store, set(), history.last_dropped(write.store)
    if write.follows_failure:
        raise NotFound(f"The last write was interrupted before it changed anything. {_BY_ID}")
    for path, event in history.entries(store):
        if not event:
            raise StorageError(f"The record of the last write, {path}, is damaged. {_BY_ID}")
        if event.project != str(store.project) or event.id in undone:
            continue
        if event.id < last_dropped:
            raise NotFound(f"The last write is no longer in the history. {_BY_ID}")
        undone.add(event.undoes)
        if event.action == "undo":
            continue
        if event.action == "redact":
            raise InvalidInput(f"The last write, {_named(event)}, cannot be undone. {_BY_ID}")
        if not any(took_effect(store, step) for step in event.steps):
            raise StaleEdit(
                f"The last write, {_named(event)}, is not in these files, so nothing was undone. "
                f"If it was made on another branch, switch to that. {_BY_ID}"
            )
        return event
    raise NotFound("There is nothing to undo here. `attic history` shows what was written.")


def _named(event: Event) -> str:
    others = len(event.steps) - 1
    more = f" and {counted(others, 'other')}" if others else ""
    return f"{event.action} {slug_of(event.steps[0].after.key)}{more} ({event.id})"


def _stage_reversal(write: Transaction, step: FileChange, listed: FolderNames) -> None:
    store, (before, after, hook) = write.store, step
    moved = before and before.key != after.key
    if not holds(store, after) or (before and moved and (store.root / before.key).exists()):
        slug = slug_of(after.key)
        raise StaleEdit(
            f"{slug} has changed since that write, so undoing it would lose text. "
            f"`attic history {slug}` lists its versions to restore from."
        )
    opened = write.open_key(after.key)
    if before:
        write.stage_bytes(opened, before.data, before.key, hook)
    elif not opened.note.in_archive:
        write.stage(opened, opened.document, moved_key(store, after.key, ARCHIVE, listed))
    else:
        raise NotFound(f"{opened.note.slug} is in the archive already, and nothing is deleted.")
