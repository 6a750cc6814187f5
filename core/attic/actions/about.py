"""The notes that cite a file, a folder, a line or a symbol."""

from __future__ import annotations

from pathlib import Path

from attic.actions.review import PATIENCE
from attic.catalog.catalog import Catalog
from attic.freshness.anchors.resolving import checked
from attic.freshness.anchors.shorthand import read_given
from attic.freshness.citation import Citation, is_within
from attic.freshness.code.workspace import Workspace
from attic.freshness.review import Item
from attic.freshness.verdict import Evidence
from attic.store.layout import Store


def about(store: Store, text: str, *, base: Path | None = None) -> list[Item]:
    """Live notes, the most specific first, each with only the evidence that is there.

    Lines are those of the working tree.
    """
    store.require()
    with Workspace(store) as workspace:
        wanted = read_given(workspace, text, base)
        wanted = checked(workspace, wanted) if wanted.symbol else wanted
    items = []
    catalog = Catalog(store)
    for note, verdict in catalog.ask(
        lambda view: view.items(view.citing(wanted.path)), patience=PATIENCE
    ):
        if evidence := tuple(each for each in verdict.evidence if _covers(each, wanted)):
            items.append(Item(note, verdict._replace(evidence=evidence)))
    return sorted(items, key=lambda item: min(_breadth(e, wanted) for e in item.verdict.evidence))


def _covers(evidence: Evidence, wanted: Citation) -> bool:
    place = evidence.place or evidence.citation
    if wanted.whole:
        return any(is_within(p, wanted.path) or is_within(wanted.path, p) for p in evidence.paths)
    overlaps = place.whole or (place.start <= wanted.end and wanted.start <= place.end)
    return overlaps and is_within(wanted.path, place.path)


def _breadth(evidence: Evidence, wanted: Citation) -> tuple[bool, bool, int]:
    place = evidence.place or evidence.citation
    return not is_within(place.path, wanted.path), place.whole, place.end - place.start
