"""Citations that a note's text made by itself. Nobody chose them, so they alarm less readily."""

from __future__ import annotations

import re
from posixpath import basename

from attic.freshness.anchor import Anchor
from attic.freshness.anchors.mentions import is_named, text_of
from attic.freshness.findings.statements import statements_in
from attic.freshness.verdict import CHANGED, CHANGED_ELSEWHERE, Evidence
from attic.store.note import Note

_SHORT = 1500
"""Characters. All of so short a note is about the files that it names."""
_MANY = 8
"""Of so many things that one document names, some have always changed."""


def text_about(note: Note, anchor: Anchor) -> str:
    """What a change to a whole file has to touch. In a long note, the passages that name it."""
    text = text_of(note)
    if not anchor.automatic or len(text) <= _SHORT:
        return text
    name = basename(anchor.citation.path)
    passages = re.split(r"\n(?=\n|\s*(?:[-*+|]|\d+\.) )", text)
    return "\n".join([name, *(each for each in passages if name in each)])


def quieted(note: Note, evidence: tuple[Evidence, ...], *, is_record: bool) -> tuple[Evidence, ...]:
    """The evidence, with each alarm that the note's text does not warrant made a hint."""
    automatic = [each for each in evidence if each.anchor.automatic]
    if not any(each.stale for each in automatic):
        return evidence
    text = text_of(note)
    is_long_document = note.text("imported") and len(text) > _SHORT and len(automatic) > _MANY
    today = "\n".join(each.text for each in statements_in(text))

    def reason_to_be_quiet(each: Evidence) -> str:
        if is_record:
            return "the note is a record of the past"
        if is_named(each.citation, text) and not is_named(each.citation, today):
            return "the note names it only in speaking of the past"
        if each.state == CHANGED and is_long_document:
            return "the note names so much that only its outdated lines count"
        return ""

    return tuple(
        each._replace(state=CHANGED_ELSEWHERE, detail=why)
        if each.anchor.automatic and each.stale and (why := reason_to_be_quiet(each))
        else each
        for each in evidence
    )
