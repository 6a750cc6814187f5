"""Records of the past, such as logs, finished plans and replaced decisions. None goes stale."""

from __future__ import annotations

import re

from attic.store.note import Note
from attic.text.decisions import DECISION_FOLDERS, status_in

_OVER = ("done", "complete", "completed", "finished", "closed")
_NAMED_SO = re.compile(
    r"(?i)(?:^|[/ _.-])(?:(?:change|work|dev|session|decision|progress)[ _-]?logs?|journal|diary"
    r"|release[ _-]notes|post[ _-]?mortems?|retrospectives?|(?<!task.)(?<!is.)completed"
    r"|hand(?:off|over)s?"
    r"|phase[ _-]?\d+\w?|refactoring|plans?|progress|sessions?[ _-]\w*\d|bug[ _-]?fix(?:es)?"
    r"|analysis|investigation|audit|20\d\d[_-]?[01]\d[_-]?[0-3]\d)(?=$|[/ _.-])"
)


def proposes(note: Note) -> bool:
    """Whether it sets out a change, and so must name what that does away with."""
    folders = _path_of(note).lower().split("/")[:-1]
    return note.kind == "plan" or not set(folders).isdisjoint((*DECISION_FOLDERS, "rfcs", "specs"))


def _path_of(note: Note) -> str:
    """Of the document that it is, or was imported from."""
    return note.slug if note.is_document else note.text("imported_from")


def is_record(note: Note) -> bool:
    """A person's word decides, either way."""
    if note.superseded:
        return True
    if marked := note.value("record"):
        return marked == "true"
    if note.kind == "output":
        return True
    if not (path := _path_of(note)) and note.kind not in ("plan", "decision"):
        return False
    if _NAMED_SO.search(path):
        return True
    status = status_in(f"{note.head if note.is_document else ''}{note.body[:2000]}")
    return status.retired or status.word in _OVER
