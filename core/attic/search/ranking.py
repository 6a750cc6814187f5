"""Every match of a query, in order. What takes longer is worked out for the rows asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from collections.abc import Collection as Ids
from contextlib import suppress
from itertools import compress, filterfalse
from math import sqrt

from attic.errors import AtticError
from attic.files import read_bytes
from attic.search.corpus import Corpus, Scores, add_scores, idf
from attic.search.filters import Facets, count_facets, passing
from attic.search.highlighting import Highlighter, Ranges
from attic.search.planning import Clause, QueryPlan, find_exactly, plan, with_flags
from attic.search.query import Query
from attic.search.results import Hit
from attic.search.segment import Card
from attic.search.sources import Location
from attic.store.document import Document

ARCHIVED = 0.7
"""What an archived note's score is worth."""
RERANKED = 50
NEIGHBOURS = 0.3
"""The share of two words' weight that the leading notes earn for holding them side by side."""
FindStale = Callable[[Ids[str]], Ids[str]]
"""Given some ids, those of them that are stale."""


class Ranking:
    def __init__(
        self,
        corpus: Corpus,
        ids: list[str],
        scores: Mapping[str, float],
        planned: QueryPlan | None = None,
        find_stale: FindStale | None = None,
    ) -> None:
        self.ids = ids
        self.correction = planned.correction if planned else None
        self.only_filler = bool(planned and planned.only_filler)
        self._corpus, self._scores, self._find_stale = corpus, scores, find_stale
        self._clauses = clauses = planned.clauses if planned else ()
        self._highlighter = Highlighter(*(word for each in clauses for word in each.found.words))
        self._hits: dict[str, Hit] = {}

    def card(self, id: str) -> Card:
        return self._corpus.card(id)

    def source(self, id: str) -> Location:
        return self._corpus.locate(id)[0].source

    def score(self, id: str) -> float:
        return self._scores.get(id, 0.0)

    def coverage(self, id: str) -> tuple[float, int]:
        """The note's share of the query by weight, and its words of it, those in the head twice."""
        card, held, missing, words = self.card(id), 0.0, 0.0, 0
        head = " ".join((card.title, *card.tags, *card.files))
        for scores, marks, _ in (clause.found for clause in self._clauses if not clause.vague):
            weight = idf(max(len(scores), 1), self._corpus.size)
            if id in scores:  # code or a phrase weighs as much as its parts
                held += weight * max([1, *(len(mark.terms) for mark in marks)])
                words += 2 if Highlighter(marks).ranges(head) else 1
            else:
                missing += weight
        return held / (held + missing), words

    def highlights(self, text: str) -> Ranges:
        return self._highlighter.ranges(text)

    def hit(self, id: str, body: str | None = None) -> Hit:
        """Reads the note for its snippet, unless given its body."""
        if id not in self._hits:
            card, (store, branch) = self.card(id), self.source(id)
            if body is None:
                with suppress(AtticError, ValueError):  # it has changed; the next search will know
                    body = Document.from_bytes(read_bytes(f"{store.root}/{card.key}") or b"").body
            snippet, ranges = self._highlighter.snippet(body or "")
            if not ranges and (in_hook := self.highlights(card.hook)) and card.hook != card.title:
                snippet, ranges = card.hook, in_hook
            self._hits[id] = Hit(
                *(id, card.key, card.title, card.kind, card.date, card.tags),
                *(card.pinned, card.archived, self.score(id), snippet, ranges),
                *(self.highlights(card.title), store, branch),
            )
        return self._hits[id]

    def facets(self) -> Facets:
        """How many matches have each value of each filter, the commonest first."""
        cards = list(map(self._corpus.cards.__getitem__, self.ids))
        return count_facets(cards, len(self._find_stale(self.ids)) if self._find_stale else None)


def answer(corpus: Corpus, query: Query, find_stale: FindStale) -> Ranking:
    if not query.has_words:
        kept = _narrowed(corpus, query, corpus.cards.keys(), find_stale)
        ids = [id for id in corpus.newest_first if id in kept]
        return Ranking(corpus, ids, {}, None, find_stale)
    query = with_flags(corpus, query)
    planned = plan(corpus, query)
    scores = match(planned)
    if query.filters or query.unwanted:
        scores = _only(scores, _narrowed(corpus, query, scores.keys(), find_stale))
    ids = rank(corpus, planned, scores)
    return Ranking(corpus, ids, scores, planned, find_stale)


def _only(scores: Scores, ids: Ids[str]) -> Scores:
    return scores if len(ids) == len(scores) else {id: scores[id] for id in ids}


def _narrowed(corpus: Corpus, query: Query, ids: Ids[str], find_stale: FindStale) -> set[str]:
    kept = set(ids)
    for words in query.unwanted:
        kept.difference_update(find_exactly(corpus, words).scores)
    # Judging is the slow test, so it sees only the notes that passed the others.
    asks = {group: any(one.asks_about("stale") for one in group) for group in query.filters}
    for group in sorted(asks, key=asks.__getitem__):
        kept = passing(corpus, kept, group, find_stale(kept) if asks[group] else ())
    return kept


def match(plan: QueryPlan) -> Scores:
    """Each matching note's BM25 score."""
    clauses = sorted(_telling(plan), key=lambda clause: len(clause.found.scores), reverse=True)
    scores = dict(clauses[0].found.scores) if clauses else {}
    for clause in clauses[1:]:
        add_scores(scores, clause.found.scores)
    for clause in plan.clauses:
        if clause.vague:
            for id in scores.keys() & clause.found.scores.keys():
                scores[id] += clause.found.scores[id]
    if len(clauses) > 1 and (required := [one.found.scores for one in clauses if one.required]):
        return {id: scores[id] for id in _common(required)}
    return scores


def rank(corpus: Corpus, plan: QueryPlan, scores: Scores) -> list[str]:
    """Notes with all the words, then the rest; ties by id. Raises `scores` to agree with that."""
    for id in scores.keys() & corpus.archived:
        scores[id] *= ARCHIVED
    ids = sorted(sorted(scores), key=scores.__getitem__, reverse=True)
    found = [clause.found.scores for clause in _telling(plan)]
    if len(found) < 2:
        return ids
    complete = _common(found)
    first, rest = (
        list(filter(complete.__contains__, ids)),
        list(filterfalse(complete.__contains__, ids)),
    )
    for tier in (first, rest):
        best = tier[:RERANKED]
        _reward_neighbours(corpus, plan, best, scores)
        for id in best if tier is rest else ():
            scores[id] *= sqrt(sum(id in holders for holders in found))
        tier[:RERANKED] = sorted(best, key=scores.__getitem__, reverse=True)
    lead = scores[rest[0]] if rest else 0.0
    scores.update({id: scores[id] + lead for id in first})
    return first + rest


def _telling(plan: QueryPlan) -> list[Clause]:
    return [clause for clause in plan.clauses if not clause.vague]


def _reward_neighbours(corpus: Corpus, plan: QueryPlan, ids: list[str], scores: Scores) -> None:
    """Words that stand together in a note, as they do in the query, are about the same thing."""
    for pair in plan.neighbours if len(ids) > 1 else ():
        if holders := list(compress(ids, corpus.holding(pair, ids))):
            counts = (len(corpus.term(term).ids) for term in (pair[0], pair[-1]))
            reward = NEIGHBOURS * sum(idf(count, corpus.size) for count in counts)
            scores.update({id: scores[id] + reward for id in holders})


def _common(found: Sequence[Scores]) -> set[str]:
    fewest, *others = sorted(found, key=len)
    common = set(fewest)
    for scores in others:
        common = scores.keys() & common
    return common
