"""Notes like a given text: related ones, and ones that probably say the same."""

from __future__ import annotations

from collections import Counter
from functools import cache
from heapq import nlargest
from itertools import pairwise
from math import log, sqrt

from attic.search.analysis import is_telling, terms_of
from attic.search.corpus import Corpus, Scores, add_scores
from attic.search.ranking import Ranking

RELATED = 0.14
DUPLICATE = 0.55
"""The least cosine of two notes' weighted words."""
_NEAR, _SAME_MEANING = 0.55, 0.8
"""The same, of their vectors."""
_SAME_TITLE = 0.8
_LIKE_TITLE, _LIKE_TEXT = 0.5, 0.4
_REPEATED, _FEWEST_PAIRS = 0.7, 4
"""A body is a repeat, under any title, if a note has this share of its pairs of words."""
_COMPARED = 5
_LONGEST_READ = 20_000
_MOST_PARTS = 3_000
_MOST_TERMS = 150
_SEARCHED_TERMS = 15
_HEAD_COUNT = 2


def related(corpus: Corpus, id: str, limit: int, cosines: Scores) -> Ranking:
    """`cosines` are of the notes' vectors to this one's, where there are vectors."""
    likeness, scores = _Likeness(corpus, *_head_and_body(corpus, id)), {}
    for other in {*likeness.candidates(limit + 5, without=id), *_nearest(cosines, id, limit)}:
        words = likeness.of_text(*_head_and_body(corpus, other))
        meaning = cosines.get(other, words)
        if words >= RELATED or meaning >= _NEAR:
            scores[other] = (words + meaning) / 2 * corpus.weight_of(other)
    return _ranking(corpus, scores, limit)


def duplicates(
    corpus: Corpus, title: str, body: str, without: str | None, cosines: Scores
) -> Ranking:
    """A note's tags, citations and summary are left out, since the new text has none."""
    terms = terms_of(body[:_LONGEST_READ])
    likeness, pairs = _Likeness(corpus, terms_of(title), terms), _pairs(terms)
    scores = {}
    compared = {*likeness.candidates(_COMPARED, without=without), *_nearest(cosines, without)}
    for other, entry in corpus.entries_of(compared).items():
        its_title, its_body = terms_of(entry.title), _head_and_body(corpus, other)[1]
        text, heading = likeness.of_text(its_title, its_body), likeness.of_title(its_title)
        repeated = len(pairs & _pairs(its_body))
        if (
            text >= DUPLICATE
            or cosines.get(other, 0.0) >= _SAME_MEANING
            or repeated >= max(_FEWEST_PAIRS, _REPEATED * len(pairs))
            or (heading >= _LIKE_TITLE and text >= _LIKE_TEXT)
            or (heading >= _SAME_TITLE and (text >= RELATED or not body.strip()))
        ):
            scores[other] = (text + cosines.get(other, text)) / 2
    return _ranking(corpus, scores, 3)


def _nearest(cosines: Scores, without: str | None, most: int = _COMPARED) -> list[str]:
    return [id for id in nlargest(most + 1, cosines, key=cosines.__getitem__) if id != without]


def _ranking(corpus: Corpus, scores: Scores, limit: int) -> Ranking:
    return Ranking(corpus, sorted(scores, key=lambda id: (-scores[id], id))[:limit], scores)


def _head_and_body(corpus: Corpus, id: str) -> tuple[list[str], list[str]]:
    shard, number = corpus.locate(id)
    return shard.segment.sequences.read(number, _MOST_PARTS)


class _Likeness:
    def __init__(self, corpus: Corpus, head: list[str], body: list[str]) -> None:
        self._corpus = corpus
        # The 1 keeps a store of a few notes, where every word is rare or everywhere, comparable.
        self._weight = cache(lambda term: 1 + corpus.rarity(term))
        self._head, self._whole = self._vector(head, []), self._vector(head, body)

    def candidates(self, most: int, *, without: str | None) -> list[str]:
        """The best matches for the text's most telling words."""
        scores: Scores = {}
        searched = 0
        for term in sorted(self._whole, key=self._whole.__getitem__, reverse=True):
            found = self._corpus.term(term).as_scores()
            found.pop(without or "", None)
            add_scores(scores, found, self._whole[term] / 2)
            searched += bool(found)
            if searched == _SEARCHED_TERMS:
                break
        return sorted(scores, key=lambda id: (-scores[id], id))[:most]

    def of_text(self, head: list[str], body: list[str]) -> float:
        return _cosine(self._whole, self._vector(head, body))

    def of_title(self, title: list[str]) -> float:
        return _cosine(self._head, self._vector(title, []))

    def _vector(self, head: list[str], body: list[str]) -> Scores:
        counts = Counter(term for term in head * _HEAD_COUNT + body if is_telling(term))
        common = counts.most_common(_MOST_TERMS)
        weights = {term: (1 + log(count)) * self._weight(term) for term, count in common}
        length = sqrt(sum(weight * weight for weight in weights.values()))
        return {term: weight / length for term, weight in weights.items()}


def _pairs(terms: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(filter(is_telling, terms)))


def _cosine(one: Scores, other: Scores) -> float:
    return sum(weight * other.get(term, 0.0) for term, weight in one.items())
