"""Puts the notes that a plan finds in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from attic.search.collection import Collection, Scores, add_scores
from attic.search.planning import Plan
from attic.search.words import is_filler

ARCHIVED = 0.7
"""What an archived note's score is worth."""
KEYWORDS = 3
"""Up to this many words are keywords, all of them meant. More are a description."""
RERANKED = 50
NEIGHBOURS = 0.3
FEEDBACK_NOTES, FEEDBACK_TERMS, FEEDBACK = 5, 10, 0.5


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
            _add_within(scores, clause.found.scores, 1.0)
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
        best = {id: collection.sequence(id) for id in ids[:RERANKED]}
        _reward_neighbours(collection, plan.neighbours, best, scores)
        if len(plan.clauses) > KEYWORDS:
            _reward_shared_subject(collection, best, scores, len(plan.clauses))
        ids[:RERANKED] = sorted(best, key=scores.__getitem__, reverse=True)
    return ids


def _common(found: Sequence[Scores]) -> set[str]:
    fewest, *others = sorted(found, key=len)
    common = set(fewest)
    for scores in others:
        common = scores.keys() & common
    return common


def _add_within(scores: Scores, more: Scores, weight: float) -> None:
    for id in scores.keys() & more.keys():
        scores[id] += weight * more[id]


def _reward_neighbours(
    collection: Collection, pairs: Sequence[bytes], best: dict[str, bytes], scores: Scores
) -> None:
    """Words that stand together in a note, as they do in the query, are about the same thing."""
    for pair in pairs:
        if holders := [id for id, sequence in best.items() if pair in sequence]:
            first, *_, last = pair.decode().split()
            reward = NEIGHBOURS * (collection.rarity(first) + collection.rarity(last))
            for id in holders:
                scores[id] += reward


def _reward_shared_subject(
    collection: Collection, best: dict[str, bytes], scores: Scores, words: int
) -> None:
    """Relevance feedback: what the leading notes have in common is what the question is about.

    It only reorders notes that match the question itself.
    """
    leaders = sorted(best, key=scores.__getitem__, reverse=True)[:FEEDBACK_NOTES]
    weights: Scores = {}
    seen: Counter[str] = Counter()
    for id in leaders:
        terms = best[id][:20000].decode(errors="ignore").split()
        counts = Counter(terms)
        seen.update(counts.keys())
        add_scores(weights, dict(counts), scores[id] / len(terms))
    shared = [t for t in weights if seen[t] > 1 and len(t) > 1 and not is_filler(t)]
    shared = sorted(shared, key=weights.__getitem__, reverse=True)[: 3 * FEEDBACK_TERMS]
    chosen = sorted(shared, key=lambda t: -weights[t] * collection.rarity(t))[:FEEDBACK_TERMS]
    total = sum(weights[term] for term in chosen)
    for term in chosen:
        found = collection.term(term).as_scores()
        for id in best.keys() & found.keys():
            scores[id] += FEEDBACK * words * weights[term] / total * found[id]
