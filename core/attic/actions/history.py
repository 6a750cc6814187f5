"""Look back through the history, or bring back a version of a note."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from attic.actions.group import Bound, Group
from attic.errors import NotFound
from attic.store import history
from attic.store.document import Document
from attic.store.events import Event, FileChange
from attic.store.layout import DOCUMENT, Store, path_of
from attic.store.note import FORMERLY, Note, slug_of
from attic.store.reading import find_key, note_keys, parse_note
from attic.store.transaction import Change, writing
from attic.text.markdown.links import link_slug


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
    for event, step in history.steps(store):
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
    for event, step in history.steps(store):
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
