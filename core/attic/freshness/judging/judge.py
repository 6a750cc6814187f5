"""A verdict for each note. The first rule that applies decides."""

from __future__ import annotations

from collections.abc import Sequence

from attic.freshness import verdict as v
from attic.freshness.anchor import Anchor
from attic.freshness.anchors.baselines import anchors_of
from attic.freshness.anchors.mentions import text_of
from attic.freshness.code.grounds import HEAD, OBJECTS, UNTRACEABLE, Grounds
from attic.freshness.code.source import short_hash
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.examining import EvidenceCache, Question, examine
from attic.freshness.verdict import Evidence, Verdict
from attic.store.layout import Store
from attic.store.note import Note
from attic.text.plain import counted

_STATUS = {
    v.MISSING: v.NEEDS_REVIEW,
    v.CHANGED: v.POSSIBLY_STALE,
    v.NO_BASELINE: v.UNKNOWN,
    v.CHANGED_ELSEWHERE: v.POSSIBLY_STALE,
    v.MOVED: v.CURRENT,
    v.UNCHANGED: v.CURRENT,
}
_MOST_IN_A_REASON = 3


def judge(store: Store, notes: Sequence[Note]) -> list[Verdict]:
    """From scratch. The catalog keeps verdicts, and is the way to ask about many notes."""
    with Workspace(store) as workspace:
        return judge_in(workspace, notes)


def judge_in(
    workspace: Workspace, notes: Sequence[Note], *, archived_too: bool = False
) -> list[Verdict]:
    return [verdict for verdict, _ in judge_on_grounds(workspace, notes, archived_too=archived_too)]


def judge_on_grounds(
    workspace: Workspace,
    notes: Sequence[Note],
    cache: EvidenceCache | None = None,
    *,
    archived_too: bool = False,
) -> list[tuple[Verdict, Grounds]]:
    live = [note for note in notes if not note.archived]
    if len(live) > 1:
        workspace.past.prefetch({note.revision or "" for note in live})
    asked = []
    for note in notes:
        with workspace.tree.noting(Grounds()) as grounds:
            questions = _questions(workspace, note) if archived_too or not note.archived else []
            asked.append((note, questions, grounds))
    answers = examine(workspace, (each for _, questions, _ in asked for each in questions), cache)
    judged = []
    for note, questions, grounds in asked:
        for question in questions:
            grounds.add(answers[question][1])
        verdict = _verdict(workspace, note, _best_of_each([answers[each][0] for each in questions]))
        if verdict.cause == v.UNCITED and note.revision:
            grounds.needs |= {v.CURRENT: HEAD, v.UNKNOWN: OBJECTS}.get(verdict.status, 0)
        grounds.needs |= UNTRACEABLE if workspace.git_failed else 0
        judged.append((verdict, grounds))
    return judged


def _questions(workspace: Workspace, note: Note) -> list[Question]:
    anchors = anchors_of(workspace, note)
    return [
        Question(anchor, text_of(note), len(anchors) == 1)
        if anchor.citation.whole
        else Question(anchor)
        for anchor in anchors
    ]


def _best_of_each(evidence: list[Evidence]) -> tuple[Evidence, ...]:
    """After a merge a file or symbol can have an anchor from each side. Someone checked both."""
    if len(evidence) < 2:
        return tuple(evidence)
    best: dict[str | Anchor, Evidence] = {}
    for each in evidence:
        is_span = each.citation.start and not each.citation.symbol
        key = each.anchor if is_span or each.state == v.NO_BASELINE else str(each.citation)
        if key not in best or v.URGENCY[each.state] > v.URGENCY[best[key].state]:
            best[key] = each
    return tuple(best.values())


def _verdict(workspace: Workspace, note: Note, evidence: tuple[Evidence, ...]) -> Verdict:
    head = None if note.archived else workspace.past.head or None
    seen = short_hash(" ".join(each.seen for each in evidence).encode())
    ruling = _ruling(workspace, note, evidence)
    return Verdict(*ruling, note.files, note.revision, head, evidence, note.version, seen)


def _ruling(
    workspace: Workspace, note: Note, evidence: tuple[Evidence, ...]
) -> tuple[str, str, str]:
    if note.archived:
        return v.ARCHIVED, v.ARCHIVED, "The note is archived."
    if note.conflicted:
        return v.NEEDS_REVIEW, v.FLAGGED, "The note holds the markers of a merge conflict."
    if note.flagged:
        return v.NEEDS_REVIEW, v.FLAGGED, "Someone flagged it as no longer true."
    if note.type == "workaround":
        return v.NEEDS_REVIEW, v.WORKAROUND, "It is a workaround, which is meant to end."
    if not evidence:
        return _uncited_status(workspace, note), v.UNCITED, "It cites no code to check it against."
    return ruling_of(evidence)


def ruling_of(evidence: Sequence[Evidence]) -> tuple[str, str, str]:
    """The status, cause and reason that the worst of the evidence gives."""
    cause = next(state for state in _STATUS if any(each.state == state for each in evidence))
    summaries = [each.summary for each in evidence if each.state == cause]
    reason = " ".join(summaries[:_MOST_IN_A_REASON])
    if (more := len(summaries) - _MOST_IN_A_REASON) > 0:
        reason += f" The same goes for {counted(more, 'more citation')}."
    return _STATUS[cause], cause, reason


def _uncited_status(workspace: Workspace, note: Note) -> str:
    past = workspace.past
    if note.revision and note.revision == past.head:
        return v.CURRENT
    if not note.revision or not past.head or not (commit := past.commit(note.revision)):
        return v.UNKNOWN
    return v.CURRENT if commit.startswith(past.head) else v.POSSIBLY_STALE
