"""What became of an anchor: its text is located, and then weighed by what it means there."""

from __future__ import annotations

import re

from attic.freshness.anchor import Anchor
from attic.freshness.anchors.blocks import how_it_left_its_block
from attic.freshness.anchors.locating import (
    AMBIGUOUS,
    Fate,
    Found,
    alike_sides,
    locate,
    spans_of,
    take_anchor,
)
from attic.freshness.code.definitions import has_related
from attic.freshness.code.meaning import (
    UNREADABLE,
    context_of,
    has_scope,
    holds_file,
    is_misread,
    meaning_of,
    places_of_form,
    rough_scopes,
)
from attic.freshness.code.normal_form import letters
from attic.freshness.code.scopes import MODULE, Labels, how_they_differ, renamed_at
from attic.freshness.code.source import Source, Span


def follow(anchor: Anchor, old: Source | None, new: Source) -> Found:
    """`old` is the version the anchor was taken from, where that can still be had."""
    assert anchor.hashes
    if anchor.citation.whole:
        same = old.same_as(new) if old else holds_file(new, anchor.hashes, anchor.meaning)
        return Found(Fate.SAME if same else Fate.EDITED)
    if new.binary:
        return Found(Fate.EDITED, detail="it is no longer text")
    return weighed(anchor, old, new, locate(anchor, old, new))


def weighed(anchor: Anchor, old: Source | None, new: Source, found: Found) -> Found:
    """What was found by its text, judged by its meaning, which can tell either way."""
    if not old and _was_taken_unparsed(anchor, new):
        new = new.unparsed
    if found.fate is not Fate.SAME and not _may_be_reformatted(anchor, old, new, found):
        return found
    if found.fate is Fate.SAME and _has_its_context(anchor, old, new, found):
        return found
    outcome = _by_meaning(anchor, old, new, found)
    if old and (not anchor.meaning or outcome.fate is not Fate.SAME):
        # Another version of Attic, or of a grammar, may have taken the anchor.
        again = _taken_again(anchor, old)
        return _by_meaning(again, old, new, found) if again.meaning != anchor.meaning else outcome
    return outcome


def _was_taken_unparsed(anchor: Anchor, new: Source) -> bool:
    """Before its language had a grammar. In Python, a syntax error leaves no tokens either."""
    has_tokens = anchor.hashes is not None and bool(anchor.hashes.tokens)
    return not has_tokens and new.grammar is not None and not new.grammar.indented


def _has_its_context(anchor: Anchor, old: Source | None, new: Source, found: Found) -> bool:
    cited, now = anchor.citation, context_of(new, found.spans, found.symbol).context
    if anchor.meaning or not old:
        return anchor.meaning is not None and anchor.meaning.context == now
    if len(found.spans) == 1 and not has_related(new, found.symbol):  # which spares a search
        return context_of(old, ((cited.start, cited.end),)).context == now
    return context_of(old, spans_of(old, cited), cited.symbol).context == now


def _may_be_reformatted(anchor: Anchor, old: Source | None, new: Source, found: Found) -> bool:
    cited = anchor.citation
    if not new.grammar or (cited.symbol and not found.symbol):
        return False
    if not cited.symbol:
        return may_hold(anchor, old, new)
    was = old.compact_of(((cited.start, cited.end),)) if old else b""
    return len(was) != anchor.size or letters(was) == letters(new.compact_of(found.spans))


def may_hold(anchor: Anchor, old: Source | None, new: Source) -> bool:
    """Whether the file has the symbol's name or the span's words. If not, that spares a parse."""
    cited = anchor.citation
    if cited.symbol:
        return cited.symbol.rpartition(".")[2].encode() in new.compact
    text = b"\n".join(old.lines[cited.start - 1 : cited.end]) if old else b""
    return all(word in new.compact for word in re.findall(rb"\b[A-Za-z_]{3,}\b", text))


def _taken_again(anchor: Anchor, old: Source) -> Anchor:
    cited = anchor.citation
    if cited.symbol and cited.symbol not in old.names:
        return anchor  # a repaired citation has a new name for its old text
    if not old.rows_in((cited.start, cited.end)):
        return anchor
    return anchor._replace(meaning=take_anchor(old, cited, "").meaning)


def _by_meaning(anchor: Anchor, old: Source | None, new: Source, found: Found) -> Found:
    if not (was := anchor.meaning):
        is_span = found.fate is Fate.SAME and not anchor.citation.symbol
        how = how_it_left_its_block(anchor, new, found.spans[0]) if is_span else ""
        return Found(Fate.EDITED, found.spans, detail=how) if how else found
    if found.fate is not Fate.SAME and not anchor.citation.symbol:
        return _reformatted_span(anchor, old, new, found) or found
    now = meaning_of(new, found.spans, found.symbol)
    if found.fate is not Fate.SAME and (not was.form or was.content != now.content):
        return found
    how = _how_it_left_its_scopes(anchor, old, new, found.spans[0], now.scopes)
    if now.spacing != was.spacing and (found.fate is Fate.SAME or not was.form):
        # A span whose lines were joined has other edges, and its form vouches for its strings.
        is_joined = not anchor.citation.symbol and _reformatted_span(anchor, old, new, found)
        how = how or ("" if is_joined else "white space that means something differs")
    if now.related != was.related:
        how = how or "another statement that goes to define it differs"
    if how and not anchor.citation.symbol:
        twin = _reformatted_span(anchor, old, new, Found(Fate.GONE)) or _twin(anchor, new)
        return twin or found._replace(fate=Fate.EDITED, detail=how)
    return found._replace(fate=Fate.EDITED if how else Fate.SAME, detail=how)


def _reformatted_span(
    anchor: Anchor, old: Source | None, new: Source, found: Found
) -> Found | None:
    """The span by its normal form, if its scopes still hold that as often as they did."""
    assert anchor.meaning
    region = new.names.get(anchor.scope) or new.everything
    spans = [
        span
        for span, scopes, rest in places_of_form(new, anchor.meaning, region)
        if not _how_it_left_its_scopes(anchor, old, new, span, scopes)
        and not _has_grown(anchor, old, new, span, rest)
    ]
    if found.fate is Fate.EDITED and found.detail != AMBIGUOUS and anchor.meaning.twins == 1:
        # An edit was found in its place, so the very same lines elsewhere are a copy.
        (start, end), plain = found.spans[0], new.copies(anchor)
        spans = [each for each in spans if each not in plain or start <= each[1] <= end]
    if len(spans) < max(anchor.meaning.twins, 1):
        return None
    near = found.spans[0][0] if found.spans else anchor.citation.start
    return Found(Fate.SAME, (min(spans, key=lambda span: abs(span[0] - near)),))


def _has_grown(anchor: Anchor, old: Source | None, new: Source, span: Span, rest: bytes) -> bool:
    """Whether the rest of its line is new, as in `class Pool < Base`, and was not joined to it."""
    if not (words := re.sub(rb"[\W\d_]", b"", rest)):
        return False
    if not old:
        return new.neighbours(span)[1] == anchor.after
    below = old.compact_of(((anchor.citation.end + 1, anchor.citation.end + len(rest)),))
    return not re.sub(rb"[\W\d_]", b"", below).startswith(words)


def _twin(anchor: Anchor, new: Source) -> Found | None:
    """With no grammar: the wrong one of several copies may have been taken for the cited one."""
    assert anchor.meaning
    copies = [] if new.grammar else new.copies(anchor)
    spans = [each for each in copies if context_of(new, (each,)).context == anchor.meaning.context]
    if len(spans) < max(anchor.meaning.twins, 1):
        return None
    return Found(Fate.SAME, (max(spans, key=lambda span: alike_sides(anchor, new, span)),))


def _how_it_left_its_scopes(
    anchor: Anchor, old: Source | None, new: Source, span: Span, now: Labels
) -> str:
    """Empty if it did not. A scope is renamed only if the old name is gone and the new one new."""
    assert anchor.meaning
    was = anchor.meaning.scopes
    if new.path != anchor.citation.path:
        was, now = (tuple(each for each in chain if each[0] != MODULE) for chain in (was, now))
    if was == now:
        return ""
    if (places := renamed_at(was, now)) is not None and all(
        not has_scope(new, (*now[:place], was[place]))
        and (not has_scope(old, (*was[:place], now[place])) if old else _stayed(anchor, new, span))
        for place in places
    ):
        return ""
    cited = (anchor.citation.start, anchor.citation.end)
    if old and is_misread(old, new) and rough_scopes(old, cited) == rough_scopes(new, span):
        return ""
    if not old and UNREADABLE in (*was, *now) and alike_sides(anchor, new, span) == 2:
        return ""
    return how_they_differ(was, now)


def _stayed(anchor: Anchor, new: Source, span: Span) -> bool:
    return not anchor.before or alike_sides(anchor, new, span) > 0
