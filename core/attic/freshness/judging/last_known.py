"""The verdicts of the last judging, for callers that cannot wait for git."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from attic.freshness.verdict import WORDING, Verdict
from attic.store.layout import Store
from attic.user.tables import read_table, write_table

if TYPE_CHECKING:
    from attic.store.note import Note

FILE = "verdicts.json"
FORMAT = 1
_REASON = "As it was last judged."


def last_verdicts(store: Store) -> dict[str, Verdict]:
    """By note key, without evidence. `note_version` tells whether the note has changed since."""
    found = {}
    for key, entry in read_table(store.cache_dir / FILE, FORMAT).items():
        words = entry.split(" ") if isinstance(entry, str) else ()
        if len(words) == 3 and words[1] in WORDING:
            found[key] = Verdict(words[0], words[1], _REASON, note_version=words[2])
    return found


def remember(store: Store, notes: Iterable[Note], verdicts: Iterable[Verdict]) -> None:
    old = read_table(store.cache_dir / FILE, FORMAT)
    new = {
        note.key: f"{verdict.status} {verdict.cause} {note.version}"
        for note, verdict in zip(notes, verdicts, strict=True)
    }
    if others := old.keys() - new.keys():
        from attic.store.reading import note_keys

        new |= {key: old[key] for key in others.intersection(note_keys(store))}
    if new != old:
        with suppress(OSError):
            write_table(store.cache_dir / FILE, FORMAT, new)
