"""Rewrites INDEX.md and DECISIONS.md under Attic 1.6's locks: some lines, or all from the notes."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from attic.files import INDEX_LIMIT, read_bytes, read_text, text_errors, write_atomic
from attic.store.index_files import (
    decision_ending,
    decision_line,
    decision_parts,
    index_line,
    lines_for,
    parse_index,
    parse_index_line,
    with_successors,
    without_markers,
)
from attic.store.layout import DECISIONS, DECISIONS_HEADING, INDEX, INDEX_HEADING, Store
from attic.store.locking import StoreLock, local_folder
from attic.store.note import Note
from attic.store.reading import live_keys, read_notes
from attic.text import plain
from attic.text.plain import one_line

HEADINGS = {INDEX: INDEX_HEADING, DECISIONS: DECISIONS_HEADING}
# Past this many changes, parsing every line once beats searching for each.
_FEW = 20
# Decisions about notes that this branch does not have. They return with their notes.
_SET_ASIDE = "decisions-elsewhere"


def rewrite(store: Store, lock: StoreLock, name: str, change: Callable[[str], str]) -> None:
    """`change` sees and returns `\\n` line ends. The file keeps its own, and becomes UTF-8."""
    path = store.root / name
    with lock.legacy(name):
        data = read_bytes(path, INDEX_LIMIT) or b""
        with text_errors(path):
            source = plain.decode(data)[0].removeprefix(plain.BOM)
        old = plain.unix_lines(source) if source.strip() else f"{HEADINGS[name]}\n\n"
        new = change(old if old.endswith("\n") else old + "\n")
        if (end := plain.line_end(source)) != "\n":
            new = new.replace("\n", end)
        if (encoded := new.encode()) != data:
            write_atomic(path, encoded)
        else:
            with suppress(OSError):
                os.utime(path)  # its time says that it is as new as the notes


def with_lines(index: str, lines: Mapping[str, str | None], *, last: bool) -> str:
    """Set the line of each slug, or with None drop it. `last` moves changed lines to the end."""
    waiting = {slug: line for slug, line in lines.items() if line}
    pieces, position = [], 0
    for start, end, slug in _places(index, lines):
        pieces.append(index[position:start])
        position = end
        if not last and slug in waiting:
            pieces.append(waiting.pop(slug) + "\n")
    kept = "".join(pieces) + index[position:]
    return with_appended(kept, *waiting.values())


def with_appended(listing: str, *lines: str) -> str:
    if not lines:
        return listing
    kept = listing.rstrip("\n")
    gap = "\n" if kept[kept.rfind("\n") + 1 :].lstrip().startswith(("-", "*", "+")) else "\n\n"
    return kept + gap + "\n".join(lines) + "\n"


def _places(index: str, slugs: Mapping[str, object]) -> list[tuple[int, int, str]]:
    if len(slugs) <= _FEW:
        return sorted(
            (start, end, slug) for slug in slugs for start, end, _ in lines_for(index, slug)
        )
    places, start = [], 0
    for line in plain.split_lines(index):
        if (entry := parse_index_line(line)) and entry.slug in slugs:
            places.append((start, start + len(line), entry.slug))
        start += len(line)
    return places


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
    decisions = with_appended("\n".join(typed).rstrip() + "\n\n", *here)
    return with_successors(decisions, [note for note in notes if decision_ending(note)])
