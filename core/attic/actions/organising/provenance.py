"""When text passes to another note, so do the commits against which it is checked."""

from __future__ import annotations

from attic.freshness.anchor import stored_anchors
from attic.freshness.code.workspace import Workspace
from attic.freshness.finding import EARLIER_REVISIONS
from attic.freshness.judging.judge import judge_in
from attic.store.header_values import Value
from attic.store.note import Note


def revisions_of(workspace: Workspace, note: Note) -> list[str]:
    """The commits that its text was true at, as far as anyone knows."""
    known = [*note.text(EARLIER_REVISIONS).split(), *(a.revision for a in stored_anchors(note))]
    if note.text("imported_from") or not note.revision:
        # Its lines are dated by the history of a file, which will not be the other note's.
        (verdict,) = judge_in(workspace, [note], archived_too=True)
        breaks = dict.fromkeys(each.commit.id for each in verdict.findings if each.commit)
        known += ((workspace.past.commit(f"{commit}^") or "")[:10] for commit in breaks)
    return [each for each in dict.fromkeys([*known, note.revision]) if each]


def as_earlier(revisions: list[str], own: str | None) -> dict[str, Value | None]:
    """For the header of a note whose revision is `own`."""
    return {EARLIER_REVISIONS: " ".join(r for r in dict.fromkeys(revisions) if r != own) or None}
