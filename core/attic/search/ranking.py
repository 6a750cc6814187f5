"""Every match of a query, in order. What takes longer is worked out for the rows asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from collections.abc import Collection as Ids
from contextlib import suppress

from attic.errors import AtticError
from attic.files import read_bytes
from attic.search.collection import Collection, Scores, idf
from attic.search.filters import Facets, count_facets, passing
from attic.search.highlighting import Highlighter, Ranges
from attic.search.planning import Plan, find_exactly, plan, with_flags
from attic.search.query import Query
from attic.search.results import Hit
from attic.search.scoring import match, rank
from attic.search.segment import Card
from attic.search.sources import Source
from attic.store.document import Document

FindStale = Callable[[Ids[str]], Ids[str]]
"""Given some ids, those of them that are stale."""


class Ranking:
    def __init__(
        self,
        collection: Collection,
        ids: list[str],
        scores: Mapping[str, float],
        planned: Plan | None = None,
        find_stale: FindStale | None = None,
    ) -> None:
        self.ids = ids
        self.correction = planned.correction if planned else None
        self.only_filler = bool(planned and planned.only_filler)
        self._collection, self._scores, self._find_stale = collection, scores, find_stale
        self._clauses = clauses = planned.clauses if planned else ()
        self._highlighter = Highlighter(*(word for each in clauses for word in each.found.words))
        self._hits: dict[str, Hit] = {}

    def card(self, id: str) -> Card:
        return self._collection.card(id)

    def source(self, id: str) -> Source:
        return self._collection.locate(id)[0].source

    def score(self, id: str) -> float:
        return self._scores.get(id, 0.0)

    def coverage(self, id: str) -> tuple[float, int]:
        """The note's share of the query by weight, and its words of it, those in the head twice."""
        card, held, missing, words = self.card(id), 0.0, 0.0, 0
        head = " ".join((card.title, *card.tags, *card.files))
        for scores, marks, _ in (clause.found for clause in self._clauses if not clause.vague):
            weight = idf(max(len(scores), 1), self._collection.size)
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
        cards = list(map(self._collection.cards.__getitem__, self.ids))
        return count_facets(cards, len(self._find_stale(self.ids)) if self._find_stale else None)


def answer(collection: Collection, query: Query, find_stale: FindStale) -> Ranking:
    if not query.has_words:
        kept = _narrowed(collection, query, collection.cards.keys(), find_stale)
        ids = [id for id in collection.newest_first if id in kept]
        return Ranking(collection, ids, {}, None, find_stale)
    query = with_flags(collection, query)
    planned = plan(collection, query)
    scores = match(planned)
    if query.filters or query.unwanted:
        scores = _only(scores, _narrowed(collection, query, scores.keys(), find_stale))
    ids = rank(collection, planned, scores)
    return Ranking(collection, ids, scores, planned, find_stale)


def _only(scores: Scores, ids: Ids[str]) -> Scores:
    return scores if len(ids) == len(scores) else {id: scores[id] for id in ids}


def _narrowed(
    collection: Collection, query: Query, ids: Ids[str], find_stale: FindStale
) -> set[str]:
    kept = set(ids)
    for words in query.unwanted:
        kept.difference_update(find_exactly(collection, words).scores)
    # Judging is the slow test, so it sees only the notes that passed the others.
    asks = {group: any(one.asks_about("stale") for one in group) for group in query.filters}
    for group in sorted(asks, key=asks.__getitem__):
        kept = passing(collection, kept, group, find_stale(kept) if asks[group] else ())
    return kept
