"""Notes beside their verdicts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from attic.freshness.finding import Finding
from attic.freshness.verdict import ROTTEN, Verdict
from attic.store.layout import DOCUMENT, Store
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


def source_of(store: Store, note: Note) -> str:
    """The key of the project's document that it was imported from, if it was."""
    if not (path := note.text("imported_from")):
        return ""
    folder = store.code_path_of(DOCUMENT)
    return DOCUMENT + path.removeprefix(folder) if path.startswith(folder) else ""


def quiet_sources(copies: Iterable[tuple[str, Verdict | None]]) -> set[str]:
    """A copy and its source never both ask: the copy does, and its source is quiet meanwhile.

    Takes each note's `source_of` and verdict. One that is not judged yet may be about to ask.
    """
    return {
        source
        for source, verdict in copies
        if source and (not verdict or verdict.findings or verdict.cause in ROTTEN)
    }


def alike_in(
    sources: Iterable[Item], findings: Iterable[Finding]
) -> list[tuple[Note, list[Finding]]]:
    """The same findings on the same lines of those documents. One answer does for both."""
    marks = {each.mark for each in findings}
    alike = ((note, [f for f in verdict.findings if f.mark in marks]) for note, verdict in sources)
    return [(note, found) for note, found in alike if found]
