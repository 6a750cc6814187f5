"""Merges the citation keys of one note, changed on two branches, without making it look fresher.

Every anchor in the result was taken by someone, from content they had before them.
"""

from __future__ import annotations

from collections.abc import Mapping

from attic.freshness.anchor import Anchor, read_anchors, stored_anchors
from attic.freshness.baselines import header_for
from attic.store.header_values import Value
from attic.store.note import Note

KEYS = ("files", "anchors", "revision", "verified_at", "verified_by")
Header = Mapping[str, Value]


def merge_baselines(base: Header, ours: Header, theirs: Header) -> dict[str, Value | None]:
    """A value, or None for no value, for each of KEYS."""
    values = [{key: side.get(key) for key in KEYS} for side in (base, ours, theirs)]
    if values[1] in (values[0], values[2]):
        return values[2]
    if values[2] == values[0]:
        return values[1]
    old, mine, other = notes = [Note("", side, "", "") for side in (base, ours, theirs)]
    for note, own in zip(notes[1:], values[1:], strict=True):
        if read_anchors(note.text("anchors")).newer:
            return own | {"files": tuple(dict.fromkeys(mine.files + other.files))}
    # Attic 1.6 judges by the revision alone, and the merged code is neither side's.
    revision = _three_way(
        old.revision, mine.revision, other.revision, old.revision or mine.revision
    )
    earlier = min(mine.verified_at or "", other.verified_at or "") or None
    date = _three_way(old.verified_at, mine.verified_at, other.verified_at, earlier)
    checkers = [n.text("verified_by") for n in (mine, other) if date and n.verified_at == date]
    checkers.sort(key=lambda name: name == old.text("verified_by"))
    return {
        **header_for(_merged(*map(_by_citation, notes)), revision, date),
        "revision": revision,
        "verified_at": date,
        "verified_by": (checkers[0] or None) if checkers else None,
    }


def _three_way(
    base: str | None, ours: str | None, theirs: str | None, tie: str | None
) -> str | None:
    if ours in (base, theirs):
        return theirs
    return ours if theirs == base else tie


def _by_citation(note: Note) -> dict[str, list[Anchor]]:
    found: dict[str, list[Anchor]] = {}
    for anchor in stored_anchors(note):
        found.setdefault(str(anchor.citation), []).append(anchor)
    return found


def _merged(
    base: dict[str, list[Anchor]], ours: dict[str, list[Anchor]], theirs: dict[str, list[Anchor]]
) -> list[Anchor]:
    merged: dict[tuple[object, ...], Anchor] = {}
    for citation in dict.fromkeys([*ours, *theirs]):
        old, mine, other = (side.get(citation, []) for side in (base, ours, theirs))
        if _content(mine) == _content(old):
            kept = other
        elif _content(other) == _content(old):
            kept = mine
        else:
            kept = mine + other
        for anchor in kept:
            # Both sides may have followed one span to other line numbers.
            where = (anchor.citation.path, anchor.citation.symbol, anchor.scope)
            twin = anchor.citation.start if anchor.copies > 1 else 0
            merged.setdefault((*where, twin, anchor.print or anchor.revision), anchor)
    return list(merged.values())


def _content(anchors: list[Anchor]) -> set[object]:
    return {anchor.print or anchor.revision for anchor in anchors}
