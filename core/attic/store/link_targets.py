"""Which note a link means."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol, TypeVar


class Named(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def title_name(self) -> str: ...
    @property
    def former_slugs(self) -> tuple[str, ...]: ...
    @property
    def alias_names(self) -> tuple[str, ...]: ...


_N = TypeVar("_N", bound=Named)


def link_targets(notes: Iterable[_N]) -> dict[str, _N]:
    """By `link_slug`. A slug wins over a former slug, that over a title, and that over an alias.

    Among equals a live note wins, and then the last by key, so that every clone agrees.
    """
    ranked = sorted(notes, key=lambda note: note.key)  # `archive/` sorts before `items/`
    targets = {name: note for note in ranked for name in note.alias_names}
    targets.update((note.title_name, note) for note in ranked if note.title_name)
    targets.update((slug, note) for note in ranked for slug in note.former_slugs)
    targets.update((note.name, note) for note in ranked)
    return targets
