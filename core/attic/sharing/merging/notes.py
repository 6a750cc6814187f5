"""Merges two versions of a note: the header by meaning, the body by lines."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from attic.sharing.merging.headers import merge_headers
from attic.store.document import Document
from attic.store.header_values import Value, write_value
from attic.store.note import Note, has_conflict_markers
from attic.store.note_hooks import given_keys, made_keys
from attic.text.merge import LABELS, Merged, changed_side, merge_text, merged_line_end, sections
from attic.text.plain import one_line, unix_lines


def merge_note(base: str, ours: str, theirs: str, labels: tuple[str, str] = LABELS) -> Merged:
    """Each text is a whole file. An empty `base` means that both sides made the note."""
    if base in (ours, theirs) or ours == theirs:
        return Merged(changed_side(base, ours, theirs), True)
    old, mine, other = (Document.from_text(unix_lines(text)) for text in (base, ours, theirs))
    if any(has_conflict_markers(side.header_text) for side in (old, mine, other)):
        return merge_text(base, ours, theirs, labels)
    header = merge_headers(old, mine, other, labels)
    if base.strip():
        body = merge_text(_body(old), _body(mine), _body(other), labels)
    else:
        body = Merged(_joined(mine, other), True)
    notes = [Note("", side.values(), side.body, "") for side in (old, mine, other)]
    if not all(note.given_hook for note in notes[1:]):
        displaced = {key: value for key, value in header.displaced.items() if key != "hook"}
        hooks = _hook_keys(notes, header.document, body)
        header = header._replace(document=header.document.with_values(hooks), displaced=displaced)
    aside = _aside(header.displaced, body.text)
    rest = body.text if aside in body.text else body.text + aside
    document = replace(header.document, rest=f"\n{rest}" if header.document.has_header else rest)
    text = document.closed().to_text().replace("\n", merged_line_end(base, ours, theirs))
    return Merged(text, header.clean and body.clean)


def _hook_keys(notes: list[Note], merged: Document, body: Merged) -> dict[str, Value | None]:
    """Where a side's hook follows the body. The index line may end up with either side's."""
    old, *sides = notes
    made = [note.text("hook") for note in sides if note.stated_hooks and not note.given_hook]
    if not made:
        return {}
    given = next((note for note in sides if note.given_hook not in ("", old.given_hook)), None)
    if given:
        return given_keys(given.given_hook, *made)
    changed = [hook for hook in made if hook != old.text("hook")]
    keys = made_keys(body.text if body.clean else sides[0].body, merged.values(), *changed)
    # A note of an earlier release is left as it is while its hook is right.
    return keys if changed or keys["hook"] != made[0] else {}


def _body(document: Document) -> str:
    return f"{document.body}\n" if document.body else ""


def _joined(ours: Document, theirs: Document) -> str:
    """Two notes that took one slug end up as if the second had been stashed onto the first."""
    mine, other = _body(ours), _body(theirs)
    if mine.startswith(other) or other.startswith(mine):
        return max(mine, other, key=len)
    known = {part.strip() for part in sections(mine)}
    first, *later = sections(other)
    if first.strip() not in known and f"\n\n{first}" not in mine:
        heading = f"## Update {theirs.values().get('date', '')}".rstrip()
        mine += f"\n{heading}\n\n{first}"
    return mine + "".join(part for part in later if part.strip() not in known)


def _aside(displaced: Mapping[str, Value], body: str) -> str:
    # Most hooks are only the opening words of a body, which is here already.
    if str(displaced.get("hook", "")).removesuffix("…") in one_line(body):
        displaced = {key: value for key, value in displaced.items() if key != "hook"}
    lines = "".join(f"- {key}: {write_value(key, value)}\n" for key, value in displaced.items())
    return f"\n## Merged\n\nThe other branch had:\n\n{lines}" if lines else ""
