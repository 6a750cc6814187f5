"""Which notes hold one word, one piece of code or one phrase."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, islice, product
from typing import NamedTuple

from attic.search.analysis import Compound, Part
from attic.search.collection import Collection, Scores, add_scores, best_scores
from attic.search.words import is_filler

Terms = tuple[str, ...]

_UNFINISHED = 0.5
"""What a completion is worth, beside the word as it was typed."""
_MOST_SPELLINGS = 16


class Mark(NamedTuple):
    """What to highlight: these terms in a row, and then any word that starts with `prefix`."""

    terms: Terms
    prefix: str = ""


class Found(NamedTuple):
    scores: Scores
    marks: tuple[Mark, ...] = ()


def either(one: Found, other: Found) -> Found:
    return Found(best_scores(one.scores, other.scores), one.marks + other.marks)


def find(collection: Collection, compound: Compound) -> Found:
    """By its parts in order, however they are joined. It scores more where it is as written."""
    parts = compound.parts
    if len(parts) == 1:
        found = _term(collection, parts[0].term)
    else:
        found = find_phrase(collection, [compound])
    wholes = [compound.written, *(name.term for name in compound.names if name.parts == parts)]
    for whole in filter(None, wholes):
        more = _term(collection, whole)
        found = Found(add_scores(found.scores, more.scores), found.marks + more.marks)
    return found


def find_scattered(collection: Collection, compound: Compound) -> Found:
    """The notes that hold all its parts, in any order."""
    terms = tuple(part.term for part in compound.parts)
    scores = _summed(collection, terms, _holding_all(collection, terms))
    return Found(scores, tuple(Mark((term,)) for term in terms if not is_filler(term)))


def find_unfinished(collection: Collection, compounds: Sequence[Compound]) -> Found:
    """As a phrase whose last part is only the start of a word."""
    *parts, last = (part for compound in compounds for part in compound.parts)
    terms = tuple(part.term for part in parts)
    marks = (Mark(terms, last.word),)
    if not parts:
        ids, scores = collection.completions(last.word)
        return Found(dict(zip(ids, map(_UNFINISHED.__mul__, scores), strict=True)), marks)
    # A sequence holds stems, and `runni` is not the start of `run`.
    entries = collection.entries(last.word) if len(last.word) > 2 else ()
    endings = {f"{parts or term} " for _, term, parts in entries}
    endings = {last.word, *(ending for ending in endings if not ending.startswith(last.word))}
    needles = [f" {' '.join(terms)} {ending}".encode() for ending in sorted(endings)]
    holders = collection.holding(needles[:_MOST_SPELLINGS], _holding_all(collection, terms))
    return Found(add_scores({}, _summed(collection, terms, holders), _UNFINISHED), marks)


def find_phrase(collection: Collection, compounds: Sequence[Compound]) -> Found:
    if not any(compound.parts for compound in compounds):
        return _term(collection, compounds[0].written) if compounds else Found({})
    found = Found({})
    for terms in _spellings(collection, compounds):
        holders = _holding_all(collection, terms)
        if len(terms) > 1:
            holders = collection.holding([f" {' '.join(terms)} ".encode()], holders)
        found = either(found, Found(_summed(collection, terms, holders), (Mark(terms),)))
    return found


def _term(collection: Collection, term: str) -> Found:
    return Found(collection.term(term).as_scores(), (Mark((term,)),))


def _spellings(collection: Collection, compounds: Sequence[Compound]) -> list[Terms]:
    """The ways a note may have cut these words: `GitHub` is two parts, and `github` one."""
    choices: list[list[Terms]] = []
    for compound in compounds:
        names = {name.parts[0]: name for name in compound.names}
        parts = iter(compound.parts)
        for part in parts:
            if name := names.get(part):
                own = (part, *islice(parts, len(name.parts) - 1))
                choices.append([_terms(own), (name.term,), *_cuts(collection, name.word)])
            else:
                cuts = () if compound.unspaced else _cuts(collection, part.word)
                choices.append([(part.term,), *cuts])
    spellings = product(*(dict.fromkeys(choice) for choice in choices))
    return [tuple(chain(*spelling)) for spelling in islice(spellings, _MOST_SPELLINGS)]


def _terms(parts: Sequence[Part]) -> Terms:
    return tuple(part.term for part in parts)


def _cuts(collection: Collection, word: str) -> list[Terms]:
    return sorted(tuple(parts.split()) for _, _, parts in collection.entries(f"{word}\t") if parts)


def _telling(terms: Terms) -> list[str]:
    return list(dict.fromkeys([term for term in terms if not is_filler(term)] or terms))


def _holding_all(collection: Collection, terms: Terms) -> set[str]:
    rarest, *others = sorted((collection.term(term).ids for term in set(terms)), key=len)
    return set(rarest).intersection(*others) if rarest else set()


def _summed(collection: Collection, terms: Terms, ids: set[str]) -> Scores:
    total = dict.fromkeys(ids, 0.0)
    for term in _telling(terms) if ids else ():
        scores = collection.term(term).as_scores()
        total = {id: score + scores[id] for id, score in total.items()}
    return total
