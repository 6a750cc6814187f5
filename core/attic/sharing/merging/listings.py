"""Merges INDEX.md and DECISIONS.md. Their lines stand alone, so there is never a conflict."""

from __future__ import annotations

from collections import Counter

from attic.store.index_files import parse_index_line
from attic.text.diff import changes
from attic.text.merge import changed_side, merged_line_end
from attic.text.plain import split_lines, unix_lines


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
