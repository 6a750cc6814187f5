"""Puts the notes that a plan finds in order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, filterfalse
from math import sqrt

from attic.search.collection import Collection, Scores, add_scores, idf
from attic.search.planning import Clause, Plan

ARCHIVED = 0.7
"""What an archived note's score is worth."""
RERANKED = 50
NEIGHBOURS = 0.3
"""The share of two words' weight that the leading notes earn for holding them side by side."""


def match(plan: Plan) -> Scores:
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


def rank(collection: Collection, plan: Plan, scores: Scores) -> list[str]:
    """Notes with all the words, then the rest; ties by id. Raises `scores` to agree with that."""
    for id in scores.keys() & collection.archived:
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
        _reward_neighbours(collection, plan, best, scores)
        for id in best if tier is rest else ():
            scores[id] *= sqrt(sum(id in holders for holders in found))
        tier[:RERANKED] = sorted(best, key=scores.__getitem__, reverse=True)
    lead = scores[rest[0]] if rest else 0.0
    scores.update({id: scores[id] + lead for id in first})
    return first + rest


def _telling(plan: Plan) -> list[Clause]:
    return [clause for clause in plan.clauses if not clause.vague]


def _reward_neighbours(collection: Collection, plan: Plan, ids: list[str], scores: Scores) -> None:
    """Words that stand together in a note, as they do in the query, are about the same thing."""
    for pair in plan.neighbours if len(ids) > 1 else ():
        if holders := list(compress(ids, collection.holding(pair, ids))):
            counts = (len(collection.term(term).ids) for term in (pair[0], pair[-1]))
            reward = NEIGHBOURS * sum(idf(count, collection.size) for count in counts)
            scores.update({id: scores[id] + reward for id in holders})


def _common(found: Sequence[Scores]) -> set[str]:
    fewest, *others = sorted(found, key=len)
    common = set(fewest)
    for scores in others:
        common = scores.keys() & common
    return common
