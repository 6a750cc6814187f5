"""The doctor's findings, what each dangling link meant, and mending it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from attic.actions.edit import EditRequest, edit
from attic.actions.health.doctor import examine
from attic.actions.health.problem import Problem
from attic.errors import NotFound
from attic.store.layout import Store
from attic.store.note import slug_of
from attic.store.reading import note_keys, read_note
from attic.store.transaction import Change
from attic.text.markdown.links import HANDLE, WIKI_LINK, link_slug, links_in

_MOST_GUESSES = 50
_MOST_COMPARED = 500
_LINK = re.compile(f"{WIKI_LINK}|{HANDLE}")
_PROBE = "attic-link-probe"


class Diagnosis(NamedTuple):
    project: Path
    problem: Problem
    likely: str | None = None
    """The slug that a dangling link probably means."""


def check_up(store: Store, also: Callable[[], Iterable[Problem]] = tuple) -> list[Diagnosis]:
    """`also` finds more problems, such as those of sharing."""
    problems = [*examine(store), *also()]
    slugs = [slug_of(key) for key in note_keys(store)]
    dangling = [problem for problem in problems if problem.target][:_MOST_GUESSES]
    guesses = {problem: _likely(problem, slugs) for problem in dangling}
    return [Diagnosis(store.project, problem, guesses.get(problem)) for problem in problems]


def _likely(problem: Problem, slugs: list[str]) -> str | None:
    target = problem.target or ""
    # A typo seldom falls at both ends, and comparing with every slug would be slow.
    near = [slug for slug in slugs if slug[:3] == target[:3] or slug[-3:] == target[-3:]]
    others = [slug for slug in near if slug != problem.slug][:_MOST_COMPARED]
    return next(iter(get_close_matches(target, others, n=1, cutoff=0.8)), None)


def relink(store: Store, key: str, target: str, slug: str) -> Change:
    """Point the note's links to `target` at `slug`. Labels stay, and so do examples in code."""
    note = read_note(store, key)
    body = note.body
    for found in reversed(list(_LINK.finditer(body))):
        part = "target" if found["target"] else "handle"
        before, after = body[: found.start(part)], body[found.end(part) :]
        if link_slug(found[part]) == target and _PROBE in links_in(before + _PROBE + after):
            body = before + slug + after
    if body == note.body:
        raise NotFound(f"{note.slug} no longer links to {target}.")
    return edit(store, key, EditRequest(body=body, version=note.version))
