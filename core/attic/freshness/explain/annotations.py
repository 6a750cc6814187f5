"""Where in the code to tell a reviewer that a note no longer matches it."""

from __future__ import annotations

from attic.freshness.code.workspace import Workspace
from attic.freshness.explain.showing import show_in
from attic.freshness.finding import Annotation
from attic.freshness.judging.branch import anchor_at
from attic.freshness.judging.examining import examine_one
from attic.freshness.review import Item, Review
from attic.freshness.verdict import CHANGED, MISSING, Evidence
from attic.store import credentials
from attic.store.layout import Store
from attic.text.plain import kind_label


def annotate(store: Store, review: Review) -> list[Annotation]:
    """One for each finding and changed citation of each note that needs attention."""
    found: list[Annotation] = []
    with Workspace(store) as workspace:
        for item in review.items:
            note, verdict = item
            hit = [each for each in verdict.evidence if each.state in (CHANGED, MISSING)]
            own_file = store.code_path_of(note.key)
            found += (each.annotation(own_file) for each in verdict.findings)
            for evidence in hit:
                place = _changed_line(workspace, evidence, review.base) or (own_file, 1)
                found.append(_annotation(item, *place, evidence.summary))
            if verdict.needs_attention and not hit and not verdict.findings:
                found.append(_annotation(item, own_file, 1, verdict.reason))
    return found


def _changed_line(
    workspace: Workspace, evidence: Evidence, base: str | None
) -> tuple[str, int] | None:
    """With a `base`, a line that the branch changed, so that it shows in the pull request."""
    since = anchor_at(workspace, evidence.anchor, evidence.paths, base) if base else None
    if since and (on_branch := examine_one(workspace, since)).stale:
        evidence = on_branch
    for diff in show_in(workspace, evidence).diffs:
        if line := diff.first_changed_line:
            return diff.path, line
    place = evidence.place or evidence.citation
    source = workspace.tree.peek(place.path)
    return (place.path, max(1, min(place.start, len(source.lines)))) if source else None


def _annotation(item: Item, path: str, line: int, reason: str) -> Annotation:
    note = item.note
    claim = f"{kind_label(note.kind, note.type).capitalize()}: {note.title}"
    # The body of a failed approach begins with what was tried, which would read as advice.
    if note.hook != note.title and note.type != "failed-approach":
        claim += f"\n{note.hook}"
    action = f"If it still holds, run `attic verify {note.slug}`; if not, correct {note.file}."
    # The log of a workflow may be read by more people than the repository.
    message = credentials.redact(f"{claim}\n\n{reason} {action}")
    return Annotation(path, line, f"Check the note {note.slug}", message)
