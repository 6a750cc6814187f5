"""The merge driver: git hands over three files, and takes the result from the second.

A note's header is merged by meaning and its body by lines. The lines of INDEX.md and DECISIONS.md
stand alone, so there they never conflict.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from attic.errors import NotFound, storage_errors
from attic.files import INDEX_LIMIT, NOTE_LIMIT, read_bytes, text_errors, write_atomic
from attic.freshness.anchors.merging import merge_baselines
from attic.store.document import Document
from attic.store.fields import Field, field_of
from attic.store.header_values import Value, write_value
from attic.store.index_files import parse_index_line
from attic.store.layout import ARCHIVE, DECISIONS, INDEX, ITEMS
from attic.store.note import Note, has_conflict_markers
from attic.store.note_hooks import given_keys, made_keys
from attic.text import plain
from attic.text.diff import changes
from attic.text.merge import (
    LABELS,
    Merged,
    changed_side,
    conflict,
    merge_text,
    merged_line_end,
    merged_list,
    sections,
)
from attic.text.plain import one_line, split_lines, unix_lines


def merge_files(base: Path, ours: Path, theirs: Path, path: str) -> bool:
    """Write the merge of the file at `path` over `ours`, and return whether it is clean.

    On any error `ours` is as it was, so that git's own merge can take over.
    """
    place = PurePosixPath(path)
    is_listing = place.name in (INDEX, DECISIONS) and place.parent.name not in (ITEMS, ARCHIVE)
    limit = INDEX_LIMIT if is_listing else NOTE_LIMIT
    sources, encodings = zip(
        *(_read(file, path, limit) for file in (base, ours, theirs)), strict=True
    )
    texts = [source.removeprefix(plain.BOM) for source in sources]
    if is_listing:
        data, clean = merge_listing(*texts).encode(), True
    else:
        merged, clean = merge_note(texts[0], texts[1], texts[2])
        marks = [plain.BOM if source.startswith(plain.BOM) else "" for source in sources]
        mark, encoding = changed_side(*zip(marks, encodings, strict=True))
        data = plain.encode(mark + merged, encoding)
    with storage_errors(f"write the merge of {path}"):
        write_atomic(ours, data, durable=False)
    return clean


def _read(file: Path, path: str, limit: int) -> tuple[str, str]:
    if (data := read_bytes(file, limit)) is None:
        raise NotFound(f"{file} does not exist. Give the three versions that git provides.")
    with text_errors(path):
        return plain.decode(data)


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


class MergedHeader(NamedTuple):
    document: Document
    """Ours, with the merged header."""
    displaced: dict[str, Value]
    """Their values that gave way to ours, for the body to keep."""
    clean: bool


def merge_headers(
    base: Document, ours: Document, theirs: Document, labels: tuple[str, str]
) -> MergedHeader:
    old, mine, other = base.values(), ours.values(), theirs.values()
    values = merge_baselines(base, ours, theirs)
    displaced: dict[str, Value] = {}
    written: dict[str, str] = {}
    clean = True
    for key in mine | other:
        was, left, right = old.get(key), mine.get(key), other.get(key)
        if key in values or right in (was, left):
            continue
        field = field_of(key)
        if left == was:
            values[key], written[key] = right, _lines_of(theirs, key)
        elif field.merge == "either":
            values[key] = left or right
        elif field.merge in ("union", "latest", "lowest"):
            values[key] = _combined(field, was, left, right)
        elif left and right and (field.merge == "ours" or not old):
            displaced[key] = right
        else:
            my_lines, other_lines = (split_lines(_lines_of(side, key)) for side in (ours, theirs))
            values[key], written[key] = left or right or "", conflict(my_lines, other_lines, labels)
            clean = False
    merged = ours.with_values(values)
    # Their lines are taken as written, since a nested map or a block cannot be spelled anew.
    entries = [(key, written.get(key or "", lines)) for key, lines in merged.entries]
    removed, added = _comments(base) - _comments(theirs), _comments(theirs) - _comments(base)
    entries = [entry for entry in entries if entry[0] or entry[1] not in removed]
    added -= _comments(ours)
    entries += [entry for entry in theirs.entries if not entry[0] and entry[1] in added]
    return MergedHeader(replace(merged, entries=tuple(entries)), displaced, clean)


def _combined(
    field: Field, was: Value | None, left: Value | None, right: Value | None
) -> Value | None:
    """The value of a key that both sides changed."""
    if field.merge == "union":
        return merged_list(was or (), left or (), right or ())
    if not left or not right:
        return left or right
    if field.merge == "latest":
        return max(str(left), str(right))
    return next((level for level in field.choices if level in (left, right)), left)


def _lines_of(document: Document, key: str) -> str:
    return next((lines for name, lines in reversed(document.entries) if name == key), "")


def _comments(document: Document) -> set[str]:
    return {lines for key, lines in document.entries if not key}


def merge_listing(base: str, ours: str, theirs: str) -> str:
    """A line that either side removed is gone, and one that either side added stays.

    A note's line is known by its slug, so one that was archived here stays gone even if it was
    reworded there. Where both reworded it ours wins, as in the note, which keeps the other hook.
    """
    old, mine, other = (_keyed(text) for text in (base, ours, theirs))
    lines = {
        key: _merged_line(old.get(key), mine.get(key), other.get(key)) or other[key]
        for key in mine | other
        if key not in old or (key in mine and key in other)
    }
    merged = "".join(
        lines[key] for key in _order(list(old), list(mine), list(other)) if key in lines
    )
    return merged.replace("\n", merged_line_end(base, ours, theirs))


def _merged_line(old: str | None, mine: str | None, other: str | None) -> str | None:
    """One side may have changed a note's kind, and the other its hook."""
    if old and mine and other and old != mine != other != old and parse_index_line(old):
        parts = [line.split(" · ", 2) for line in (old, mine, other)]
        if all(len(each) == 3 for each in parts):
            return " · ".join(map(changed_side, *parts))
    return changed_side(old, mine, other)


def _keyed(text: str) -> dict[str, str]:
    lines = {}
    seen: Counter[str] = Counter()
    for line in split_lines(unix_lines(text)):
        if entry := parse_index_line(line):
            key = f"note {entry.slug}"
        else:
            seen[line.rstrip()] += 1
            key = f"{seen[line.rstrip()]} {line.rstrip()}"
        lines[key] = line.removesuffix("\n") + "\n"
    return lines


def _order(old: list[str], mine: list[str], other: list[str]) -> list[str]:
    """Our order, with what they added or moved placed as they placed it. Their newest go last."""
    placed_by_us = {key for hunk in changes(old, mine) for key in hunk.lines}
    before: dict[str | None, list[str]] = {}
    placed = set()
    for hunk in changes(old, other):
        keys = [key for key in hunk.lines if key not in placed_by_us]
        before.setdefault(old[hunk.end] if hunk.end < len(old) else None, []).extend(keys)
        placed.update(keys)
    # A line that we removed or moved cannot say where theirs go: the next one that stayed does.
    stayed = set(mine) - placed_by_us
    waiting: list[str] = []
    for key in old:
        waiting += before.pop(key, [])
        if key in stayed:
            before[key], waiting = waiting, []
    order = []
    for key in mine:
        order += before.get(key, [])
        if key not in placed:
            order.append(key)
    return order + waiting + before.get(None, [])
