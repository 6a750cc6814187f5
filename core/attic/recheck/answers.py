"""The agent's typed answer, and the mechanical check that can overrule it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from attic.freshness.anchors.mentions import mentions_in
from attic.freshness.verdict import MISSING
from attic.recheck.asking import BadAnswer, typed_object
from attic.recheck.case import MOST_CHARACTERS, RecheckCase
from attic.store import credentials
from attic.store.document import trim_body
from attic.text.plain import one_line, printable

HOLDS, EDIT, OBSOLETE, UNSURE = ANSWERS = ("holds", "edit", "obsolete", "unsure")
_TEXTS = ("reasons", "quote", "title", "body")
SCHEMA = typed_object(
    {
        "answer": {"type": "string", "enum": list(ANSWERS)},
        "reasons": {"type": "string", "description": "Two or three sentences."},
        "quote": {"type": "string", "description": "For holds and edit; otherwise empty."},
        "title": {"type": "string", "description": "For edit, if it changes; otherwise empty."},
        "body": {"type": "string", "description": "For edit; otherwise empty."},
    }
)


@dataclass(frozen=True, slots=True)
class Answer:
    answer: str
    reasons: str
    title: str = ""
    body: str = ""
    overruled: str = ""
    """What the agent said, where the mechanical check turned that into unsure."""


def read_answer(case: RecheckCase, given: object) -> Answer:
    """Raises BadAnswer with what to mend."""
    if not isinstance(given, dict) or given.get("answer") not in ANSWERS:
        raise BadAnswer(f"It must be a JSON object whose `answer` is one of {', '.join(ANSWERS)}.")
    texts = [given.get(name) or "" for name in _TEXTS]
    if not all(isinstance(text, str) and len(text) <= MOST_CHARACTERS for text in texts):
        raise BadAnswer(f"{', '.join(_TEXTS)} must be strings of a sensible length.")
    reasons, quote, title, body = map(printable, texts)
    if not reasons.strip():
        raise BadAnswer("`reasons` is empty.")
    if credentials.find("\n".join([reasons, title, body])):
        raise BadAnswer("It holds something that looks like a credential.")
    if given["answer"] in (HOLDS, EDIT) and not _is_quoted_from(case.code, quote):
        raise BadAnswer("`quote` must be one line copied from the code that was shown.")
    if given["answer"] != EDIT:
        return Answer(given["answer"], one_line(reasons)[:1500])
    title, body = one_line(title) or case.note.title, trim_body(body)
    if not body or (title, body) == (case.note.title, case.note.body):
        raise BadAnswer("An edit needs the whole corrected `body`, and must change something.")
    return Answer(EDIT, one_line(reasons)[:1500], title, body)


def _is_quoted_from(code: str, quote: str) -> bool:
    line = one_line(quote).lstrip("+- ")
    return len(line) >= 3 and line in one_line(code)


def checked(case: RecheckCase, answer: Answer) -> Answer:
    if objection := _objection(case, answer):
        reasons = f"{objection} The agent said {answer.answer}: {answer.reasons}"
        return replace(answer, answer=UNSURE, reasons=reasons, overruled=answer.answer)
    return answer


def _objection(case: RecheckCase, answer: Answer) -> str | None:
    if answer.answer == UNSURE:
        return None
    if case.withheld:
        return f"The agent did not see it all: {case.withheld[0]}."
    if answer.answer == OBSOLETE:
        intact = all(evidence.intact for evidence in case.verdict.evidence)
        return "Nothing that it cites has changed." if intact else None
    if answer.answer == HOLDS:
        for evidence in case.verdict.evidence:
            if evidence.state == MISSING:
                return evidence.summary
        if case.note.flagged:
            return "A person flagged it as no longer true."
        for name in mentions_in(case.note.body).names:
            if _names(case.before, name) and not _names(case.after, name):
                return f"It names `{name}`, which the code no longer has."
    return None


def _names(code: str, name: str) -> bool:
    return re.search(rf"\b{re.escape(name.rpartition('.')[2])}\b", code) is not None
