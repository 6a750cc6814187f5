"""Text that is added to a note cites what it names, as the text of a new note does."""

from __future__ import annotations

import re
from pathlib import Path

from attic.freshness.anchors.recording import baseline_for_stash, in_step
from attic.freshness.citation import Citation
from attic.freshness.code.lexing import language_of
from attic.freshness.code.workspace import Workspace
from attic.store.document import Document
from attic.store.layout import Store
from attic.store.reading import parse_note
from attic.store.transaction import Transaction
from attic.text.markdown.blocks import fence, fenced_code, outside_fences

_MENTION = re.compile(r"`[^`\n]++`|[\w.~/:#-]*\w")


def citing_new_text(
    write: Transaction, key: str, old_body: str, document: Document, base: Path | None
) -> tuple[Document, tuple[str, ...]]:
    """With the citations that were found. What the old text named is not cited afresh."""
    note = parse_note(key, document.to_bytes())
    if note.conflicted or not note.has_trust_keys or not (text := _added(old_body, note.body)):
        return document, ()
    baseline = baseline_for_stash(write.store, note, (), text, base=base, auto=True)
    if not baseline.found:
        return document, ()
    return document.with_values(in_step(write.store, note, baseline.header)), baseline.found


def _added(old: str, new: str) -> str:
    old_prose, old_code = outside_fences(old), fenced_code(old)
    lines, said = set(old_prose.split("\n")), set(_MENTION.findall(old_prose))
    prose = "\n".join(line for line in outside_fences(new).split("\n") if line not in lines)
    prose = _MENTION.sub(lambda found: " " if found[0] in said else found[0], prose)
    return "\n\n".join([prose, *(fence(c) for c in fenced_code(new) if c not in old_code)]).strip()


def source_of(store: Store, code: str) -> tuple[Citation, str] | None:
    """The one place in the project's code that holds this text, and its language."""
    from attic.freshness.anchors.discovering import discover

    with Workspace(store) as workspace:
        found = discover(workspace, fence(code), None)
    language = language_of(found[0].path) if found else ""
    return (found[0], language) if found and language not in ("markdown", "rst", "text") else None
