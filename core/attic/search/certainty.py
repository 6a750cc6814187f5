"""Whether a note can be handed over as the answer to a question.

A long note holds most words somewhere, so only those count that stand in its head or together in
one passage. docs/benchmarks.md has the questions by which the thresholds were chosen.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from attic.search.analysis import stem
from attic.search.corpus import Corpus, idf
from attic.search.planning import Clause, QueryPlan
from attic.search.segment import END_OF_HEAD, Sequences

PASSAGE, _PHRASE = 40, 8
"""Lengths in words. Any two words meet in some passage, so a query of two gets the shorter."""
SURE = 3.0
"""The least evidence: about three words of a question of five, or four of eight."""
_BEYOND_DOUBT = 4.5
"""So much needs no support from meaning."""
_SURE_COSINE, _COSINE_FOR_EVIDENCE = 0.54, 0.06
"""A note so near in meaning is the answer. Each unit of evidence stands in for some of that."""
_CONSIDERED = 5
_AS_GOOD = 0.85
"""A further answer has at least this share of the first one's score."""
_MOST_STRENGTH = 3.0
_MOST_PARTS = 3
_MOST_PLACES = 500

_EVERYDAY = """
add ahead approach bad better big bigger bit branch break broken bug build bump call change check
class clean code comment commit continue create current debug delete diff directory document edit
error example explain fail fast faster file find fine finish first fix folder format function give
good great hello help hi idea implement import improve install instead issue keep last let line lint
linter list little look loop merge method move name new next ok okay old open part print problem
proceed project pull push read refactor remove rename replace repo rerun revert review right run see
set ship show simple simpler small smaller sorry split start step stop summarise summarize sure test
thank think time today try two typo undo unit update variable version wait write wrong
"""
EVERYDAY = frozenset(map(stem, _EVERYDAY.split()))
"""What is said in any request about code. A small store makes such words look rare."""


class Evidence(NamedTuple):
    amount: float
    """The share of the question that the note holds, times how much it makes of those words."""
    is_whole: bool = False
    """The note has every word of the query, and those are not too few to name it."""

    @property
    def is_beyond_doubt(self) -> bool:
        return self.is_whole or self.amount >= _BEYOND_DOUBT


def sure_among(
    corpus: Corpus,
    plan: QueryPlan,
    ranked: Iterable[str],
    scores: Mapping[str, float],
    cosines: Mapping[str, float],
) -> list[str]:
    """The leading notes that can be taken as the answer. None can if the first cannot."""
    # "Please run the tests" is near many notes, and asks about none.
    has_subject = not all(map(_is_everyday, plan.telling))
    is_short_question = plan.is_question and len(plan.telling) <= 2

    def is_sure(id: str) -> bool:
        evidence = weigh(corpus, plan, id)
        if id not in cosines:
            return evidence.is_whole or evidence.amount >= SURE
        if evidence.amount >= _BEYOND_DOUBT or (evidence.is_whole and not is_short_question):
            return True
        return has_subject and cosines[id] + _COSINE_FOR_EVIDENCE * evidence.amount >= _SURE_COSINE

    best = list(islice(ranked, _CONSIDERED))
    if not best or not is_sure(best[0]):
        return []
    least = _AS_GOOD * scores[best[0]]
    return [best[0], *(id for id in best[1:] if scores[id] >= least and is_sure(id))]


def weigh(corpus: Corpus, plan: QueryPlan, id: str) -> Evidence:
    clauses, rarest = plan.telling, idf(1, corpus.size)
    shard, number = corpus.locate(id)
    sequences = shard.segment.sequences
    sequence = sequences.of(number)
    held = {at: clause for at, clause in enumerate(clauses) if id in clause.found.scores}
    weights = [idf(max(len(clause.found.scores), 1), corpus.size) for clause in clauses]
    for at, clause in held.items():
        weights[at] *= _parts(clause)
    places = {at: list(_places(sequences, sequence, clause)) for at, clause in held.items()}
    end_of_head = sequence.index(END_OF_HEAD)
    in_head = {at for at, own in places.items() if own and min(own) < end_of_head}
    in_body = sorted((place, at) for at in held.keys() - in_head for place in places[at])
    found = in_head | _best_passage(in_body, weights, PASSAGE if len(clauses) > 2 else _PHRASE)
    if not plan.is_question:  # a keyword may be the start of a word, which has no place
        found |= {at for at, own in places.items() if not own}
    if not found or plan.only_filler:
        return Evidence(0.0)
    telling = [clauses[at] for at in found if not _is_everyday(clauses[at])]
    words = sum(map(_parts, telling))
    strength = sum(min(each.found.scores[id] / rarest, _MOST_STRENGTH) for each in telling)
    share = sum(weights[at] for at in found) / sum(weights)
    is_title = in_head == found
    if not words:
        is_enough = is_title and len(found) > 1 and not plan.is_question
    elif plan.is_question:
        is_about_it = is_title or len(sequence) <= PASSAGE
        is_enough = words > 1 or (is_about_it and len(found) > 1)
    else:
        is_enough = words > 1 or is_title or len(telling[0].found.scores) == 1
    return Evidence(share * (words + strength), is_enough and len(found) == len(clauses))


def _is_everyday(clause: Clause) -> bool:
    return len(clause.terms) == 1 and (clause.terms[0] in EVERYDAY or len(clause.terms[0]) == 1)


def _parts(clause: Clause) -> int:
    """Code or a phrase counts as several words."""
    return min(max(len(clause.terms), 1), _MOST_PARTS)


def _places(sequences: Sequences, sequence: str, clause: Clause) -> Iterator[int]:
    for needle in filter(None, {sequences.spell(mark.terms) for mark in clause.found.marks}):
        place = -1
        for _ in range(_MOST_PLACES):
            if (place := sequence.find(needle, place + 1)) < 0:
                break
            yield place


def _best_passage(
    places: Sequence[tuple[int, int]], weights: Sequence[float], length: int
) -> set[int]:
    """The weightiest set of clauses that stand within one passage, given each place of each."""
    best: set[int] = set()
    within: Counter[int] = Counter()
    most, first = 0.0, 0
    for place, clause in places:
        within[clause] += 1
        while places[first][0] <= place - length:
            within[places[first][1]] -= 1
            first += 1
        if within[clause] == 1 and (weight := sum(weights[at] for at in +within)) > most:
            best, most = set(+within), weight
    return best
