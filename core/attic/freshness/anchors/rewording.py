"""Keeps an alarm standing while the text of its note is changed."""

from __future__ import annotations

from dataclasses import replace

from attic.freshness.anchor import read_anchors, stored_anchors
from attic.freshness.anchors.baselines import (
    VERIFIED_TEXT,
    anchors_of,
    claims_hash,
    header_for,
)
from attic.freshness.anchors.mentions import ALARM, mentions_in, text_of
from attic.freshness.code.workspace import Workspace
from attic.freshness.verdict import CHANGED, CHANGED_ELSEWHERE
from attic.store.document import Document
from attic.store.layout import Store
from attic.store.note import Note


def with_alarm_kept(store: Store, before: Note, document: Document) -> Document:
    """A change to the text is no look at the code. `document` is what `before` is to become."""
    after = replace(before, meta=document.values(), body=document.body)
    if not after.files or claims_hash(after) == claims_hash(before):
        return document
    if before.conflicted or read_anchors(before.text("anchors")).newer:
        return document
    with Workspace(store) as workspace:
        if mark := after.text(VERIFIED_TEXT):
            # Whatever a merge had left unseen goes into the anchors before its trace is gone.
            merged = replace(before, meta={**after.meta, "title": before.text("title")})
            if mark != claims_hash(before) and (
                (anchors := anchors_of(workspace, merged)) != stored_anchors(after)
            ):
                header = header_for(anchors, after.revision, after.verified_at)
                document = document.with_values(header)
            document = document.with_values({VERIFIED_TEXT: claims_hash(after)})
            after = replace(after, meta=document.values())
        if _would_pass_for_elsewhere(workspace, before, after):
            document = document.with_values({ALARM: CHANGED})
    return document


def _would_pass_for_elsewhere(workspace: Workspace, before: Note, after: Note) -> bool:
    """A file cited whole is judged by the parts that the text names, and those are others now."""
    named = mentions_in(text_of(after))
    if not any(named) or named == mentions_in(text_of(before)):
        return False
    if not any(anchor.citation.whole for anchor in stored_anchors(before)):
        return False
    from attic.freshness.judging.judge import examine_notes

    old, new = examine_notes(workspace, [before, after], archived_too=True)
    changed = {each.citation for each in old.evidence if each.state == CHANGED}
    return any(e.state == CHANGED_ELSEWHERE and e.citation in changed for e in new.evidence)
