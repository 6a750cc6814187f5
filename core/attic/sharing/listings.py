"""Moves into the notes what only INDEX.md and DECISIONS.md hold, before those two leave git."""

from __future__ import annotations

from collections import Counter

from attic.errors import InvalidInput
from attic.files import read_text
from attic.store.checks import refuse_conflicted
from attic.store.document import Document
from attic.store.index_files import decision_parts, parse_index_line, without_markers
from attic.store.layout import DECISIONS, INDEX, ITEMS, Store
from attic.store.listing_writes import HEADINGS
from attic.store.reading import read_notes, unused_slug
from attic.store.transaction import Change, writing
from attic.text.dates import today

_KEPT_TITLE = "Lines kept from the index files"


def save_listings_in_notes(store: Store) -> list[Change]:
    """Attic 1.6 keeps hooks and reasons in the listing files alone.

    A line that no note can carry, such as a typed one or an earlier reason, goes into a new note.
    """
    with writing(store, "derive") as write:
        listing = read_notes(store)
        if listing.unreadable:
            raise InvalidInput(listing.unreadable[0].message)
        index, decisions = (_written_lines(store, name) for name in (INDEX, DECISIONS))
        reasons = dict(filter(None, map(decision_parts, decisions)))
        titles = Counter(note.title for note in listing.notes)
        saved = set()
        for opened in write.open_all(note.key for note in listing.notes):
            note, document = opened.note, opened.document
            refuse_conflicted(note)
            if not note.text("why") and titles[note.title] == 1 and reasons.get(note.title):
                document = document.with_values({"why": reasons[note.title]})
            saved.add((note.title, document.values().get("why")))
            if document.to_bytes() != opened.data:
                write.stage(opened, document)
        live = {note.slug for note in listing.notes if not note.in_archive}
        left = [line for line in index if not ((e := parse_index_line(line)) and e.slug in live)]
        left += [line for line in decisions if decision_parts(line) not in saved]
        kept_before = {
            line for n in listing.notes if n.title == _KEPT_TITLE for line in n.body.split("\n")
        }
        if left := [line for line in left if line not in kept_before]:
            slug = unused_slug(store, "kept-index-lines")
            header = {"title": _KEPT_TITLE, "kind": "note", "date": today()}
            document = Document().with_values({**header, "tags": ()}).with_body("\n".join(left))
            write.stage(None, document, f"{ITEMS}/{slug}.md")
        return write.commit()


def _written_lines(store: Store, name: str) -> list[str]:
    lines = (line.rstrip() for line in without_markers(read_text(store.root / name)).split("\n"))
    return [line for line in lines if line not in ("", HEADINGS[name])]
