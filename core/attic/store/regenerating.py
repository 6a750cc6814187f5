"""Makes INDEX.md, and the decision log of a derived index, from the notes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from attic.files import read_text, write_atomic
from attic.store.index_files import (
    decision_line,
    decision_parts,
    index_line,
    parse_index,
    parse_index_line,
    without_markers,
)
from attic.store.layout import DECISIONS, INDEX, Store
from attic.store.listing_writes import rewrite, with_appended
from attic.store.locking import StoreLock, local_folder
from attic.store.note import Note
from attic.store.reading import live_keys, read_notes
from attic.text.plain import one_line

# Decisions about notes that this branch does not have. They return with their notes.
_SET_ASIDE = "decisions-elsewhere"


def regenerate(store: Store, lock: StoreLock) -> None:
    """Unlike in a rebuild, a note's own hook wins: the index line predates the last pull."""
    notes = read_notes(store).notes
    rewrite(store, lock, DECISIONS, lambda old: _decisions(store, notes, old))
    rewrite(store, lock, INDEX, lambda old: index_from(store, _in_order(notes, old), old))


def index_from(store: Store, notes: Sequence[Note], old: str) -> str:
    """With a line for each live note, in the order given, and the lines that someone typed."""
    lines = {note.slug: index_line(note) for note in notes if not note.in_archive}
    on_disk = live_keys(store)
    above: list[str] = []
    below: list[str] = []
    typed = above
    for line in without_markers(old).rstrip("\n").split("\n"):
        if not (entry := parse_index_line(line)):
            typed.append(line)
            continue
        typed = below
        # A note that we cannot read, or that 1.6 wrote a moment ago, keeps the line it has.
        if entry.slug in on_disk:
            lines.setdefault(entry.slug, line)
    index = with_appended("\n".join(above).rstrip("\n") + "\n\n", *lines.values())
    rest = "\n".join(below).strip("\n")
    return f"{index.rstrip()}\n\n{rest}\n" if rest else index


def _in_order(notes: Sequence[Note], old: str) -> list[Note]:
    places = {entry.slug: place for place, entry in enumerate(parse_index(old))}
    own = (replace(note, listed_hook="") if note.text("hook") else note for note in notes)
    return sorted(own, key=lambda note: (note.date, places.get(note.slug, len(places))))


def _decisions(store: Store, notes: Sequence[Note], old: str) -> str:
    aside = local_folder(store) / _SET_ASIDE
    lines = without_markers(old).split("\n")
    typed = [line for line in lines if not decision_parts(line)]
    logged = {
        parts: line
        for line in [*lines, *read_text(aside).split("\n")]
        if (parts := decision_parts(line))
    }
    titles = {note.title for note in notes}
    elsewhere = [line for (title, _), line in logged.items() if title not in titles]
    if elsewhere or aside.exists():
        write_atomic(aside, "".join(f"{line}\n" for line in elsewhere).encode())
    for note in notes:
        if why := one_line(note.text("why")):
            logged.setdefault((note.title, why), decision_line(note.date, note.title, why))
    here = [line for (title, _), line in logged.items() if title in titles]
    here.sort(key=lambda line: line.partition(" · ")[0])
    return with_appended("\n".join(typed).rstrip() + "\n\n", *here)
