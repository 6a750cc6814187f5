"""A note's headings: how they nest, and which one a link means."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attic.text.naming import slugify


class Heading(NamedTuple):
    level: int
    text: str
    position: int
    """Where it is, in whatever shows it."""


def depths(headings: Sequence[Heading]) -> list[int]:
    """From 0, with no level skipped: most notes start at `##`."""
    found: list[int] = []
    parents: list[int] = []
    for heading in headings:
        parents = [level for level in parents if level < heading.level]
        found.append(len(parents))
        parents.append(heading.level)
    return found


def heading_named(headings: Iterable[Heading], name: str) -> Heading | None:
    """The one that `#why-it-failed` or `[[note#Why it failed]]` means."""
    wanted = slugify(name).replace("-", "")
    return next((h for h in headings if slugify(h.text).replace("-", "") == wanted), None)
