"""Which anchors hold for a note, whoever wrote its header last."""

from __future__ import annotations

from collections.abc import Sequence

from attic.errors import InvalidInput
from attic.freshness.anchor import Anchor, Anchors, anchors_for, read_anchors, write_anchors
from attic.freshness.citation import Citation
from attic.freshness.workspace import Workspace
from attic.store.header_values import Value
from attic.store.note import Note


def anchors_of(workspace: Workspace, note: Note) -> list[Anchor]:
    stored = read_anchors(note.text("anchors"))
    anchors = anchors_for(note.files, stored, note.revision)
    if stored.anchors and note.revision and verified_by_another_tool(note, stored):
        return [taken_again_at(workspace, each, note.revision) or each for each in anchors]
    return anchors


def verified_by_another_tool(note: Note, stored: Anchors) -> bool:
    """Attic 1.6 moves `revision` on any append, but `verified_at` only when someone verified."""
    if not note.revision or not note.verified_at:
        return False
    return note.revision != stored.revision and note.verified_at != stored.verified_at


def taken_again_at(workspace: Workspace, anchor: Anchor, revision: str) -> Anchor | None:
    """The anchor that the same citation has at a commit; None if it is not to be found there."""
    from attic.freshness.locating import follow, take_anchor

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
    # A path that has only the note's own revision for a baseline needs no anchor.
    needed = [each for each in anchors if each != Anchor(each.citation, revision or "")]
    return {
        "files": tuple(dict.fromkeys(each.citation.path for each in anchors)) or None,
        "anchors": write_anchors(dict.fromkeys(needed), revision or "", verified_at or ""),
    }


def refuse_newer_anchors(note: Note) -> None:
    if read_anchors(note.text("anchors")).newer:
        raise InvalidInput(
            f"The anchors of {note.slug} were written by a later version of Attic. "
            "Upgrade to change them."
        )
