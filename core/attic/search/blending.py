"""Which queries are also ranked by meaning, and how that is weighed against their words."""

from __future__ import annotations

from collections.abc import Callable
from heapq import nlargest
from typing import NamedTuple

from attic.search.certainty import weigh
from attic.search.corpus import Corpus, Scores
from attic.search.planning import QueryPlan
from attic.search.query import Query

MEANING = 0.6
"""Its share of a score. Words have the rest."""
_NEAR, _NEAR_BESIDE_MATCHES = 0.3, 0.25
"""The least cosine of a note with no word of the query. A stray word is often worth less."""
_GOOD_COSINE = 0.4
"""Cosines are measured against the best or this, so that the nearest of far notes gains little."""
_WITHOUT_A_VECTOR = 0.7
"""For a note with no vector, its score for words times this stands in for its nearness."""
_MOST_ADDED, _MOST_TRIED = 10, 300
_MOST_KEPT_FIRST = 5


class Nearness(NamedTuple):
    """Of the notes to one query."""

    cosines: Scores
    passage: Callable[[str], str]
    """Of a note's body, the part that is nearest."""


def prose_of(corpus: Corpus, query: Query, plan: QueryPlan, found: list[str]) -> str:
    """What the model is to read. Empty where words say it all, or it does not know the language."""
    from attic.search.languages import is_in_english, sounds_english

    if plan.only_filler or any(clause.required for clause in plan.clauses):
        return ""
    if any(len(group) > 1 for group in query.wanted):
        return ""
    words = [group[0].text for group in query.wanted]
    has_name = any(len(clause.terms) > 1 and clause.found.scores for clause in plan.clauses)
    if len(words) == 1 and (found or not words[0].isalpha()):
        return ""
    if (has_name and not plan.is_question) or not is_in_english(text := " ".join(words)):
        return ""
    # Keywords show no language, but the note that has them does.
    theirs = [name for name, notes in corpus.languages.items() if not notes.isdisjoint(found[:1])]
    return "" if theirs and not sounds_english(text, theirs) else text


def nearest_unmatched(
    cosines: Scores, scores: Scores, passing: Callable[[list[str]], set[str]]
) -> list[str]:
    """The notes to add to those that words found, of those `passing` the query's filters."""
    least = _NEAR_BESIDE_MATCHES if scores else _NEAR
    near = (id for id, cosine in cosines.items() if cosine >= least and id not in scores)
    tried = nlargest(_MOST_TRIED, near, key=cosines.__getitem__)
    return list(filter(passing(tried).__contains__, tried))[:_MOST_ADDED]


def blend(
    corpus: Corpus, plan: QueryPlan, ids: list[str], scores: Scores, cosines: Scores
) -> Scores:
    """`ids` are in the order of their `scores`, which those that only meaning found do not have."""
    best_score = max(scores.values(), default=0.0) or 1.0
    best_cosine = max([_GOOD_COSINE, *(cosines.get(id, 0.0) for id in ids)])
    blended = {}
    for id in ids:
        words, cosine = scores.get(id, 0.0) / best_score, cosines.get(id)
        near = _WITHOUT_A_VECTOR * words if cosine is None else max(cosine, 0.0) / best_cosine
        blended[id] = (1 - MEANING) * words + MEANING * near * corpus.weight_of(id)
    # A vector knows only how a note begins, and must not bury one that says just this further on.
    for id in filter(scores.__contains__, ids[:_MOST_KEPT_FIRST]):
        if weigh(corpus, plan, id).is_beyond_doubt:
            blended[id] += 1
    return blended
