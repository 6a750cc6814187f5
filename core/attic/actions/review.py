"""The notes that are not current, most urgent first. Nothing in the store is written."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from attic.freshness.judging.judge import judge
from attic.freshness.verdict import CURRENT, UNCITED, UNKNOWN, Verdict
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import Unreadable, read_notes


class Item(NamedTuple):
    note: Note
    verdict: Verdict


class Review(NamedTuple):
    total: int
    """Live notes."""
    current: int
    """Those that cite code, all of it intact."""
    items: tuple[Item, ...]
    unreadable: tuple[Unreadable, ...] = ()
    base: str | None = None
    """With `since`, the commit that the branch started from."""
    uncited: int = 0
    """Those with no evidence, whatever status Attic 1.6 gives them."""


def review(store: Store, *, include_all: bool = False, since: str | None = None) -> Review:
    """With `since`, only the notes whose evidence was changed after branching from that ref."""
    store.require()
    base = None
    if since is not None:
        from attic.freshness.judging.branch import branch_point

        base = branch_point(store, since)
    listing = read_notes(store)
    verdicts = judge(store, listing.notes)
    items = queue(listing.notes, verdicts, include_all=include_all)
    if base:
        from attic.freshness.judging.branch import invalidated

        items = tuple(sorted(map(Item._make, invalidated(store, items, base)), key=_order))
    total = sum(not note.archived for note in listing.notes)
    current = sum(each.status == CURRENT and each.cause != UNCITED for each in verdicts)
    uncited = sum(each.cause == UNCITED for each in verdicts)
    return Review(total, current, items, listing.unreadable, base, uncited)


def queue(
    notes: Iterable[Note], verdicts: Iterable[Verdict], *, include_all: bool = False
) -> tuple[Item, ...]:
    """A note from before Attic 1.6 has nothing to judge, and is listed only on request."""
    items = [
        Item(note, verdict)
        for note, verdict in zip(notes, verdicts, strict=True)
        if verdict.in_review and (include_all or verdict.status != UNKNOWN or note.has_trust_keys)
    ]
    return tuple(sorted(items, key=_order))


def _order(item: Item) -> tuple[int, bool, str]:
    return item.verdict.urgency, not item.note.pinned, item.note.key
