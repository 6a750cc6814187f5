"""Checks notes and project documents, and leaves out the findings that someone has settled."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from attic.freshness.anchor import stored_anchors
from attic.freshness.code.grounds import Grounds
from attic.freshness.code.workspace import Workspace
from attic.freshness.finding import EARLIER_REVISIONS, SETTLED, Checked
from attic.freshness.findings.checking import check
from attic.freshness.findings.dating import Text
from attic.freshness.findings.records import proposes
from attic.progress import Progress
from attic.stamps import file_stamp
from attic.store.note import Note


def check_notes(
    workspace: Workspace, notes: Sequence[Note], progress: Progress | None = None
) -> list[tuple[Checked, Grounds]]:
    results = check(workspace, [_text_of(workspace, note) for note in notes], progress)
    return [(_less_settled(n, found), on) for n, (found, on) in zip(notes, results, strict=True)]


def _less_settled(note: Note, checked: Checked) -> Checked:
    if not (marks := note.text(SETTLED).split()):
        return checked
    return checked._replace(
        findings=tuple(each for each in checked.findings if each.mark not in marks),
        settled=tuple(each.mark for each in checked.findings if each.mark in marks),
    )


def _text_of(workspace: Workspace, note: Note) -> Text:
    store = workspace.store
    path = store.code_path_of(note.key)
    if note.is_document:
        stamp = file_stamp(store.path_of(note.key))
        return Text(
            path,
            re.sub(".", " ", note.head) + note.body,
            written=stamp and stamp[1] / 1e9,
            proposes=proposes(note),
        )
    anchors = stored_anchors(note)
    known = [*note.text(EARLIER_REVISIONS).split(), *(a.revision for a in anchors), note.revision]
    revisions = (each for each in known if each and re.fullmatch(r"[0-9a-f]{4,64}", each))
    return Text(
        path,
        _only_the_title(note.head) + note.body,
        tuple(dict.fromkeys(revisions)),
        _end_of(note.date),
        note.files,
        note.text("imported_from"),
        proposes(note),
    )


def _only_the_title(head: str) -> str:
    """On the line that it has in the file."""
    return "\n".join(each if each.startswith("title:") else "" for each in head.split("\n"))


def _end_of(day: str) -> float | None:
    with suppress(ValueError, OverflowError, OSError):
        return (datetime.fromisoformat(day) + timedelta(days=1)).timestamp()
    return None
