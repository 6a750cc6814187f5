"""Which anchors hold for a note, whoever wrote its header last."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakKeyDictionary

from attic.errors import InvalidInput
from attic.files import digest
from attic.freshness.anchor import (
    Anchor,
    Anchors,
    anchors_for,
    read_anchors,
    stored_anchors,
    write_anchors,
)
from attic.freshness.anchors.mentions import is_named, is_picture
from attic.freshness.citation import Citation
from attic.freshness.code.grounds import HEAD, OBJECTS
from attic.freshness.code.workspace import Workspace
from attic.git.history import Commit
from attic.store.header_values import Value
from attic.store.note import UPDATE, Note
from attic.store.reading import parse_note

VERIFIED_TEXT = "verified_text"
"""The header key for a hash of the text that a verification found true of changed code."""
_REMARK = re.compile(r"(?m)^## (?:Verified|Flagged) \d{4}-\d\d-\d\d\n\n.*$")
_MOST_LOGGED = 2000


def anchors_of(workspace: Workspace, note: Note) -> list[Anchor]:
    stored = read_anchors(note.text("anchors"))
    anchors = respelled(workspace, anchors_for(note.files, stored, note.revision))
    anchors = list(dict.fromkeys(anchors))
    if note.text("imported"):  # release 2.0.0 cited the pictures that a source showed
        anchors = [each for each in anchors if not _only_illustrates(note, each.citation.path)]
        anchors = [_as_imported(note, each) for each in anchors]
    if stored.anchors and note.revision and verified_by_another_tool(note, stored):
        workspace.tree.grounds.needs |= OBJECTS
        return [taken_again_at(workspace, each, note.revision) or each for each in anchors]
    if note.text(VERIFIED_TEXT) and note.text(VERIFIED_TEXT) != claims_hash(note):
        return _before_verification(workspace, note, anchors)
    return anchors


def respelled(workspace: Workspace, anchors: Sequence[Anchor]) -> list[Anchor]:
    """Each with git's spelling of its path, which the next write of its note then stores."""
    found = []
    for anchor in anchors:
        cited = anchor.citation
        if (path := workspace.spelling.of_stored(cited.path, anchor.revision)) != cited.path:
            workspace.tree.peek(cited.path)  # a file may yet be given that very name
            anchor = anchor._replace(citation=cited._replace(path=path))
        found.append(anchor)
    return found


def _as_imported(note: Note, anchor: Anchor) -> Anchor:
    """Release 2.0.0 kept no mark of what the text had cited, nor any `meaning`."""
    from_text = not anchor.meaning and is_named(anchor.citation, note.body)
    return anchor._replace(automatic=True) if from_text else anchor


def _only_illustrates(note: Note, path: str) -> bool:
    if not is_picture(path):
        return False
    from urllib.parse import unquote

    return path.rpartition("/")[2] in unquote(note.body)


def _before_verification(workspace: Workspace, note: Note, anchors: list[Anchor]) -> list[Anchor]:
    """A verification does not hold for text that a merge brought in beside it."""
    past = workspace.past
    committed = past.at(past.head, f"{workspace.notes}/{note.key}")
    if not committed or digest(committed.data or b"") != note.version:
        workspace.tree.grounds.needs |= HEAD  # the commit that takes it in may be a merge
    if not (sides := _unseen_text(workspace, note)):
        return anchors
    verified, other = (respelled(workspace, stored_anchors(side)) for side in sides)
    kept = [each for each in anchors if each in other or each not in verified]
    if kept == anchors:
        return anchors
    return list(dict.fromkeys([*kept, *(each for each in other if each not in verified)]))


def verified_by_another_tool(note: Note, stored: Anchors) -> bool:
    """Attic 1.6 moves `revision` on any append, but `verified_at` only when someone verified."""
    if not note.revision or not note.verified_at:
        return False
    if note.revision == stored.revision or note.verified_at == stored.verified_at:
        return False
    # After a later append the revision is that of the append, at which nobody looked.
    last_update = max(UPDATE.findall(note.body), default="")
    remarked = note.body.rfind(f"## Verified {note.verified_at}") > note.body.rfind("## Update ")
    return last_update < note.verified_at or remarked


def taken_again_at(workspace: Workspace, anchor: Anchor, revision: str) -> Anchor | None:
    """The anchor that the same citation has at a commit; None if it is not to be found there."""
    from attic.freshness.anchors.following import follow
    from attic.freshness.anchors.locating import take_anchor

    path = anchor.citation.path
    if anchor.citation.whole:
        whole = Anchor(Citation(path), revision, automatic=anchor.automatic)
        return whole if workspace.past.entry(revision, path) else None
    if not (source := workspace.past.at(revision, path)):
        return None
    found = follow(anchor, workspace.baseline(anchor), source)
    taken = take_anchor(source, found.place(source), revision) if found.spans else None
    return taken and taken._replace(automatic=anchor.automatic)


def header_for(
    anchors: Sequence[Anchor], revision: str | None, verified_at: str | None
) -> dict[str, Value | None]:
    """`files` and `anchors`, for a note that will have that revision and date."""
    # Even a path with only a revision gets its entry, since an append by 1.6 moves the note's.
    return {
        "files": tuple(dict.fromkeys(each.citation.path for each in anchors)) or None,
        "anchors": write_anchors(dict.fromkeys(anchors), revision or "", verified_at or ""),
    }


def refuse_newer_anchors(note: Note) -> None:
    if read_anchors(note.text("anchors")).newer:
        raise InvalidInput(
            f"The anchors of {note.slug} were written by a later version of Attic. "
            "Upgrade to change them."
        )


def claims(note: Note) -> list[str]:
    """Its title and lines, apart from the remarks of those who checked it."""
    lines = (note.text("title"), *_REMARK.sub("", note.body).split("\n"))
    return [" ".join(line.split()) for line in lines if line.strip()]


def claims_hash(note: Note) -> str:
    return digest(" ".join(claims(note)).encode())[:12]


def says_more(note: Note, *others: Note) -> bool:
    """Whether it has a line that none of the others has."""
    return bool(set(claims(note)).difference(*map(claims, others)))


_logs: WeakKeyDictionary[Workspace, dict[str, list[Commit]]] = WeakKeyDictionary()


def _unseen_text(workspace: Workspace, note: Note) -> tuple[Note, Note] | None:
    """Finds text that git, without our merge driver, put under a verification that never saw it.

    Gives the version that was verified, and one with the anchors that the unseen text was written
    against. None if the note was simply edited afterwards.
    """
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
                return verified[0], other
        elif verified:
            if commit.time < commit.committed and says_more(here, *verified):
                rebased.append(commit.time)
        elif other:
            # This commit brought the verification, perhaps onto a text that had moved on.
            came_second = claims_hash(here) != mark and not says_more(here, other)
            came_first = any(written < commit.committed for written in rebased)
            return (here, other) if came_second or came_first else None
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
