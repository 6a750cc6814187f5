"""The chain of scopes around some code. The same text in another chain is not the same code."""

from __future__ import annotations

from typing import NamedTuple

from attic.freshness.code.source import short_hash

NAME = "n"
"""A definition, loop, call, list item or heading. It may be renamed and stay the same one."""
MODULE = "m"
"""As NAME, but a file of its own can take its place."""
KEY = "k"
"""A key or section of data, whose name is its meaning."""
CONDITION = "c"
QUOTED = "q"
POSITION = "e"
"""Where an enumerator stands, which gives it its value."""


class Scope(NamedTuple):
    label: str
    """Its kind, then a hash of its heading."""
    line: int = 0

    @property
    def kind(self) -> str:
        return self.label[:1]


Chain = tuple[Scope, ...]
"""Outermost first."""
Labels = tuple[str, ...]


def scope(kind: str, heading: bytes, line: int) -> Scope:
    return Scope(kind + short_hash(b"".join(heading.split()), 5), line)


def labels(chain: Chain) -> Labels:
    return tuple(each.label for each in chain)


def how_they_differ(was: Labels, now: Labels) -> str:
    lost, gained = ({label[:1] for label in {*a} - {*b}} for a, b in ((was, now), (now, was)))
    if QUOTED in lost | gained:
        return f"it is {'now' if QUOTED in gained else 'no longer'} in a comment or string"
    if POSITION in lost | gained:
        return "it stands elsewhere in its enumeration, which changes its value"
    if CONDITION in gained:
        return f"it is now under {'another' if CONDITION in lost else 'a'} condition"
    if CONDITION in lost:
        return "it is no longer under its condition"
    return "it is now in another scope"


def renamed_at(was: Labels, now: Labels) -> list[int] | None:
    """Where the chains differ; None if a renaming cannot explain that."""
    if len(was) != len(now):
        return None
    places = [place for place in range(len(was)) if was[place] != now[place]]
    renamable = all(was[place][:1] == now[place][:1] in (NAME, MODULE) for place in places)
    return places if renamable else None
