"""Which anchors hold for a note, whoever wrote its header last."""

from __future__ import annotations

from collections.abc import Sequence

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
from attic.freshness.anchors.claims import VERIFIED_TEXT, claims_hash
from attic.freshness.anchors.mentions import is_picture
from attic.freshness.citation import Citation
from attic.freshness.code.grounds import HEAD, OBJECTS
from attic.freshness.code.workspace import Workspace
from attic.store.header_values import Value
from attic.store.note import UPDATE, Note


def anchors_of(workspace: Workspace, note: Note) -> list[Anchor]:
    stored = read_anchors(note.text("anchors"))
    anchors = anchors_for(note.files, stored, note.revision)
    if note.text("imported"):  # release 2.0.0 cited the pictures that a source showed
        anchors = [each for each in anchors if not _only_illustrates(note, each.citation.path)]
    if stored.anchors and note.revision and verified_by_another_tool(note, stored):
        workspace.tree.grounds.needs |= OBJECTS
        return [taken_again_at(workspace, each, note.revision) or each for each in anchors]
    if note.text(VERIFIED_TEXT) and note.text(VERIFIED_TEXT) != claims_hash(note):
        return _before_verification(workspace, note, anchors)
    return anchors


def _only_illustrates(note: Note, path: str) -> bool:
    if not is_picture(path):
        return False
    from urllib.parse import unquote

    return path.rpartition("/")[2] in unquote(note.body)


def _before_verification(workspace: Workspace, note: Note, anchors: list[Anchor]) -> list[Anchor]:
    """A verification does not hold for text that a merge brought in beside it."""
    from attic.freshness.anchors.unseen import unseen_text

    past = workspace.past
    committed = past.at(past.head, f"{workspace.notes}/{note.key}")
    if not committed or digest(committed.data or b"") != note.version:
        workspace.tree.grounds.needs |= HEAD  # the commit that takes it in may be a merge
    if not (sides := unseen_text(workspace, note)):
        return anchors
    verified, other = map(stored_anchors, sides)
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
    from attic.freshness.anchors.locating import follow, take_anchor

    path = anchor.citation.path
    if anchor.citation.whole:
        return Anchor(Citation(path), revision) if workspace.past.entry(revision, path) else None
    if not (source := workspace.past.at(revision, path)):
        return None
    found = follow(anchor, workspace.baseline(anchor), source)
    return take_anchor(source, found.place(source), revision) if found.spans else None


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
