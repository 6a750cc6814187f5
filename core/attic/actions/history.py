"""Look back through the history, take back a write, or bring back a version of a note."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from attic.actions.archive import moved_key
from attic.actions.group import Bound, Group
from attic.actions.two_projects import commit_pair, drop_empty_listings, other_half, writing_both
from attic.errors import InvalidInput, NotFound, StaleEdit, StorageError
from attic.store import attachments, history
from attic.store.document import Document
from attic.store.events import Event, FileChange
from attic.store.layout import ARCHIVE, DECISIONS, DOCUMENT, Store, path_of
from attic.store.note import FORMERLY, Note, slug_of
from attic.store.reading import FolderNames, find_key, note_keys, parse_note, unused_slug
from attic.store.transaction import Change, Transaction, holds, took_effect, writing
from attic.text.markdown.links import link_slug
from attic.text.plain import counted

_BY_ID = "`attic history` lists the writes, and `attic undo ID` takes back an earlier one."


@dataclass(frozen=True, slots=True)
class LogEntry:
    id: str
    time: float
    via: str
    action: str
    worktree: str
    slugs: tuple[str, ...]
    undone: bool
    author: str
    from_draft: bool


@dataclass(frozen=True, slots=True)
class KeptVersion:
    """One text that a note has had. Its name is `note.version`."""

    note: Note
    data: bytes
    time: float
    via: str
    action: str
    """What wrote it; "found" for a text that came from outside, as of when we replaced it."""
    worktree: str

    @property
    def text(self) -> str:
        return Document.from_bytes(self.data).to_text()


def log(store: Store, limit: int | None = None) -> list[LogEntry]:
    """The writes of every worktree, newest first."""
    undone: set[str | None] = set()
    entries = []
    for _, event in islice(history.events(store), limit):
        if event.id not in undone:
            undone.add(event.undoes)
        slugs = tuple(slug_of(step.after.key) for step in event.steps)
        entry = (event.id, event.time, event.via, event.action, event.project, slugs)
        entries.append(LogEntry(*entry, event.id in undone, event.author, bool(event.draft)))
    return entries


def versions(store: Store, name: str) -> list[KeptVersion]:
    """Every kept text of the note, newest first. The note itself may be gone."""
    key = find_key(store.holding(name), name)
    wanted = {link_slug(slug_of(key) if key else name)}
    kept: dict[str, KeptVersion] = {}
    for event, step in _steps(store):
        keys = {version.key for version in (step.before, step.after) if version}
        if wanted.isdisjoint(names := {link_slug(slug_of(key)) for key in keys}):
            continue
        wanted |= names if event.action == "rename" else set()
        for version in _versions_in(event, step):
            known = kept.get(version.note.version)
            # The text that one write replaced is, as a rule, the text that the one before made.
            if not known or known.action == "found":
                kept[version.note.version] = version
    return list(kept.values())


def lost(store: Store) -> list[KeptVersion]:
    """The last text of each note that is neither here nor in the worktree that wrote it."""
    from attic.search.sources import sibling_worktrees

    siblings = [str(each.store.project) for each in sibling_worktrees(store)]
    seen = {slug_of(key) for key in note_keys(store)}
    found = []
    for event, step in _steps(store):
        slug = slug_of(step.after.key)
        has_left = step.after.key in event.removed.splitlines()
        if slug not in seen and not has_left and not step.after.key.startswith(DOCUMENT):
            # A worktree that is gone may only have been moved.
            places = [event.project] if os.path.isdir(event.project) else siblings
            if not any(os.path.lexists(path_of(place, step.after.key)) for place in places):
                found += _versions_in(event, step)[:1]
        seen |= {slug_of(version.key) for version in (step.before, step.after) if version}
    return found


def find_version(store: Store, name: str, version: str | None = None) -> KeptVersion:
    """The kept text whose version starts like this; with none given, the newest."""
    kept = versions(store, name)
    matching = [each for each in kept if each.note.version.startswith(version or "")]
    if not kept:
        raise NotFound(
            f"The history has no version of {name!r}. "
            "`attic history --lost` lists the notes that are gone."
        )
    if not matching or (version and len(matching) > 1):
        raise NotFound(
            f"The history has no single version {version!r} of {name!r}. "
            f"`attic history {name}` lists them."
        )
    return matching[0]


def restore_version(store: Store, name: str, version: str | None = None) -> Change:
    """Make a kept text the note's text. What it replaces is kept in turn."""
    kept, store = find_version(store, name, version), store.holding(name)
    with writing(store, "recover", create=True) as write:
        key = find_key(store, name) or find_key(store, kept.note.slug)
        opened = write.open_key(key) if key else None
        data = kept.data
        if opened and opened.note.flagged and not kept.note.flagged:
            # Only a verification clears a flag.
            data = Document.from_bytes(data).with_values({"freshness": "needs-review"}).to_bytes()
        if opened and opened.note.former_slugs != kept.note.former_slugs:
            former = {FORMERLY: opened.note.text(FORMERLY) or None}  # its old handles still hold
            data = Document.from_bytes(data).with_values(former).to_bytes()
        write.stage_bytes(opened, data, key or kept.note.key, kept.note.listed_hook or None)
        if not opened:
            write.log_decisions([kept.note])
        return write.commit(list_last=True)[0]


def _steps(store: Store) -> Iterator[tuple[Event, FileChange]]:
    return ((event, step) for _, event in history.events(store) for step in event.steps)


def _versions_in(event: Event, step: FileChange) -> list[KeptVersion]:
    found = []
    for version, via, action in ((step.after, event.via, event.action), (step.before, "", "found")):
        with suppress(ValueError):
            if version:
                note = parse_note(*version)
                if version is step.before or not note.text("hook"):
                    note = replace(note, listed_hook=step.hook)
                origin = (event.time, via, action, event.project)
                found.append(KeptVersion(note, version.data, *origin))
    return found


class NoteHistory(Group):
    log = Bound(log)
    versions = Bound(versions)
    lost = Bound(lost)
    find_version = Bound(find_version)
    restore_version = Bound(restore_version)


def undo(store: Store, event_id: str | None = None) -> list[Change]:
    """That write, or this worktree's latest that is not undone. A new note goes to the archive.

    Undoing is a write too, so it can be undone by its id.
    """
    # A fix to a project's documents can be undone where there is no attic.
    if not store.exists() and any(s.after.key.startswith(DOCUMENT) for _, s in _steps(store)):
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
