"""The notes that are not current, most urgent first. Nothing in the store is written."""

from __future__ import annotations

from attic.catalog.catalog import Catalog
from attic.freshness.review import Item, Review
from attic.store.layout import Store

PATIENCE = 15.0
"""Seconds to wait for another process that is judging the same notes."""


def review(
    store: Store, *, include_all: bool = False, since: str | None = None, limit: int | None = None
) -> Review:
    """With `since`, only the notes whose evidence was changed after branching from that ref."""
    store.require()
    if since is None:
        return Catalog(store).ask(
            lambda view: view.review(include_all=include_all, limit=limit), patience=PATIENCE
        )
    from attic.freshness.judging.branch import branch_point, invalidated

    base = branch_point(store, since)
    whole = review(store, include_all=include_all)
    items = sorted(map(Item._make, invalidated(store, whole.items, base)), key=_order)
    urgent = sum(item.verdict.needs_attention for item in items)
    counted = whole._replace(listed=len(items), needing_attention=urgent)
    return counted._replace(items=tuple(items[:limit]), base=base)


def _order(item: Item) -> tuple[int, bool, str]:
    return item.verdict.urgency, not item.note.pinned, item.note.key
