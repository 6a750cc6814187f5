"""Clearing the inbox. A merged note goes to the archive, unless it has left for another project."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attic.actions.archive import moved_key, unarchived
from attic.actions.capture.api import Written, list_personal
from attic.actions.capture.places import INBOX, open_place
from attic.actions.edit import retag
from attic.actions.group import Bound, Group
from attic.actions.history import undo
from attic.errors import InvalidInput, NotFound, StaleEdit
from attic.files import read_text
from attic.freshness.anchors.baselines import anchors_of, header_for, refuse_newer_anchors
from attic.freshness.anchors.recording import baseline_for_stash, pinned, with_alarm_kept
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.examining import examine_one
from attic.store import history
from attic.store.checks import refuse_conflicted
from attic.store.document import Document
from attic.store.header_values import Value
from attic.store.index_files import decision_parts
from attic.store.layout import ARCHIVE, DECISIONS, INDEX, ITEMS, LOCAL, Store
from attic.store.listing_writes import HEADINGS
from attic.store.note import Note
from attic.store.reading import find_key, get_note, unused_slug
from attic.store.transaction import Change, Transaction, writing
from attic.text.dates import today
from attic.text.plain import one_line


def file_note(store: Store, name: str, tags: Iterable[str] = ()) -> Written:
    """Keep it where it is, as an ordinary note."""
    return [(store.project, retag(store, [name], add=tags, remove=[INBOX]))]


def move_note(store: Store, name: str, project: Path) -> Written:
    target = open_place(store.settings, project)
    if target.project == store.project:
        return file_note(store, name)
    with writing(store, "move") as read:
        note, document, _ = read.open(name)
    refuse_conflicted(note)
    values: dict[str, Value | None] = {"tags": _own_tags(note)}
    with writing(target, "move", create=True) as write:
        if not _same_code(store, target):
            # What it cited means nothing there, and what it names may be found there.
            found = baseline_for_stash(target, None, (), note.body, base=None, auto=True)
            values |= {"files": None, "anchors": None, **found.header}
        slug = unused_slug(target, note.slug)
        new = write.stage(None, document.with_values(values), f"{ITEMS}/{slug}.md")
        write.log_decisions([new])
        arrived = write.commit(list_last=True)
    list_personal(target)
    return [(target.project, arrived), (store.project, take_out(store, note, "move"))]


def merge_note(store: Store, name: str, project: Path, into: str) -> Written:
    """Add it to the end of the note `into`, with its tags and, in one project, its citations."""
    target = Store(project, store.settings)
    if target.project != store.project:
        note = get_note(store, name)
        with writing(target, "merge") as write:
            _stage_merge(write, note, into, cites=_same_code(store, target))
            merged = write.commit(list_last=True)
        return [(target.project, merged), (store.project, take_out(store, note, "merge"))]
    with writing(store, "merge") as write:
        opened = write.open(name)
        if find_key(store, into) == opened.note.key:
            raise InvalidInput("A note cannot be merged into itself. Choose another.")
        _stage_merge(write, opened.note, into, cites=True)
        write.stage(opened, opened.document, moved_key(store, opened.note.key, ARCHIVE))
        return [(store.project, write.commit(list_last=True))]


def bring_back(store: Store, written: Written) -> Written:
    """Take back a move or merge into another project, and leave nothing of it there."""
    (project, (arrived,)), (_, (taken,)) = written
    target = Store(project, store.settings)
    returned = put_back(store, taken)
    if arrived.previous:
        return [(store.project, returned), (project, undo(target, arrived.event))]
    return [(store.project, returned), (project, take_out(target, arrived.note, "undo"))]


def _stage_merge(write: Transaction, note: Note, into: str, *, cites: bool) -> None:
    opened = write.open(into)
    old = opened.note
    for each in (note, old):
        refuse_conflicted(each)
    document, key = unarchived(write.store, opened)
    tags = tuple(dict.fromkeys([*old.tags, *_own_tags(note)]))
    document = document.with_values({"date": today(), "tags": tags})
    if cites and note.files:
        document = _with_citations(write.store, document, old, note)
    parts = [] if note.body.startswith(note.title.rstrip("…")) else [note.title]
    parts.append(note.body)
    if note.source_url and note.source_url not in note.body:
        parts.append(f"<{note.source_url}>")
    if note.flagged and not old.flagged:
        document = document.with_values({"freshness": "needs-review"})
    document = document.with_section(f"Update {today()}", "\n\n".join(parts))
    write.stage(opened, with_alarm_kept(write.store, old, document), key)


def _with_citations(store: Store, document: Document, old: Note, note: Note) -> Document:
    """Each keeps the baseline that it had, so that merging clears no alarm."""
    for each in (old, note):
        refuse_newer_anchors(each)
    with Workspace(store) as workspace:
        kept = anchors_of(workspace, old)
        theirs = anchors_of(workspace, note)
        # Of two anchors for one citation, the one that is in doubt decides.
        doubted = {str(a.citation) for a in theirs if not examine_one(workspace, a).intact}
        kept = [a for a in kept if str(a.citation) not in doubted]
        known = {str(anchor.citation) for anchor in kept}
        added = [each for each in theirs if str(each.citation) not in known]
        anchors = [pinned(workspace, each) for each in (*kept, *added)]
    return document.with_values(header_for(anchors, old.revision, old.verified_at))


def _own_tags(note: Note) -> tuple[str, ...]:
    return tuple(tag for tag in note.tags if tag != INBOX)


def _same_code(store: Store, other: Store) -> bool:
    ours, theirs = store.repository, other.repository
    return bool(ours and theirs and ours.common_dir.resolve() == theirs.common_dir.resolve())


class InboxActions(Group):
    file = Bound(file_note)
    move = Bound(move_note)
    merge = Bound(merge_note)
    bring_back = Bound(bring_back)


def take_out(store: Store, note: Note, action: str) -> list[Change]:
    """Even an archived copy would be committed, with a project that the note is not about."""
    with writing(store, action) as write:
        opened = write.open_key(note.key)
        if opened.note.version != note.version:
            raise StaleEdit(f"{note.slug} has changed meanwhile, so it is now in both projects.")
        # By way of the archive, so that the write is logged and a crash loses nothing.
        write.stage(opened, opened.document, key := moved_key(store, note.key, ARCHIVE))
        changes = write.commit()
        (store.root / key).unlink()
        if why := one_line(note.text("why")):
            write.rewrite(DECISIONS, lambda old: _without(old, (one_line(note.title), why)))
        with suppress(OSError):
            (store.root / ARCHIVE).rmdir()
        _drop_empty_listings(store)
    return changes


def put_back(store: Store, taken: Change) -> list[Change]:
    event = next((each for _, each in history.events(store) if each.id == taken.event), None)
    if not event or not (before := event.steps[0].before):
        raise NotFound(f"The history no longer has {taken.note.slug}. Move it back instead.")
    with writing(store, "undo", create=True) as write:
        slug = unused_slug(store, (taken.previous or taken.note).slug)
        note = write.stage_bytes(None, before.data, f"{ITEMS}/{slug}.md", event.steps[0].hook)
        write.log_decisions([note])
        return write.commit(undoes=event.id)


def _without(decisions: str, parts: tuple[str, str]) -> str:
    return "\n".join(line for line in decisions.split("\n") if decision_parts(line) != parts)


def _drop_empty_listings(store: Store) -> None:
    """The capture may be all that the store was made for."""
    if set(os.listdir(store.root)) - {*HEADINGS, ITEMS, LOCAL} or os.listdir(store.root / ITEMS):
        return
    if any(read_text(store.root / name).strip() not in ("", top) for name, top in HEADINGS.items()):
        return
    with Workspace(store) as workspace:
        past = workspace.past
        if past.head and past.entry(past.head, f"{workspace.notes}/{INDEX}"):
            return
    for name in HEADINGS:
        (store.root / name).unlink(missing_ok=True)
