"""A write to two projects at once, as when a note leaves one for the other."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from attic.errors import NotFound
from attic.files import read_text
from attic.store import history
from attic.store.events import Event
from attic.store.layout import INDEX, ITEMS, LOCAL, Store
from attic.store.listing_writes import HEADINGS
from attic.store.transaction import Change, Transaction, writing

Written = list[tuple[Path, list[Change]]]
"""By project, in the order of writing. A copy comes first, so that a crash loses nothing."""


@contextmanager
def writing_both(
    one: Store, other: Store, action: str
) -> Iterator[tuple[Transaction, Transaction]]:
    """The locks are always taken in one order, so that two such writes cannot block each other."""
    with ExitStack() as stack:
        writes = {
            store: stack.enter_context(writing(store, action, create=True))
            for store in sorted((one, other), key=lambda store: store.project)
        }
        yield writes[one], writes[other]


def commit_pair(
    first: Transaction, second: Transaction, undoes: tuple[str, str] = ("", "")
) -> tuple[list[Change], list[Change]]:
    """`first` gains the text, so that a crash in between leaves it in both and never in neither."""
    pair = os.urandom(8).hex()
    return (
        first.commit(pair=pair, partner=str(second.store.project), undoes=undoes[0]),
        second.commit(pair=pair, partner=str(first.store.project), undoes=undoes[1]),
    )


def other_half(store: Store, event: Event) -> tuple[Store, Event] | None:
    """Only a write that the other project's own history confirms: this one may be planted."""
    with suppress(NotFound):
        other = Store(Path(event.partner), store.settings)
        for _, twin in history.events(other) if other.project != store.project else ():
            if (twin.pair, twin.project) == (event.pair, str(other.project)):
                return other, twin
    return None


def drop_empty_listings(store: Store) -> None:
    """The note that has left may be all that the store was made for."""
    if set(os.listdir(store.root)) - {*HEADINGS, ITEMS, LOCAL} or os.listdir(store.root / ITEMS):
        return
    if any(read_text(store.root / name).strip() not in ("", top) for name, top in HEADINGS.items()):
        return
    from attic.freshness.code.workspace import Workspace

    with Workspace(store) as workspace:
        past = workspace.past
        if past.head and past.entry(past.head, f"{workspace.notes}/{INDEX}"):
            return
    for name in HEADINGS:
        (store.root / name).unlink(missing_ok=True)
