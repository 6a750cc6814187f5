"""Which notes hold one word, one piece of code or one phrase."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import chain, compress, islice, pairwise, product
from typing import NamedTuple

from attic.search.analysis import Compound, Name, Part
from attic.search.collection import (
    UNFINISHED,
    Collection,
    Postings,
    Scores,
    add_scores,
    best_scores,
)
from attic.search.words import COMMON, is_filler, stem

Terms = tuple[str, ...]

_MOST_SPELLINGS = 16
_LONGEST_HALF = 12


class Mark(NamedTuple):
    """What to highlight: these terms in a row, and then any word that starts with `prefix`."""

    terms: Terms
    prefix: str = ""


class Found(NamedTuple):
    scores: Scores
    marks: tuple[Mark, ...] = ()
    apart: bool = False
    """Whether each mark is a word of its own, and not another spelling of the same."""

    @property
    def words(self) -> list[tuple[Mark, ...]]:
        return [(mark,) for mark in self.marks] if self.apart else [self.marks]


def either(one: Found, other: Found) -> Found:
    return Found(best_scores(one.scores, other.scores), one.marks + other.marks)


def find(collection: Collection, compound: Compound) -> Found:
    """By its parts in order, however they are joined. It scores more where it is as written."""
    parts = compound.parts
    found = _word(collection, parts[0]) if len(parts) == 1 else find_phrase(collection, [compound])
    wholes = [compound.written, *(name.term for name in compound.names if name.parts == parts)]
    for whole in filter(None, wholes):
        more = _term(collection, whole)
        found = Found(add_scores(found.scores, more.scores), found.marks + more.marks)
    return found


def find_scattered(collection: Collection, compound: Compound) -> Found:
    """The notes that hold all its parts, in any order."""
    terms = _terms(compound.parts)
    rarest, *others = _rarest_first(collection, terms)
    scores = _with_all(rarest.as_scores(), others)
    return Found(scores, tuple(Mark((term,)) for term in terms if not is_filler(term)), apart=True)


def find_unfinished(collection: Collection, compounds: Sequence[Compound]) -> Found:
    """As a phrase whose last part is only the start of a word."""
    *parts, last = (part for compound in compounds for part in compound.parts)
    terms = tuple(part.term for part in parts)
    marks = (Mark(terms, last.word),)
    if not parts:
        return Found(collection.completions(last.word).as_scores(), marks)
    endings = {term for _, term, _ in collection.entries(last.word)}
    found = _in_a_row(collection, terms, endings)
    return Found(add_scores({}, found, UNFINISHED), marks)


def find_phrase(collection: Collection, compounds: Sequence[Compound]) -> Found:
    if not any(compound.parts for compound in compounds):
        return _term(collection, compounds[0].written) if compounds else Found({})
    found = Found({})
    for terms in _spellings(collection, compounds):
        found = either(found, Found(_in_a_row(collection, terms), (Mark(terms),)))
    return found


def _term(collection: Collection, term: str) -> Found:
    return Found(collection.term(term).as_scores(), (Mark((term,)),))


def _word(collection: Collection, part: Part) -> Found:
    """Whole or in pieces, so that `sqlite` finds all that `SQLite` does."""
    if not (cuts := _cuts(collection, part)):
        return _term(collection, part.term)

    def score() -> Postings:
        scores = collection.term(part.term).as_scores()
        for terms in cuts:
            apart = add_scores({}, _in_a_row(collection, terms), 1 / len(terms))
            scores = best_scores(scores, apart)
        return Postings(tuple(scores), array("d", scores.values()))

    marks = tuple(map(Mark, [(part.term,), *cuts]))
    return Found(collection.cached((part.word, "cut"), score).as_scores(), marks)


def _spellings(collection: Collection, compounds: Sequence[Compound]) -> list[Terms]:
    """The ways a note may have cut these words: `GitHub` is two parts, and `github` one."""
    choices: list[list[Terms]] = []
    for compound in compounds:
        names = {name.parts[0]: name for name in compound.names}
        parts = iter(compound.parts)
        for part in parts:
            if name := names.get(part):
                own = (part, *islice(parts, len(name.parts) - 1))
                rest = _terms(own[1:])
                finer = (cut + rest for cut in _cuts(collection, part))
                choices.append([_terms(own), (name.term,), *_cuts(collection, name), *finer])
            else:
                cuts = () if compound.unspaced else _cuts(collection, part)
                choices.append([(part.term,), *cuts])
    spellings = product(*(dict.fromkeys(choice) for choice in choices))
    return [tuple(chain(*spelling)) for spelling in islice(spellings, _MOST_SPELLINGS)]


def _terms(parts: Sequence[Part]) -> Terms:
    return tuple(part.term for part in parts)


def _cuts(collection: Collection, whole: Part | Name) -> list[Terms]:
    """How the notes take a word apart. One that none has may be two of theirs, like `Node.js`."""
    word = whole.word
    if entries := collection.spelled(word):
        return sorted(tuple(parts.split()) for _, _, parts in entries if parts)
    if not word.isalpha() or collection.term(whole.term).ids:
        return []
    halves = ((word[:at], word[at:]) for at in range(1, min(len(word) - 1, _LONGEST_HALF)))
    return [
        (stem(left), stem(right))
        for left, right in halves
        if left != "a" and collection.spelled(left) and collection.spelled(right)
    ]


def _in_a_row(collection: Collection, terms: Terms, then: set[str] | None = None) -> Scores:
    pairs = [" ".join(pair) for pair in pairwise(terms) if COMMON.issuperset(pair)]
    telling = [term for term in terms if term not in COMMON] + pairs
    rarest, *others = _rarest_first(collection, telling or terms)
    if then is None and (len(terms) == 1 or (len(terms) == 2 and pairs)):
        return rarest.as_scores()
    held = collection.holding(terms, rarest.ids, then) if rarest.ids else []
    return _with_all(dict(compress(zip(*rarest, strict=True), held)), others)


def _rarest_first(collection: Collection, terms: Sequence[str]) -> list[Postings]:
    return sorted(map(collection.term, dict.fromkeys(terms)), key=lambda found: len(found.ids))


def _with_all(scores: Scores, others: Sequence[Postings]) -> Scores:
    """Those of the notes that are in all the others too, with the scores added up."""
    for ids, more in others if scores else ():
        shared = compress(zip(ids, more, strict=True), map(scores.__contains__, ids))
        scores = {id: scores[id] + score for id, score in shared}
    return scores
