"""Every match of a query, in order. What takes longer is worked out for the rows asked for."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress, filterfalse
from math import sqrt

from attic.catalog.entry import Entry
from attic.catalog.view import View
from attic.errors import AtticError
from attic.files import read_bytes
from attic.freshness.verdict import Verdict
from attic.search.blending import Nearness, blend, nearest_unmatched, prose_of
from attic.search.certainty import sure_among
from attic.search.corpus import ARCHIVED, Corpus, Scores, add_scores, idf
from attic.search.filters import Facets, Judge, count_facets, narrowed, stale_among
from attic.search.highlighting import Highlighter, Ranges
from attic.search.planning import QueryPlan, find_exactly, plan, with_flags
from attic.search.query import Query
from attic.search.results import Hit
from attic.search.sources import NoteSource
from attic.store.document import Document
from attic.store.note import Note

RERANKED = 50
NEIGHBOURS = 0.3
"""The share of two words' weight that the leading notes earn for holding them side by side."""

Meaning = Callable[[str], Nearness | None]
"""Gives None where there is no model, or the vectors are not ready."""


class Ranking:
    def __init__(
        self,
        corpus: Corpus,
        ids: list[str],
        scores: Mapping[str, float],
        planned: QueryPlan | None = None,
        judge: Judge = lambda _: {},
        nearness: Nearness | None = None,
    ) -> None:
        self.ids = ids
        self._nearness, self.by_meaning = nearness, nearness is not None
        self._plan = planned = planned or QueryPlan(())
        self.correction = planned.correction
        self._corpus, self._scores, self._judge = corpus, scores, judge
        words = (word for clause in planned.clauses for word in clause.found.words)
        self._highlighter = Highlighter(*words)
        self._hits: dict[str, Hit] = {}

    def entry(self, id: str) -> Entry:
        """Without its verdict."""
        return self._corpus.entries_of([id])[id]

    def source(self, id: str) -> NoteSource:
        return self._corpus.locate(id)[0].source

    def score(self, id: str) -> float:
        return self._scores.get(id, 0.0)

    def sure(self, most: int, *, archived: bool = True) -> list[str]:
        """The best notes that can be taken as the answer, which are often none."""
        passed_over = frozenset() if archived else self._corpus.archived
        ranked = filterfalse(passed_over.__contains__, self.ids)
        cosines = self._nearness.cosines if self._nearness else {}
        return sure_among(self._corpus, self._plan, ranked, self._scores, cosines)[:most]

    def highlights(self, text: str) -> Ranges:
        return self._highlighter.ranges(text)

    def hit(self, id: str, body: str | None = None) -> Hit:
        """With no verdict, for a caller that has its own. Reads the note, unless given its body."""
        if id not in self._hits:
            entry, store = self.entry(id), self.source(id).store
            if body is None:
                with suppress(AtticError, ValueError):  # it has changed; the next search will know
                    body = Document.from_bytes(read_bytes(store.path_of(entry.key)) or b"").body
            self._hits[id] = self._hit(id, entry, body or "", None)
        return self._hits[id]

    def hits(self, most: int | None = None, *, judged: bool = True) -> list[Hit]:
        """The first matches, each with its verdict as of now. No other note is judged."""
        ids, found = self.ids[:most], {}
        if not judged:
            return [self.hit(id) for id in ids]
        for index, own in self._corpus.by_index(ids).items():
            for note, verdict in index.ask(partial(View.items, keys=own), own):
                found[own[note.key]] = self._hit(own[note.key], note, note.body, verdict)
        return [found[id] for id in ids if id in found]

    def _hit(self, id: str, note: Note | Entry, body: str, verdict: Verdict | None) -> Hit:
        snippet, ranges = self._highlighter.snippet(body)
        if not ranges and (in_summary := self.highlights(note.hook)) and note.hook != note.title:
            snippet, ranges = note.hook, in_summary
        elif not ranges and self._nearness and id in self._nearness.cosines:
            snippet = self._nearness.passage(body)
        source = self.source(id)
        return Hit(
            id=id,
            key=note.key,
            title=note.title,
            kind=note.kind,
            type=note.type or "",
            date=note.date,
            tags=note.tags,
            pinned=note.pinned,
            archived=note.archived,
            score=self.score(id),
            snippet=snippet,
            snippet_ranges=ranges,
            title_ranges=self.highlights(note.title),
            store=source.store,
            branch=source.branch,
            verdict=verdict,
        )

    def facets(self) -> Facets:
        """How many matches have each value of each filter, the commonest first."""
        entries = list(self._corpus.entries_of(self.ids).values())
        return count_facets(entries, len(stale_among(self.ids, self._judge(self.ids))))


def answer(corpus: Corpus, query: Query, judge: Judge, meaning: Meaning | None = None) -> Ranking:
    if not query.has_words:
        kept = _narrowed(corpus, query, corpus.entries.keys(), judge)
        ids = [id for id in corpus.newest_first if id in kept]
        return Ranking(corpus, ids, {}, None, judge)
    query = with_flags(corpus, query)
    planned = plan(corpus, query)
    scores = match(planned)
    if query.filters or query.unwanted:
        scores = _only(scores, _narrowed(corpus, query, scores.keys(), judge))
    ids = rank(corpus, planned, scores)
    prose = prose_of(corpus, query, planned, ids) if meaning else ""
    nearness = meaning(prose) if meaning and prose else None
    if nearness:
        passing = partial(_narrowed, corpus, query, judge=judge)
        ids += nearest_unmatched(nearness.cosines, scores, passing)
        scores = blend(corpus, planned, ids, scores, nearness.cosines)
        ids.sort(key=scores.__getitem__, reverse=True)
    return Ranking(corpus, ids, scores, planned, judge, nearness)


def _only(scores: Scores, ids: Collection[str]) -> Scores:
    return scores if len(ids) == len(scores) else {id: scores[id] for id in ids}


def _narrowed(corpus: Corpus, query: Query, ids: Collection[str], judge: Judge) -> set[str]:
    kept = set(ids)
    for words in query.unwanted:
        kept.difference_update(find_exactly(corpus, words).scores)
    return narrowed(corpus, kept, query.filters, judge)


def match(plan: QueryPlan) -> Scores:
    """Each matching note's BM25 score."""
    clauses = sorted(plan.telling, key=lambda clause: len(clause.found.scores), reverse=True)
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
    found = [clause.found.scores for clause in plan.telling]
    if len(found) < 2 and not plan.name:
        return ids
    # For one name, those that have it as a name: `LogEntry` comes before "log entries".
    named = {id for term in plan.name for id in corpus.term(term).ids}
    complete = named if plan.name else _common(found)
    first = list(filter(complete.__contains__, ids))
    rest = list(filterfalse(complete.__contains__, ids))
    for tier in (first, rest):
        best = tier[:RERANKED]
        _reward_neighbours(corpus, plan, best, scores)
        for id in best if tier is rest else ():
            scores[id] *= sqrt(sum(id in holders for holders in found))
        tier[:RERANKED] = sorted(best, key=scores.__getitem__, reverse=True)
    lead = scores[rest[0]] if rest else 0.0
    scores.update({id: scores[id] + lead for id in first})
    return first + rest


def _reward_neighbours(corpus: Corpus, plan: QueryPlan, ids: list[str], scores: Scores) -> None:
    """Words that stand together in a note, as they do in the query, are about the same thing."""
    for pair in plan.neighbours if len(ids) > 1 else ():
        if holders := list(compress(ids, corpus.have_in_a_row(pair, ids))):
            counts = (len(corpus.term(term).ids) for term in (pair[0], pair[-1]))
            reward = NEIGHBOURS * sum(idf(count, corpus.size) for count in counts)
            scores.update({id: scores[id] + reward for id in holders})


def _common(found: Sequence[Scores]) -> set[str]:
    fewest, *others = sorted(found, key=len)
    common = set(fewest)
    for scores in others:
        common = scores.keys() & common
    return common
