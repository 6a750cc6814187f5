"""A verdict for each note. The first rule that applies decides."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from attic.freshness import verdict as v
from attic.freshness.anchor import Anchor
from attic.freshness.anchors.baselines import anchors_of
from attic.freshness.code.grounds import HEAD, OBJECTS, UNTRACEABLE, Grounds
from attic.freshness.code.source import short_hash
from attic.freshness.code.workspace import Workspace
from attic.freshness.finding import Checked, Finding
from attic.freshness.findings.notes import check_notes
from attic.freshness.findings.records import is_record
from attic.freshness.judging.automatic import quieted, text_about
from attic.freshness.judging.examining import EvidenceCache, Question, examine
from attic.freshness.verdict import Evidence, Verdict
from attic.progress import Progress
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
"""For each state of a citation, worst first."""
_MOST_IN_A_REASON = 3


class Examined(NamedTuple):
    """A note, and how its citations stand."""

    note: Note
    evidence: tuple[Evidence, ...]
    grounds: Grounds
    is_record: bool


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
    progress: Progress | None = None,
) -> list[tuple[Verdict, Grounds]]:
    """Each verdict with what it depends on, by which the catalog knows when to judge again."""
    examined = examine_notes(workspace, notes, cache, archived_too=archived_too)
    live = [each.note for each in examined if not each.is_record and not each.note.conflicted]
    live = [note for note in live if archived_too or not note.archived]
    lines = dict(zip(map(id, live), check_notes(workspace, live, progress), strict=True))
    judged = []
    for each in examined:
        note, grounds = each.note, each.grounds
        checked, more = lines.get(id(note)) or (Checked(), Grounds())
        grounds.add(more)
        verdict = _verdict(workspace, each, checked)
        if verdict.cause == v.UNCITED and note.revision:
            grounds.needs |= {v.CURRENT: HEAD, v.UNKNOWN: OBJECTS}.get(verdict.status, 0)
        grounds.needs |= UNTRACEABLE if workspace.git_failed else 0
        judged.append((verdict, grounds))
    return judged


def examine_notes(
    workspace: Workspace,
    notes: Sequence[Note],
    cache: EvidenceCache | None = None,
    *,
    archived_too: bool = False,
) -> list[Examined]:
    live = [note for note in notes if not note.archived]
    if len(live) > 1:
        cited = ((note.revision or "", path) for note in live for path in note.files)
        absent = [each for each in cited if not workspace.spelling.is_on_disk(each[1])]
        workspace.past.prefetch({note.revision or "" for note in live}, absent)
    asked = []
    for note in notes:
        with workspace.tree.noting(Grounds()) as grounds:
            questions = _questions(workspace, note) if archived_too or _is_in_force(note) else []
            asked.append((note, questions, grounds))
    answers = examine(workspace, (each for _, questions, _ in asked for each in questions), cache)
    examined = []
    for note, questions, grounds in asked:
        for question in questions:
            grounds.add(answers[question][1])
        record = (archived_too or not note.archived) and is_record(note)
        evidence = _best_of_each([answers[question][0] for question in questions])
        examined.append(Examined(note, quieted(note, evidence, is_record=record), grounds, record))
    return examined


def _is_in_force(note: Note) -> bool:
    return not (note.archived or note.superseded)


def _questions(workspace: Workspace, note: Note) -> list[Question]:
    anchors = anchors_of(workspace, note)
    return [
        Question(anchor, text_about(note, anchor), len(anchors) == 1)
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


def _verdict(workspace: Workspace, examined: Examined, checked: Checked) -> Verdict:
    note, evidence = examined.note, examined.evidence
    head = None if note.archived else workspace.past.head or None
    marks = (*(each.seen for each in evidence), *(each.mark for each in checked.findings))
    seen = short_hash(" ".join(marks).encode())
    ruling = _ruling(workspace, examined, checked)
    return Verdict(*ruling, note.files, note.revision, head, evidence, note.version, seen, checked)


def _ruling(workspace: Workspace, examined: Examined, checked: Checked) -> tuple[str, str, str]:
    """The status, the cause and the reason."""
    note, evidence = examined.note, examined.evidence
    if note.superseded and not note.conflicted:
        return v.ARCHIVED, v.SUPERSEDED, f"{note.fate}."
    if note.archived:
        return v.ARCHIVED, v.ARCHIVED, f"{note.fate or 'The note is archived'}."
    if note.conflicted:
        return v.NEEDS_REVIEW, v.FLAGGED, "The note holds the markers of a merge conflict."
    if note.flagged:
        return v.NEEDS_REVIEW, v.FLAGGED, "Someone flagged it as no longer true."
    # One that merely reads like a record is still held to the citations that someone chose.
    has_chosen = any(not each.anchor.automatic for each in evidence)
    if examined.is_record and (not has_chosen or note.value("record") == "true"):
        return v.CURRENT, v.RECORD, "It is a record of the past, and claims nothing about today."
    if checked.findings:
        return ruling_on_lines(checked.findings)
    if note.is_document:
        return _ruling_on_a_document(checked)
    if note.type == "workaround":
        return v.NEEDS_REVIEW, v.WORKAROUND, "It is a workaround, which is meant to end."
    if not evidence:
        return _uncited_status(workspace, note), v.UNCITED, "It cites no code to check it against."
    return ruling_of(evidence)


def _ruling_on_a_document(checked: Checked) -> tuple[str, str, str]:
    if checked.undecided:
        what = counted(len(checked.undecided), "mention")
        return v.UNKNOWN, v.UNDECIDED, f"Without the project's history, {what} cannot be checked."
    if not checked.borne_out:
        return v.CURRENT, v.UNCITED, "It gives no path, name, value or command of this project."
    return v.CURRENT, v.UNCHANGED, "No line is outdated."


def ruling_on_lines(findings: Sequence[Finding]) -> tuple[str, str, str]:
    messages = list(dict.fromkeys(each.message for each in findings))
    reason = " ".join(messages[:_MOST_IN_A_REASON])
    if (more := len(messages) - _MOST_IN_A_REASON) > 0:
        reason += f" It has {counted(more, 'more finding')}."
    return v.NEEDS_REVIEW, v.OUTDATED, reason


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
