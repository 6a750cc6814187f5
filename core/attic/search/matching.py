"""Which notes hold one word, one piece of code or one phrase."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import chain, compress, islice, pairwise, product
from typing import NamedTuple

from attic.search.analysis import COMMON, Compound, Name, Token, is_filler, stem
from attic.search.corpus import (
    UNFINISHED,
    Corpus,
    Postings,
    Scores,
    add_scores,
    best_scores,
)

Terms = tuple[str, ...]

_MOST_SPELLINGS = 16
_LONGEST_HALF = 12
_ANOTHER_FORM, _IN_A_COMPOUND = 0.9, 0.5
"""What each is worth, beside the word as it was typed."""


class Highlight(NamedTuple):
    """What to highlight: these terms in a row, and then any word that starts with `prefix`."""

    terms: Terms
    prefix: str = ""


class Matches(NamedTuple):
    scores: Scores
    marks: tuple[Highlight, ...] = ()
    apart: bool = False
    """Whether each mark is a word of its own, and not another spelling of the same."""

    @property
    def words(self) -> list[tuple[Highlight, ...]]:
        return [(mark,) for mark in self.marks] if self.apart else [self.marks]


def either(one: Matches, other: Matches) -> Matches:
    return Matches(best_scores(one.scores, other.scores), one.marks + other.marks)


def find(corpus: Corpus, compound: Compound) -> Matches:
    """By its parts in order, however they are joined. It scores more where it is as written."""
    parts = compound.parts
    found = _word(corpus, parts[0]) if len(parts) == 1 else find_phrase(corpus, [compound])
    for whole in whole_terms(compound):
        more = _term(corpus, whole)
        found = Matches(add_scores(found.scores, more.scores), found.marks + more.marks)
    return found


def whole_terms(compound: Compound) -> Terms:
    """Those that a note has only if it joins the parts too."""
    names = (name.term for name in compound.names if name.parts == compound.parts)
    return tuple(filter(None, (compound.written, *names)))


def find_forms(corpus: Corpus, word: str) -> Matches:
    """In notes of other languages: inflected, behind an article, or inside a compound."""
    found = Matches({})
    for language, notes in corpus.languages.items():
        kept = (shard.segment.word_forms.get(language) for shard in corpus.shards)
        tables = [table for table in kept if table]
        forms = {term for table in tables for term in table.inflected(language, word)}
        longer = {term for table in tables for term in table.containing(language, word)} - forms
        for terms, worth in ((forms, _ANOTHER_FORM), (longer and longer | forms, _IN_A_COMPOUND)):
            scored = zip(*corpus.any_of(terms, worth), strict=True) if terms else ()
            if scores := {id: score for id, score in scored if id in notes}:
                found = either(found, Matches(scores, tuple(Highlight((term,)) for term in terms)))
    return found


def find_scattered(corpus: Corpus, compound: Compound) -> Matches:
    """The notes that hold all its parts, in any order."""
    terms = _terms(compound.parts)
    rarest, *others = _rarest_first(corpus, terms)
    scores = _with_all(rarest.as_scores(), others)
    return Matches(
        scores, tuple(Highlight((term,)) for term in terms if not is_filler(term)), apart=True
    )


def find_unfinished(corpus: Corpus, compounds: Sequence[Compound]) -> Matches:
    """As a phrase whose last part is only the start of a word."""
    *parts, last = (part for compound in compounds for part in compound.parts)
    terms = tuple(part.term for part in parts)
    marks = (Highlight(terms, last.word),)
    if not parts:
        return Matches(corpus.completions(last.word).as_scores(), marks)
    endings = {term for _, term, _ in corpus.spellings(last.word)}
    found = _in_a_row(corpus, terms, endings)
    return Matches(add_scores({}, found, UNFINISHED), marks)


def find_phrase(corpus: Corpus, compounds: Sequence[Compound]) -> Matches:
    if not any(compound.parts for compound in compounds):
        return _term(corpus, compounds[0].written) if compounds else Matches({})
    found = Matches({})
    for terms in _spellings(corpus, compounds):
        found = either(found, Matches(_in_a_row(corpus, terms), (Highlight(terms),)))
    return found


def _term(corpus: Corpus, term: str) -> Matches:
    return Matches(corpus.term(term).as_scores(), (Highlight((term,)),))


def _word(corpus: Corpus, part: Token) -> Matches:
    """Whole or in pieces, so that `sqlite` finds all that `SQLite` does."""
    if not (cuts := _cuts(corpus, part)):
        return _term(corpus, part.term)

    def score() -> Postings:
        scores = corpus.term(part.term).as_scores()
        for terms in cuts:
            apart = add_scores({}, _in_a_row(corpus, terms), 1 / len(terms))
            scores = best_scores(scores, apart)
        return Postings(tuple(scores), array("d", scores.values()))

    marks = tuple(map(Highlight, [(part.term,), *cuts]))
    return Matches(corpus.cached((part.word, "cut"), score).as_scores(), marks)


def _spellings(corpus: Corpus, compounds: Sequence[Compound]) -> list[Terms]:
    """The ways a note may have cut these words: `GitHub` is two parts, and `github` one."""
    choices: list[list[Terms]] = []
    for compound in compounds:
        names = {name.parts[0]: name for name in compound.names}
        parts = iter(compound.parts)
        for part in parts:
            if name := names.get(part):
                own = (part, *islice(parts, len(name.parts) - 1))
                rest = _terms(own[1:])
                finer = (cut + rest for cut in _cuts(corpus, part))
                choices.append([_terms(own), (name.term,), *_cuts(corpus, name), *finer])
            else:
                cuts = () if compound.unspaced else _cuts(corpus, part)
                choices.append([(part.term,), *cuts])
    spellings = product(*(dict.fromkeys(choice) for choice in choices))
    return [tuple(chain(*spelling)) for spelling in islice(spellings, _MOST_SPELLINGS)]


def _terms(parts: Sequence[Token]) -> Terms:
    return tuple(part.term for part in parts)


def _cuts(corpus: Corpus, whole: Token | Name) -> list[Terms]:
    """How the notes take a word apart. One that none has may be two of theirs, like `Node.js`."""
    word = whole.word
    if entries := corpus.spelled(word):
        return sorted(tuple(parts.split()) for _, _, parts in entries if parts)
    if not word.isalpha() or corpus.term(whole.term).ids:
        return []
    halves = ((word[:at], word[at:]) for at in range(1, min(len(word) - 1, _LONGEST_HALF)))
    return [
        (stem(left), stem(right))
        for left, right in halves
        if left != "a" and corpus.spelled(left) and corpus.spelled(right)
    ]


def _in_a_row(corpus: Corpus, terms: Terms, then: set[str] | None = None) -> Scores:
    pairs = [" ".join(pair) for pair in pairwise(terms) if COMMON.issuperset(pair)]
    telling = [term for term in terms if term not in COMMON] + pairs
    rarest, *others = _rarest_first(corpus, telling or terms)
    if then is None and (len(terms) == 1 or (len(terms) == 2 and pairs)):
        return rarest.as_scores()
    held = corpus.have_in_a_row(terms, rarest.ids, then) if rarest.ids else []
    return _with_all(dict(compress(zip(*rarest, strict=True), held)), others)


def _rarest_first(corpus: Corpus, terms: Sequence[str]) -> list[Postings]:
    return sorted(map(corpus.term, dict.fromkeys(terms)), key=lambda found: len(found.ids))


def _with_all(scores: Scores, others: Sequence[Postings]) -> Scores:
    """Those of the notes that are in all the others too, with the scores added up."""
    for ids, more in others if scores else ():
        shared = compress(zip(ids, more, strict=True), map(scores.__contains__, ids))
        scores = {id: scores[id] + score for id, score in shared}
    return scores
