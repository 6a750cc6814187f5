"""Takes the anchor of a span or symbol, and finds its text in another version of the file."""

from __future__ import annotations

from bisect import bisect_left
from enum import Enum
from typing import NamedTuple

from attic.freshness.anchor import Anchor
from attic.freshness.anchors.blocks import block_of
from attic.freshness.citation import Citation
from attic.freshness.code import syntax
from attic.freshness.code.alignment import Mapped, likeness, map_span
from attic.freshness.code.meaning import (
    meaning_of,
    meaning_of_span,
)
from attic.freshness.code.source import Source, Span, Spans, short_hash, within

AMBIGUOUS = "the file holds a twin, and there is no telling which one was cited"
_ROUGHLY = "without its baseline, the lines are an estimate"


class Fate(Enum):
    SAME = "same"
    EDITED = "edited"
    DISPLACED = "displaced"
    """Unrelated text is in its place: edited, unless it turns up in another file."""
    GONE = "gone"


class Found(NamedTuple):
    fate: Fate
    spans: Spans = ()
    symbol: str = ""
    detail: str = ""

    def place(self, source: Source) -> Citation:
        if not self.spans:
            return Citation(source.path)
        return Citation(source.path, self.spans[0][0], self.spans[-1][1], self.symbol)

    def seen(self, source: Source) -> str:
        if not self.spans:
            return source.seen
        return short_hash(source.compact_of(self.spans)) + source.layout_of(self.spans)


def spans_of(source: Source, place: Citation) -> Spans:
    if place.whole:
        return source.everything
    return source.names.get(place.symbol, ((place.start, place.end),))


def take_anchor(source: Source, place: Citation, revision: str) -> Anchor:
    if place.whole:
        return Anchor(Citation(source.path), revision, source.blob, source.hashes)
    spans = spans_of(source, place)
    citation = Citation(source.path, spans[0][0], spans[-1][1], place.symbol)
    size = len(source.compact_of(spans))
    anchor = Anchor(citation, revision, source.blob, source.hashes_of(spans), size)
    copies = source.copies(anchor)
    anchor = anchor._replace(copies=len(copies) or 1)
    rows = source.rows_in((citation.start, citation.end))
    span = (source.rows[rows[0]], source.rows[rows[-1]])
    neighbours = source.neighbours(span)
    if place.symbol:
        meaning = meaning_of(source, spans, place.symbol)
        return anchor._replace(before=neighbours[0], after=neighbours[1], meaning=meaning)
    scope = source.symbol_around(span)
    twins = _inside(copies, source.names[scope]) if scope else copies
    if sum(source.neighbours(copy) == neighbours for copy in twins) > 1:
        neighbours = ("", "")
    return anchor._replace(
        scope=scope,
        before=neighbours[0],
        after=neighbours[1],
        block=block_of(source, span),
        meaning=meaning_of_span(source, span, scope),
    )


def locate(anchor: Anchor, old: Source | None, new: Source) -> Found:
    """A symbol by its name; a span through the diff or, with no `old`, by its neighbours."""
    if anchor.citation.symbol:
        return _by_name(anchor, old, new)
    return _through_diff(anchor, old, new) if old else _by_neighbours(anchor, new)


def _by_name(anchor: Anchor, old: Source | None, new: Source) -> Found:
    assert anchor.hashes
    name = anchor.citation.symbol
    if spans := new.names.get(name):
        return Found(Fate.SAME if new.holds(spans, anchor.hashes) else Fate.EDITED, spans, name)
    # What it is inside may have been renamed. A namesake that was there before is not it.
    owner, _, last = name.rpartition(".")
    namesakes = [each for each in new.names_ending(last) if not (old and each in old.names)]
    intact = [each for each in namesakes if new.holds(new.names[each], anchor.hashes)]
    if intact and (anchor.copies == 1 or len(new.copies(anchor)) >= anchor.copies):
        if owner in new.names:
            return Found(Fate.DISPLACED, new.names[intact[0]], intact[0], f"it has left {owner}")
        return Found(Fate.SAME, new.names[intact[0]], intact[0])
    if old and len(namesakes) == 1 and not intact:
        return Found(Fate.DISPLACED, new.names[namesakes[0]], namesakes[0])
    unreadable = not new.grammar or syntax.has_errors(new.grammar, new.text)
    if unreadable and len(copies := new.copies(anchor)) == anchor.copies == 1:
        cited = (anchor.citation.start, anchor.citation.end)
        if old and old.neighbours(cited) == new.neighbours(copies[0]):
            return Found(Fate.SAME, (copies[0],), name)
        return Found(Fate.EDITED, (copies[0],), detail="the file no longer parses around it")
    return Found(Fate.GONE)


def _through_diff(anchor: Anchor, old: Source, new: Source) -> Found:
    span = (anchor.citation.start, anchor.citation.end)
    scoped = bool(anchor.scope) and anchor.scope in old.names and anchor.scope in new.names
    old_scope = old.names[anchor.scope] if scoped else old.everything
    new_scope = new.names[anchor.scope] if scoped else new.everything
    twins, copies = old.copies(anchor), new.copies(anchor)
    inside = _inside(copies, new_scope)
    all_survive = len(inside) >= len(_inside(twins, old_scope))
    lost_scope = bool(anchor.scope) and not scoped
    mapped = map_span(old, span, new, old_scope, new_scope)
    if mapped.span and (kept := _in_place(mapped.span, inside, all_survive)):
        # With a twin gone, the diff may have lined up the wrong one.
        if not all_survive and anchor.before and not alike_sides(anchor, new, kept):
            return Found(Fate.EDITED, (kept,), detail=AMBIGUOUS)
        if lost_scope and _was_a_twin(kept, new, old, twins, anchor.scope):
            return Found(Fate.GONE)
        return Found(Fate.SAME, (kept,))
    if (hunk := mapped.new_hunk) and old.same_text((mapped.old_hunk,), new, (hunk,)):
        return Found(Fate.SAME, (hunk,))  # joined to the lines around it
    if mapped.span and _replaced(old, span, new, mapped, lost_scope):
        return Found(Fate.EDITED, (mapped.span,))
    if inside and all_survive:
        return Found(Fate.SAME, (_newcomer(anchor, old, twins, new, inside),))
    if scoped and mapped.span:
        return Found(Fate.EDITED, (mapped.span,))
    if copies and len(copies) >= len(twins):
        return Found(Fate.SAME, (_newcomer(anchor, old, twins, new, copies),))
    if mapped.span and not lost_scope:
        return Found(Fate.DISPLACED, (mapped.span,))
    return Found(Fate.GONE)


def _in_place(span: Span, copies: list[Span], all_survive: bool) -> Span | None:
    if span in copies:
        return span
    # A diff can match a closing line to the wrong one of its kind.
    overlapping = [copy for copy in copies if copy[0] == span[0] or copy[1] == span[1]]
    return overlapping[0] if overlapping and all_survive else None


def _was_a_twin(span: Span, new: Source, old: Source, twins: list[Span], scope: str) -> bool:
    home = new.symbol_around(span)
    return not scope.startswith(f"{home}.") and bool(_inside(twins, old.names.get(home, ())))


def _replaced(old: Source, span: Span, new: Source, mapped: Mapped, lost_scope: bool) -> bool:
    assert mapped.span
    if likeness(old.compact_of((span,)), new.compact_of((mapped.span,))) >= 0.5:
        return True
    # An import left where a whole function stood replaces nothing.
    return not lost_scope and within(mapped.old_hunk, (span,))


def _newcomer(
    anchor: Anchor, old: Source, twins: list[Span], new: Source, copies: list[Span]
) -> Span:
    """Of the copies, the one least likely to be a twin that was already there."""
    taken = {old.neighbours(twin) for twin in twins} - {(anchor.before, anchor.after)}
    return max(copies, key=lambda c: (new.neighbours(c) not in taken, alike_sides(anchor, new, c)))


def _by_neighbours(anchor: Anchor, new: Source) -> Found:
    copies, scope = new.copies(anchor), new.names.get(anchor.scope)
    inside = _inside(copies, scope) if scope else copies
    gaps = _gaps(anchor, new, scope or new.everything)
    length = anchor.citation.end - anchor.citation.start
    filled = sorted(filter(None, gaps), key=lambda gap: abs(gap[1] - gap[0] - length))
    lost_twin = len(copies) < anchor.copies
    in_its_scope = bool(scope) or not anchor.scope
    if inside:
        start = anchor.citation.start
        best = max(inside, key=lambda copy: (alike_sides(anchor, new, copy), -abs(copy[0] - start)))
        agreement = alike_sides(anchor, new, best)
        # Other text between the same neighbours may be the original, edited, and this a copy.
        others = [gap for gap in filled if all(gap[1] < a or b < gap[0] for a, b in inside)]
        if agreement == 2:
            others = [gap for gap in others if not scope and gap[1] - gap[0] == length]
        if others:
            return Found(Fate.EDITED, (others[0],), detail=AMBIGUOUS)
        all_survive = not lost_twin and (agreement or len(inside) <= anchor.copies)
        if all_survive or (agreement == 2 and in_its_scope):
            return Found(Fate.SAME, (best,))
        if None not in gaps:
            return Found(Fate.EDITED, (best,), detail=AMBIGUOUS)
    elif filled and in_its_scope:
        return Found(Fate.EDITED, (filled[0],))
    if None in gaps:
        return Found(Fate.SAME, (copies[0],)) if copies and not lost_twin else Found(Fate.GONE)
    return _estimate(anchor, new, scope)


def _estimate(anchor: Anchor, new: Source, scope: Spans | None) -> Found:
    if scope:
        return Found(Fate.EDITED, ((scope[0][0], scope[-1][1]),), detail=_ROUGHLY)
    near = new.rows_in((anchor.citation.start, anchor.citation.end))
    if anchor.scope or not near:
        return Found(Fate.GONE)
    return Found(Fate.DISPLACED, ((new.rows[near[0]], new.rows[near[-1]]),), detail=_ROUGHLY)


def _gaps(anchor: Anchor, new: Source, scope: Spans) -> list[Span | None]:
    """What lies between the span's two neighbours, wherever both are found; None if nothing."""
    if not anchor.before:
        return []
    places = [p for rows in map(new.rows_in, scope) for p in range(rows.start, rows.stop + 1)]
    starts = [place for place in places if new.before(place) == anchor.before]
    stops = [place for place in places if new.after(place) == anchor.after]
    longest = 3 * (anchor.citation.end - anchor.citation.start) + 20
    gaps: list[Span | None] = []
    for start, following in zip(starts, [*starts[1:], len(new.rows) + 1], strict=False):
        at = bisect_left(stops, start)
        if at < len(stops) and stops[at] < min(following, start + longest):
            gaps.append((new.rows[start], new.rows[stops[at] - 1]) if stops[at] > start else None)
    return gaps


def alike_sides(anchor: Anchor, source: Source, span: Span) -> int:
    """On how many of its two sides the span has the neighbours that the anchor had."""
    before, after = source.neighbours(span)
    return (before == anchor.before) + (after == anchor.after)


def _inside(spans: list[Span], scope: Spans) -> list[Span]:
    return [span for span in spans if within(span, scope)]
