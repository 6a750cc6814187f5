"""Merges the citation keys of one note, changed on two branches, without making it look fresher.

Every anchor in the result was taken by someone, from content they had before them, and none
vouches for text that they did not see.
"""

from __future__ import annotations

from itertools import compress

from attic.freshness.anchor import Anchor, read_anchors, stored_anchors
from attic.freshness.anchors.baselines import header_for, says_more
from attic.store.document import Document
from attic.store.fields import FIELDS
from attic.store.header_values import Value
from attic.store.note import Note

KEYS = tuple(key for key, field in FIELDS.items() if field.merge == "cited")
_Cited = dict[str, list[Anchor]]


def merge_baselines(base: Document, ours: Document, theirs: Document) -> dict[str, Value | None]:
    """A value, or None for no value, for each of KEYS and any other that must change."""
    old, mine, other = notes = [Note("", d.values(), d.body, "") for d in (base, ours, theirs)]
    values = [{key: note.meta.get(key) for key in KEYS} for note in notes]
    cited = list(map(_by_citation, notes))
    wrote = says_more(mine, old, other), says_more(other, old, mine)
    if values[1] == values[2] or (values[1] == values[0] and not wrote[0]):
        return values[2]
    if values[2] == values[0] and not wrote[1]:
        return values[1]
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
    merged = _merged(*cited)
    extra: dict[str, Value | None] = {}
    unchecked: dict[str, list[list[Anchor]]] = {}
    for writer, checker in compress(((mine, other), (other, mine)), wrote):
        for citation, anchors in _unchecked(old, writer, checker).items():
            unchecked.setdefault(citation, []).append(anchors)
    for citation, sides in unchecked.items():
        # Where each wrote against other code, neither checked what the other says.
        merged[citation] = sides[0] if len(sides) == 1 else cited[0].get(citation, [])
        if not merged[citation]:
            merged[citation] = sides[0] + sides[1]
            extra["freshness"] = "needs-review"
    anchors = _without_twins([anchor for each in merged.values() for anchor in each])
    if any(_content(merged[c]) == _content(cited[0].get(c, [])) for c in unchecked):
        revision = old.revision or revision
    return {
        **header_for(anchors, revision, date),
        "revision": revision,
        "verified_at": date,
        "verified_by": (checkers[0] or None) if checkers else None,
        **extra,
    }


def _unchecked(base: Note, writer: Note, checker: Note) -> _Cited:
    """The anchors that the writer's new text rests on, where the other side has taken others."""
    theirs = _by_citation(checker)
    # A verification follows code to other lines and files, and so cites it under other names.
    followed = checker.verified_at and _content(stored_anchors(checker)) - _content(
        stored_anchors(base)
    )
    return {
        citation: anchors
        for citation, anchors in _by_citation(writer).items()
        if _content(anchors) != _content(theirs.get(citation, []))
        and (citation in theirs or followed)
    }


def _three_way(
    base: str | None, ours: str | None, theirs: str | None, tie: str | None
) -> str | None:
    if ours in (base, theirs):
        return theirs
    return ours if theirs == base else tie


def _by_citation(note: Note) -> _Cited:
    found: _Cited = {}
    for anchor in stored_anchors(note):
        found.setdefault(str(anchor.citation), []).append(anchor)
    return found


def _merged(base: _Cited, ours: _Cited, theirs: _Cited) -> _Cited:
    merged = {}
    for citation in dict.fromkeys([*ours, *theirs]):
        old, mine, other = (side.get(citation, []) for side in (base, ours, theirs))
        if _content(mine) == _content(old):
            merged[citation] = other
        else:
            merged[citation] = mine if _content(other) == _content(old) else mine + other
    return merged


def _without_twins(anchors: list[Anchor]) -> list[Anchor]:
    """Both sides may have followed one span to other line numbers."""
    kept: dict[tuple[object, ...], Anchor] = {}
    for anchor in anchors:
        where = (anchor.citation.path, anchor.citation.symbol, anchor.scope)
        twin = anchor.citation.start if anchor.copies > 1 else 0
        kept.setdefault((*where, twin, anchor.hashes or anchor.revision), anchor)
    return list(kept.values())


def _content(anchors: list[Anchor]) -> set[object]:
    return {anchor.hashes or anchor.revision for anchor in anchors}
