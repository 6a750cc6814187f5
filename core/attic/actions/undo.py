"""Take back a write, as a whole."""

from __future__ import annotations

from attic.actions.archive import moved_key
from attic.actions.two_projects import commit_pair, drop_empty_listings, other_half, writing_both
from attic.errors import InvalidInput, NotFound, StaleEdit, StorageError
from attic.store import attachments, history
from attic.store.events import Event, FileChange
from attic.store.layout import ARCHIVE, DECISIONS, DOCUMENT, Store
from attic.store.note import slug_of
from attic.store.reading import FolderNames, parse_note, unused_slug
from attic.store.transaction import Change, Transaction, holds, took_effect, writing
from attic.text.plain import counted

_BY_ID = "`attic history` lists the writes, and `attic undo ID` takes back an earlier one."


def undo(store: Store, event_id: str | None = None) -> list[Change]:
    """That write, or this worktree's latest that is not undone. A new note goes to the archive.

    Undoing is a write too, so it can be undone by its id.
    """
    # A fix to a project's documents can be undone where there is no attic.
    written = (step.after.key for _, step in history.steps(store))
    if not store.exists() and any(key.startswith(DOCUMENT) for key in written):
        store = store.documents
    with writing(store, "undo") as write:
        event = _by_id(store, event_id) if event_id else _latest(write)
        if not (half := event.pair and other_half(store, event)):
            _stage_undo(write, event, removing=event.action == "extract")
            changes = write.commit(undoes=event.id)
            _clear_up(write, event)
            return changes
    return _undo_pair(store, event, *half)


def _undo_pair(store: Store, event: Event, other: Store, twin: Event) -> list[Change]:
    with writing_both(store, other, "undo") as (here, there):
        halves = sorted([(here, event), (there, twin)], key=lambda half: half[1].id, reverse=True)
        for write, each in halves:
            _stage_undo(write, each, removing=True)
        (first, later), (second, earlier) = halves
        changes = commit_pair(first, second, undoes=(later.id, earlier.id))
        for write, each in halves:
            _clear_up(write, each)
            drop_empty_listings(write.store)
    return changes[second is here]


def _stage_undo(write: Transaction, event: Event, *, removing: bool) -> None:
    """With `removing`, a note that the write made leaves the store: its text goes back."""
    store, removed, listed = write.store, event.removed.splitlines(), FolderNames()
    if not (steps := [step for step in event.steps if took_effect(store, step)]):
        raise NotFound("That write is already undone. `attic history` lists the others.")
    write.expect_many(len(steps))
    # Text is put back before any is taken away.
    for step in sorted(steps, key=lambda step: removing and not step.before):
        before, after, hook = step
        if before and after.key in removed and not holds(store, after):
            key = f"{before.key.partition('/')[0]}/{unused_slug(store, slug_of(before.key))}.md"
            write.stage_bytes(None, before.data, key, hook)
        else:
            _stage_reversal(write, step, listed, removing)
    if event.pair:
        write.log_decisions(parse_note(*step.before) for step in steps if step.before)


def _clear_up(write: Transaction, undone: Event) -> None:
    attachments.set_aside(write.store, undone.attached.splitlines())
    if line := undone.decision:
        write.rewrite(DECISIONS, lambda old: "".join(old.rsplit(f"{line}\n", 1)))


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


def _stage_reversal(
    write: Transaction, step: FileChange, listed: FolderNames, removing: bool
) -> None:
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
    elif removing:
        write.stage_removal(opened, moved_key(store, after.key, ARCHIVE, listed))
    elif not opened.note.in_archive:
        write.stage(opened, opened.document, moved_key(store, after.key, ARCHIVE, listed))
    else:
        raise NotFound(f"{opened.note.slug} is in the archive already, and nothing is deleted.")
