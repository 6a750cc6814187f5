"""Finds text that git, without our merge driver, put under a verification that never saw it."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from attic.freshness.anchors.claims import VERIFIED_TEXT, claims, claims_hash, says_more
from attic.freshness.code.workspace import Workspace
from attic.git.history import Commit
from attic.store.note import Note
from attic.store.reading import parse_note

_MOST_LOGGED = 2000


class Sides(NamedTuple):
    verified: Note
    other: Note
    """A version with the anchors that the unseen text was written against."""


_logs: WeakKeyDictionary[Workspace, dict[str, list[Commit]]] = WeakKeyDictionary()


def unseen_text(workspace: Workspace, note: Note) -> Sides | None:
    """For a note whose text is not the one verified. None if it was simply edited afterwards."""
    mark, rebased = note.text(VERIFIED_TEXT), []
    for commit in [*_merge_under_way(workspace), *_log(workspace).get(note.key, ())]:
        here = _at(workspace, note, commit.id) if commit.id else note
        if not here or here.text(VERIFIED_TEXT) != mark:
            continue
        parents = list(filter(None, (_at(workspace, note, each) for each in commit.parents)))
        verified = [each for each in parents if each.text(VERIFIED_TEXT) == mark]
        other = next((each for each in parents if each not in verified), None)
        if verified and other:
            taken = set(claims(other)) & set(claims(here)) - set(claims(verified[0]))
            if taken:
                return Sides(verified[0], other)
        elif verified:
            if commit.time < commit.committed and says_more(here, *verified):
                rebased.append(commit.time)
        elif other:
            # This commit brought the verification, perhaps onto a text that had moved on.
            came_second = claims_hash(here) != mark and not says_more(here, other)
            came_first = any(written < commit.committed for written in rebased)
            return Sides(here, other) if came_second or came_first else None
    return None


def _at(workspace: Workspace, note: Note, commit: str) -> Note | None:
    source = workspace.past.at(commit, f"{workspace.notes}/{note.key}")
    with suppress(ValueError):
        return parse_note(note.key, source.data) if source and source.data else None
    return None


def _merge_under_way(workspace: Workspace) -> list[Commit]:
    repository = workspace.store.repository
    if not repository or not os.path.exists(repository.git_dir / "MERGE_HEAD"):
        return []
    return [Commit("", "", 0, "", 0, ("HEAD", "MERGE_HEAD"))]


def _log(workspace: Workspace) -> dict[str, list[Commit]]:
    """By key, newest first. A merge is listed where it made a text that no parent has."""
    if workspace not in _logs:
        log = _logs[workspace] = {}
        past, options = workspace.past, (f"-{_MOST_LOGGED}", "-c", "--topo-order", "HEAD")
        with past.asking():
            commits = past.history.log(*options, paths=[workspace.notes]) if past.head else ()
            for commit, changes in commits:
                for change in changes:
                    key = change.path.removeprefix(f"{workspace.notes}/")
                    log.setdefault(key, []).append(commit)
    return _logs[workspace]
