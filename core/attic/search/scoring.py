"""Puts the notes that a plan finds in order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

from attic.search.collection import Collection, Scores, add_scores, idf
from attic.search.planning import KEYWORDS, Plan

ARCHIVED = 0.7
"""What an archived note's score is worth."""
RERANKED = 50
NEIGHBOURS = 0.3
"""The share of two words' weight that the leading notes earn for holding them side by side."""


def match(plan: Plan) -> tuple[Scores, set[str]]:
    """Each matching note's BM25 score, and the notes that hold all of a few keywords."""
    clauses = [clause for clause in plan.clauses if not clause.vague]
    complete: set[str] = set()
    if 1 < len(clauses) <= KEYWORDS:
        complete = _common([clause.found.scores for clause in clauses])
    required = [clause.found.scores for clause in clauses if clause.required]
    allowed = _common(required) if required and len(clauses) > 1 else None
    scores: Scores = {}
    for clause in clauses:
        scores = add_scores(scores, clause.found.scores)
    for clause in plan.clauses:
        if clause.vague:
            for id in scores.keys() & clause.found.scores.keys():
                scores[id] += clause.found.scores[id]
    return scores if allowed is None else {id: scores[id] for id in allowed}, complete


def rank(collection: Collection, plan: Plan, scores: Scores, complete: set[str]) -> list[str]:
    """Best first, with ties in the order of their ids. Raises `scores` to agree with the order."""
    for id in scores.keys() & collection.archived:
        scores[id] *= ARCHIVED
    if complete and len(complete := complete & scores.keys()) < len(scores):
        lead = max(scores.values())
        for id in complete:
            scores[id] += lead
    ids = sorted(sorted(scores), key=scores.__getitem__, reverse=True)
    if plan.neighbours and len(ids) > 1:
        best = ids[:RERANKED]
        # Words that stand together in a note, as in the query, are about the same thing.
        for pair in plan.neighbours:
            if holders := list(compress(best, collection.holding(pair, best))):
                rarities = (
                    idf(len(collection.term(t).ids), collection.size) for t in (pair[0], pair[-1])
                )
                reward = NEIGHBOURS * sum(rarities)
                scores.update({id: scores[id] + reward for id in holders})
        ids[:RERANKED] = sorted(best, key=scores.__getitem__, reverse=True)
    return ids


def _common(found: Sequence[Scores]) -> set[str]:
    fewest, *others = sorted(found, key=len)
    common = set(fewest)
    for scores in others:
        common = scores.keys() & common
    return common
