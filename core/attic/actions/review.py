"""The notes that are not current, most urgent first. Nothing in the store is written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attic.catalog.catalog import Catalog
from attic.freshness.review import Item, Review
from attic.freshness.verdict import Verdict
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import read_notes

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


def with_verdicts(store: Store, keys: Iterable[str]) -> list[Item]:
    """A few notes as they are now, less any that are gone. It never waits for the catalog."""
    from attic.freshness.judging.judge import judge

    notes = read_notes(store, list(keys)).notes
    return list(map(Item, notes, judge(store, notes)))


def verdicts_of(store: Store, notes: Sequence[Note]) -> list[Verdict]:
    """From the catalog. A note that is not as the files have it is judged by itself."""
    keys = [note.key for note in notes]
    known = Catalog(store).ask(lambda view: view.verdicts(keys), patience=PATIENCE)
    found = {(key, verdict.note_version): verdict for key, verdict in known.items()}
    if others := [note for note in notes if (note.key, note.version) not in found]:
        from attic.freshness.judging.judge import judge

        found |= zip(((n.key, n.version) for n in others), judge(store, others), strict=True)
    return [found[note.key, note.version] for note in notes]
