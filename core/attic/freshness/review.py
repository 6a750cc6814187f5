"""Notes beside their verdicts."""

from __future__ import annotations

from typing import NamedTuple

from attic.freshness.verdict import Verdict
from attic.store.note import Note
from attic.store.reading import Unreadable


class Item(NamedTuple):
    note: Note
    verdict: Verdict


class Review(NamedTuple):
    total: int
    """Live notes."""
    current: int
    """Those that cite code, all of it intact."""
    uncited: int
    """Those with no evidence, whatever status Attic 1.6 gives them."""
    listed: int
    """Those that are not current. `items` has the first of them, up to the limit asked for."""
    needing_attention: int
    items: tuple[Item, ...]
    unreadable: tuple[Unreadable, ...] = ()
    base: str | None = None
    """With `since`, the commit that the branch started from."""
