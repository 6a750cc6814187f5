"""Picking a command or a note by a few letters of its name."""

from __future__ import annotations

import heapq
import re
from collections.abc import Sequence

from attic.text.naming import clean_tag


def best_named(typed: str, names: Sequence[str], limit: int) -> list[int]:
    """Places in `names`, which are case-folded, best first. Ties keep their order.

    A name that starts with the text comes first, then words that start with each typed word, then
    any that hold each; failing those, initials: "gtp" finds "go to pinned".
    """
    text = " ".join(typed.casefold().split())
    words = text.split()
    held = list(enumerate(names))
    for word in words:
        held = [pair for pair in held if word in pair[1]]
    starts = re.compile("".join(rf"(?=.*?(?<!\w){re.escape(word)})" for word in words))

    def rank(pair: tuple[int, str]) -> int:
        return 0 if pair[1].startswith(text) else 1 if starts.match(pair[1]) else 2

    found = [place for place, _ in heapq.nsmallest(limit, held, key=rank)]
    if not found and 2 <= len(text) <= 5:
        initials = re.compile(r"\S* ".join(map(re.escape, text)))
        found = [place for place, name in enumerate(names) if initials.match(name)][:limit]
    return found


def likely_tags(typed: str, known: Sequence[str], limit: int) -> list[str]:
    """The tags in use that may be meant: the very one, those that hold it, then near spellings."""
    from difflib import get_close_matches

    wanted = clean_tag(typed)
    holding = [known[n] for n in best_named(wanted, [tag.casefold() for tag in known], limit)]
    near = get_close_matches(wanted, known, n=3, cutoff=0.8)
    return sorted(dict.fromkeys([*holding, *near]), key=lambda tag: tag != wanted)[:limit]
