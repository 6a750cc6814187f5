"""Moves what only the listing files know into the notes, and makes the files from the notes."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from attic.errors import InvalidInput
from attic.store.dates import today
from attic.store.document import Document
from attic.store.fields import refuse_conflicted
from attic.store.files import read_text, write_atomic
from attic.store.index_files import (
    decision_line,
    index_line,
    parse_index,
    parse_index_line,
    without_markers,
)
from attic.store.layout import DECISIONS, INDEX, ITEMS, Store
from attic.store.listing_writes import HEADINGS, with_appended
from attic.store.locking import local_folder
from attic.store.naming import free_slug
from attic.store.note import Note
from attic.store.reading import find_key, read_notes
from attic.store.text import one_line
from attic.store.transaction import Change, writing

# Decisions about notes that this branch does not have. They return with their notes.
_SET_ASIDE = "decisions-elsewhere"
_KEPT_TITLE = "Lines kept from the index files"


def regenerate(store: Store) -> None:
    """Unlike in a rebuild, a note's own hook wins: the index line predates the last pull."""
    with writing(store, "rebuild", create=True) as write:
        notes = read_notes(store).notes
        write.rewrite(DECISIONS, lambda old: _decisions(store, notes, old))
        write.rewrite(INDEX, lambda old: _index(notes, old))
        os.utime(store.root / INDEX)


def _index(notes: Sequence[Note], old: str) -> str:
    places = {entry.slug: place for place, entry in enumerate(parse_index(old))}
    live = {
        note.slug: replace(note, listed_hook="") if note.text("hook") else note
        for note in notes
        if not note.in_archive
    }
    ordered = sorted(
        live.values(), key=lambda note: (note.date, places.get(note.slug, len(places)))
    )
    typed = [line for line in without_markers(old).split("\n") if not parse_index_line(line)]
    return with_appended("\n".join(typed).rstrip() + "\n\n", *map(index_line, ordered))


def _decisions(store: Store, notes: Sequence[Note], old: str) -> str:
    aside = local_folder(store) / _SET_ASIDE
    lines = without_markers(old).split("\n")
    typed = [line for line in lines if not _decision(line)]
    logged = {
        parts: line
        for line in [*lines, *read_text(aside).split("\n")]
        if (parts := _decision(line))
    }
    titles = {note.title for note in notes}
    if (
        elsewhere := [line for (title, _), line in logged.items() if title not in titles]
    ) or aside.exists():
        write_atomic(aside, "".join(f"{line}\n" for line in elsewhere).encode())
    for note in notes:
        if why := one_line(note.text("why")):
            logged.setdefault((note.title, why), decision_line(note.date, note.title, why))
    here = [line for (title, _), line in logged.items() if title in titles]
    here.sort(key=lambda line: line.partition(" · ")[0])
    return with_appended("\n".join(typed).rstrip() + "\n\n", *here)


def _decision(line: str) -> tuple[str, str] | None:
    """The title and reason of a decision line."""
    title, because, why = line.partition(" · ")[2].partition(" · because ")
    return (title, one_line(why)) if because and line.startswith("- ") else None


def save_listings_in_notes(store: Store) -> list[Change]:
    """Attic 1.6 keeps hooks and reasons in the listing files alone, which are about to leave git.

    A line that no note can carry, such as a typed one or an earlier reason, goes into a new note.
    """
    with writing(store, "derive") as write:
        listing = read_notes(store)
        if listing.unreadable:
            raise InvalidInput(listing.unreadable[0].message)
        index, decisions = (_written_lines(store, name) for name in (INDEX, DECISIONS))
        reasons = dict(filter(None, map(_decision, decisions)))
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
        left += [line for line in decisions if _decision(line) not in saved]
        kept_before = {
            line for n in listing.notes if n.title == _KEPT_TITLE for line in n.body.split("\n")
        }
        if left := [line for line in left if line not in kept_before]:
            slug = free_slug("kept-index-lines", lambda slug: find_key(store, slug))
            header = {"title": _KEPT_TITLE, "kind": "note", "date": today()}
            document = Document().with_values({**header, "tags": ()}).with_body("\n".join(left))
            write.stage(None, document, f"{ITEMS}/{slug}.md")
        return write.commit()


def _written_lines(store: Store, name: str) -> list[str]:
    lines = (line.rstrip() for line in without_markers(read_text(store.root / name)).split("\n"))
    return [line for line in lines if line not in ("", HEADINGS[name])]
