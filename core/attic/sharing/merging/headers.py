"""Merges a note's header key by key, by what each key means."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from attic.freshness.anchors.merging import merge_baselines
from attic.store.document import Document
from attic.store.fields import Field, field_of
from attic.store.header_values import Value
from attic.text.merge import conflict
from attic.text.plain import split_lines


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
        old, mine, other = (set(side or ()) for side in (was, left, right))
        both = dict.fromkeys([*(left or ()), *(right or ())])
        return tuple(entry for entry in both if entry not in old or entry in mine & other)
    if not left or not right:
        return left or right
    if field.merge == "latest":
        return max(str(left), str(right))
    return next((level for level in field.choices if level in (left, right)), left)


def _lines_of(document: Document, key: str) -> str:
    return next((lines for name, lines in reversed(document.entries) if name == key), "")


def _comments(document: Document) -> set[str]:
    return {lines for key, lines in document.entries if not key}
