"""The whole notes that a query selects."""

from __future__ import annotations

from attic.search.once import matching_keys
from attic.search.query import Query
from attic.store.layout import Store
from attic.store.reading import Listing, read_notes


def select_notes(store: Store, query: Query) -> Listing:
    """In the query's order. An unreadable file is always reported, since it might have matched."""
    store.require()
    listing = read_notes(store)
    by_key = {note.key: note for note in listing.notes}
    notes = tuple(by_key[key] for key in matching_keys(store, query) if key in by_key)
    return Listing(notes, listing.unreadable)
