"""Which file each baseline is of, by every note and every earlier text of one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from attic.freshness.anchor import read_anchors
from attic.store import history
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import note_keys, parse_note, read_notes


def paths_by_blob(store: Store) -> dict[str, str]:
    """The source of an import has an empty path: its text is in its note."""
    paths: dict[str, str] = {}
    for note in _every_text(store):
        for word in note.text("imported").split():
            paths.setdefault(word, "")
        for anchor in read_anchors(note.text("anchors")).anchors:
            paths[anchor.blob] = paths.get(anchor.blob) or anchor.citation.path
    return paths


def _every_text(store: Store) -> Iterator[Note]:
    yield from read_notes(store, note_keys(store)).notes
    for kind in (history.HISTORY, history.DRAFTS):
        for _, event in history.events(store, kind):
            for step in event.steps:
                with suppress(ValueError):
                    yield parse_note(*step.after)
