"""Takes a capture out of the inbox: files it, moves it, or merges it into another note."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from attic.actions.capture.places import INBOX, open_place
from attic.actions.edit import retag
from attic.actions.group import Bound, Group
from attic.actions.organising.merge import merge
from attic.actions.organising.move import merge_across, move
from attic.actions.two_projects import Written
from attic.store.layout import Store


def file_note(store: Store, name: str, tags: Iterable[str] = ()) -> Written:
    """Keep it where it is, as an ordinary note."""
    return [(store.project, retag(store, [name], add=tags, remove=[INBOX]))]


def move_note(store: Store, name: str, project: Path) -> Written:
    is_there = open_place(store.settings, project).project == store.project
    return file_note(store, name) if is_there else move(store, [name], project)


def merge_note(store: Store, name: str, project: Path, into: str) -> Written:
    """Add it to the end of the note `into`, with its tags and, in one project, its citations."""
    if (target := Store(project, store.settings)).project != store.project:
        return merge_across(store, name, target, into)
    return [(store.project, merge(store, name, into))]


class InboxActions(Group):
    file = Bound(file_note)
    move = Bound(move_note)
    merge = Bound(merge_note)
