"""Puts the fixes of findings in place, and changes no other byte."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attic.errors import InvalidInput, StaleEdit
from attic.freshness.anchors.recording import with_alarm_kept
from attic.freshness.finding import Finding
from attic.freshness.review import Item
from attic.store.checks import check_text
from attic.store.document import Document
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.transaction import Change, Transaction, writing
from attic.text.plain import split_lines

Fixes = tuple[Note, Sequence[Finding]]


def certain_fixes(items: Iterable[Item]) -> list[Fixes]:
    chosen = ((n, [each for each in v.findings if each.fix and each.fix.certain]) for n, v in items)
    return [(note, findings) for note, findings in chosen if findings and not note.conflicted]


def apply_fixes(store: Store, chosen: Sequence[Fixes]) -> list[Change]:
    """As one write. Raises StaleEdit if a file has changed since it was checked."""
    if not chosen:
        return []
    only_documents = all(note.is_document for note, _ in chosen)
    with writing(store.documents if only_documents else store, "fix") as write:
        write.expect_many(len(chosen))
        for note, findings in chosen:
            stage_fixes(write, note, findings)
        return write.commit()


def stage_fixes(write: Transaction, note: Note, findings: Sequence[Finding]) -> None:
    opened = write.open_key(note.key, adopt_hook=False)
    if opened.note.version != note.version:
        raise StaleEdit(f"{note.file} changed after it was checked. Check it again.")
    before = Document.from_bytes(opened.data)
    if before.to_bytes() != opened.data:
        raise InvalidInput(f"{note.file} mixes encodings. Save it as UTF-8, and fix it then.")
    text = fixed_text(before.to_text(), findings)
    check_text({"fix": text}, force=False, already=before.to_text())
    if note.is_document:
        write.stage_text(opened, text)
    else:
        document = Document.from_text(text, before.encoding)
        write.stage(opened, with_alarm_kept(write.store, opened.note, document))


def fixed_text(text: str, findings: Iterable[Finding]) -> str:
    """`text` is the whole file, which the findings' lines and columns count in."""
    lines = split_lines(text)
    for each in sorted(findings, key=lambda each: each[:2], reverse=True):
        line = lines[each.line - 1] if each.line <= len(lines) else ""
        if not each.fix or not line.startswith(each.text, each.column):
            raise InvalidInput(f"Line {each.line} has no fix for {each.text!r}. Edit it instead.")
        rest = line[each.column + len(each.text) :]
        lines[each.line - 1] = line[: each.column] + each.fix.replacement + rest
    return "".join(lines)
