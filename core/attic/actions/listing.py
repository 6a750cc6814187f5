"""The whole notes that a query selects."""

from __future__ import annotations

from typing import NamedTuple

from attic.search.query import Query
from attic.search.searcher import Searcher
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import read_notes


class Selection(NamedTuple):
    notes: tuple[Note, ...]
    total: int
    """How many matched, whatever the limit."""
    warnings: list[str]
    """An unreadable file is always reported, since it might have matched."""


def select_notes(store: Store, query: Query, limit: int | None = None) -> Selection:
    """Best first, or newest first for a query without words. Reads no note past the limit."""
    store.require()
    searcher = Searcher([store], worktrees=False)
    searcher.refresh()
    keys = searcher.search(query).ids
    listing = read_notes(store, keys[:limit])
    warnings = [*searcher.warnings, *(each.message for each in listing.unreadable)]
    return Selection(listing.notes, len(keys), warnings)
