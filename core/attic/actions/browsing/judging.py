"""Judges any number of notes while holding only some of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from attic.catalog.catalog import Catalog
from attic.catalog.view import View
from attic.freshness.verdict import Verdict
from attic.store.layout import Store
from attic.store.note import Note

AT_ONCE = 1000


def judged(store: Store, keys: Sequence[str]) -> Iterator[tuple[Note, Verdict]]:
    """Notes that are gone or cannot be read are left out."""
    for start in range(0, len(keys), AT_ONCE):
        yield from Catalog(store).ask(partial(View.items, keys=keys[start : start + AT_ONCE]))
