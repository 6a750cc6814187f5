"""The doctor's findings for several stores, with a guess at what each dangling link meant."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from attic.actions.health.problem import Problem
from attic.store.layout import Store
from attic.store.note import slug_of
from attic.store.reading import note_keys

_MOST_GUESSES = 50
_MOST_COMPARED = 500


class Finding(NamedTuple):
    store: Store
    problem: Problem
    likely: str | None = None
    """The slug that a dangling link probably means."""


def check_up(stores: Iterable[Store]) -> list[Finding]:
    from attic.actions.health.doctor import examine
    from attic.sharing.checkup import check_problems

    findings = []
    for store in stores:
        problems = [*examine(store), *check_problems(store)]
        slugs = [slug_of(key) for key in note_keys(store)]
        dangling = [problem for problem in problems if problem.target][:_MOST_GUESSES]
        guesses = {problem: _likely(problem, slugs) for problem in dangling}
        findings += [Finding(store, problem, guesses.get(problem)) for problem in problems]
    return findings


def _likely(problem: Problem, slugs: list[str]) -> str | None:
    target = problem.target or ""
    # A typo seldom falls at both ends, and comparing with every slug would be slow.
    near = [slug for slug in slugs if slug[:3] == target[:3] or slug[-3:] == target[-3:]]
    others = [slug for slug in near if slug != problem.slug][:_MOST_COMPARED]
    return next(iter(get_close_matches(target, others, n=1, cutoff=0.8)), None)
