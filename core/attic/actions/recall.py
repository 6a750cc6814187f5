"""Find the one note that a few words ask for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from attic.errors import InvalidInput, NotFound
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import find_key, read_note, read_notes

if TYPE_CHECKING:
    from attic.freshness.verdict import Verdict

MOST_ALTERNATIVES = 4


@dataclass(frozen=True, slots=True)
class Recalled:
    note: Note
    verdict: Verdict | None
    alternatives: tuple[Note, ...]


def trust_line(note: Note) -> str:
    """How far to trust the note, in its own terms. Empty for one from before Attic 1.6."""
    confidence = note.confidence
    if confidence == "verified" and note.verified_at:
        confidence = f"verified {note.verified_at}"
    revision = note.revision and f"at {note.revision}"
    return " · ".join(filter(None, [note.type, confidence, revision]))


def recall(store: Store, words: str, *, freshness: bool = True) -> Recalled:
    store.require()
    if not words.strip():
        raise InvalidInput("Say what to recall: a slug, or a few words.")
    if key := find_key(store, words):
        notes: tuple[Note, ...] = (read_note(store, key),)
    else:
        from attic.search.recall import best_matches

        notes = read_notes(store, best_matches(store, words, MOST_ALTERNATIVES + 1)).notes
    if not notes:
        raise NotFound(f"No note matches {words!r}. Try other words, or `attic list`.")
    verdict = None
    if freshness:
        from attic.freshness.judging.judge import judge

        (verdict,) = judge(store, notes[:1])
    return Recalled(notes[0], verdict, notes[1:])
