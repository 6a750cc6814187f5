"""Records of the past, such as logs, finished plans and replaced decisions. None goes stale.

Taking a living document for a record hides all of its findings, so one word in a path is not
enough: `progress.md` and `src/audit/README.md` are about today.
"""

from __future__ import annotations

import re
from posixpath import basename, splitext

from attic.store.documents import is_instructions
from attic.store.note import Note
from attic.text.decisions import DECISION_FOLDERS, status_in

_OPENING = 2000
_FINISHED = ("done", "complete", "completed", "finished", "closed")
_DATE = r"(?<!\d)20\d\d[_-]?[01]\d[_-]?[0-3]\d(?!\d)"
_LOG = (
    r"(?:change|work|dev|session|decision|progress)[ _-]?logs?|release[ _-]notes"
    r"|post[ _-]?mortems?|retrospectives?|(?<!task.)(?<!is.)completed"
)
_PHASE = r"phase[ _-]?\d+\w?"
_PLAN = r"plan|plans(?=/)|refactoring"
_REPORT = (
    r"analysis|investigation|audit|bug[ _-]?fix(?:es)?|hand(?:off|over)s?|progress|complete"
    r"|sessions?|logs?|journal|diary|implementation"
)
_NAME_OF_A_LOG = re.compile(rf"(?i)(?:(?:^|[ _.-])(?:{_LOG})|^{_DATE})[\d _.-]*$")
_NAME_OF_A_PLAN = re.compile(rf"(?i)(?<![^/ _.-])(?:{_PLAN}|{_PHASE})(?![^/ _.-])")
_WORD_FOR_A_RECORD = re.compile(rf"(?i)(?<![^/ _.-])(?:{_LOG}|{_PLAN}|{_REPORT})(?![^/ _.-])")
_POINT_IN_TIME = re.compile(rf"(?i){_DATE}|{_PHASE}")
_TELLS_OF_AN_EVENT = re.compile(
    r"(?im)^#+ \W*(?:root cause|(?:the )?problem|issue summary|symptoms?|timeline|what was done"
    r"|what happened|changes made|summary of changes)\b"
    rf"|^(?:# .*|\W*date\W+){_DATE}"
)


def proposes(note: Note) -> bool:
    """Whether it sets out a change, and so must name what that does away with."""
    path = _path_of(note)
    is_plan = note.kind == "plan" or (_NAME_OF_A_PLAN.search(path) and not is_instructions(path))
    return bool(is_plan) or _is_in(path, (*DECISION_FOLDERS, "rfcs", "specs"))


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
    if note.is_document and is_instructions(path):
        return False  # an agent loads it and follows it, whatever it says of itself
    opening = f"{note.head if note.is_document else ''}{note.body[:_OPENING]}"
    status = status_in(opening)
    return status.retired or status.word in _FINISHED or _looks_like_a_record(path, opening)


def _looks_like_a_record(path: str, opening: str) -> bool:
    """The name of a log is enough. Otherwise it takes two of these three signs."""
    if is_instructions(path) or _is_in(path, DECISION_FOLDERS):
        return False  # a decision holds until its status says otherwise
    if _NAME_OF_A_LOG.search(splitext(basename(path))[0]):
        return True
    signs = (
        _WORD_FOR_A_RECORD.search(path),
        _POINT_IN_TIME.search(path),
        _TELLS_OF_AN_EVENT.search(opening),
    )
    return sum(map(bool, signs)) >= 2


def _path_of(note: Note) -> str:
    """Of the document that it is, or was imported from."""
    return note.slug if note.is_document else note.text("imported_from")


def _is_in(path: str, folders: tuple[str, ...]) -> bool:
    return not set(path.lower().split("/")[:-1]).isdisjoint(folders)
