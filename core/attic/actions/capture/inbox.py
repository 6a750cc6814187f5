"""Clearing the inbox. A merged note goes to the archive, unless it has left for another project."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from attic.actions.archive import moved_key, unarchived
from attic.actions.capture.api import Written, list_personal
from attic.actions.capture.places import INBOX, open_place
from attic.actions.capture.removing import put_back, take_out
from attic.actions.edit import retag
from attic.actions.group import Bound, Group
from attic.actions.undo import undo
from attic.errors import InvalidInput
from attic.freshness.anchors.baselines import anchors_of, header_for, refuse_newer_anchors
from attic.freshness.anchors.recording import baseline_for_stash, pinned
from attic.freshness.anchors.rewording import with_alarm_kept
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.examining import examine_one
from attic.store.checks import refuse_conflicted
from attic.store.document import Document
from attic.store.header_values import Value
from attic.store.index_files import read_decisions, unlogged_decisions
from attic.store.layout import ARCHIVE, ITEMS, Store
from attic.store.note import Note
from attic.store.reading import find_key, get_note
from attic.store.transaction import Transaction, writing
from attic.text.dates import today
from attic.text.naming import free_slug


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
        slug = free_slug(note.slug, lambda slug: find_key(target, slug))
        new = write.stage(None, document.with_values(values), f"{ITEMS}/{slug}.md")
        write.decision = next(iter(unlogged_decisions(read_decisions(target), [new])), None)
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
