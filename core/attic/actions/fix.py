"""Puts the fixes of findings in place, and changes no other byte. Moved code is cited anew."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from attic.errors import InvalidInput, StaleEdit
from attic.freshness.anchor import read_anchors
from attic.freshness.anchors.baselines import anchors_of, header_for
from attic.freshness.anchors.copies import with_copies_sought
from attic.freshness.anchors.resolving import anchor_now
from attic.freshness.anchors.rewording import with_alarm_kept
from attic.freshness.code.workspace import Workspace
from attic.freshness.finding import Finding
from attic.freshness.judging.examining import examine_one
from attic.freshness.review import Item, alike_in
from attic.freshness.verdict import Evidence
from attic.store.checks import check_text
from attic.store.document import Document
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.transaction import Change, Transaction, writing
from attic.text.plain import split_lines


class Fixes(NamedTuple):
    """What to mend in one note."""

    note: Note
    findings: Sequence[Finding]
    moves: Sequence[Evidence] = ()
    """Citations whose code is now in another file, unchanged."""


def certain_fixes(items: Iterable[Item], *, moves: bool = False) -> list[Fixes]:
    chosen = []
    for note, verdict in items:
        findings = [each for each in verdict.findings if each.is_certain]
        can_move = moves and not read_anchors(note.text("anchors")).newer
        moved = [each for each in verdict.evidence if can_move and each.has_moved_file]
        if (findings or moved) and not note.conflicted:
            chosen.append(Fixes(note, findings, moved))
    return chosen


def one_fix(note: Note, findings: Sequence[Finding], sources: Iterable[Item] = ()) -> list[Fixes]:
    """For findings with one fault, in the note and in the document that it was imported from."""
    fault = findings[0].fault
    alike = (
        Fixes(each, [f for f in found if f.fault == fault])
        for each, found in alike_in(sources, findings)
    )
    return [Fixes(note, findings), *(each for each in alike if each.findings)]


def apply_fixes(store: Store, chosen: Sequence[Fixes]) -> list[Change]:
    """As one write. Raises StaleEdit if a file has changed since it was checked."""
    if not chosen:
        return []
    keys = (each.note.key for each in chosen)
    with writing(store.holding(*keys), "fix") as write, Workspace(store, frozen=True) as workspace:
        write.expect_many(len(chosen))
        for each in chosen:
            _stage(write, workspace, each)
        return write.commit()


def _stage(write: Transaction, workspace: Workspace, fixes: Fixes) -> None:
    note = fixes.note
    opened = write.open_key(note.key, adopt_hook=False)
    if opened.note.version != note.version:
        raise StaleEdit(f"{note.file} changed after it was checked. Check it again.")
    before = Document.from_bytes(opened.data)
    if before.to_bytes() != opened.data:
        raise InvalidInput(f"{note.file} mixes encodings. Save it as UTF-8, and fix it then.")
    text = fixed_text(before.to_text(), fixes.findings)
    check_text({"fix": text}, force=False, already=before.to_text())
    if note.is_document:
        write.stage_text(opened, text)
        return
    document = with_alarm_kept(write.store, opened.note, Document.from_text(text, before.encoding))
    if fixes.moves:
        document = _with_moves(
            workspace, replace(note, meta=document.values()), fixes.moves, document
        )
    write.stage(opened, document)


def _with_moves(
    workspace: Workspace, note: Note, moves: Sequence[Evidence], document: Document
) -> Document:
    """No verification: only code that is still as the note had it is cited at its new place."""
    fresh = {}
    for each in moves:
        now = examine_one(workspace, each.anchor)
        if not (now.place and now.has_moved_file and now.paths == each.paths):
            raise StaleEdit(f"{each.citation} changed after it was checked. Check it again.")
        fresh[each.anchor] = anchor_now(workspace, now.place)._replace(
            automatic=each.anchor.automatic
        )
    fresh = dict(zip(fresh, with_copies_sought(workspace, list(fresh.values())), strict=True))
    workspace.keep_baselines(list(fresh.values()))
    anchors = [fresh.get(anchor, anchor) for anchor in anchors_of(workspace, note)]
    return document.with_values(header_for(anchors, note.revision, note.verified_at))


def fixed_text(text: str, findings: Iterable[Finding]) -> str:
    """`text` is the whole file, which the findings' lines and columns count in."""
    lines = split_lines(text)
    for each in sorted(findings, key=lambda each: (each.line, each.column), reverse=True):
        line = lines[each.line - 1] if each.line <= len(lines) else ""
        if not each.fix or not line.startswith(each.text, each.column):
            raise InvalidInput(f"Line {each.line} has no fix for {each.text!r}. Edit it instead.")
        rest = line[each.column + len(each.text) :]
        lines[each.line - 1] = line[: each.column] + each.fix.replacement + rest
    return "".join(lines)
