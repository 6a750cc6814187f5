"""Turns notes into the bytes of one segment."""

from __future__ import annotations

import marshal
from array import array
from collections import Counter, defaultdict
from functools import partial
from itertools import chain

from attic.search.analysis import cut
from attic.search.lexicon import write_lexicon
from attic.search.postings import BODY, FIELDS, HEAD, pack
from attic.search.segment import CATALOG, LEXICON, SEQUENCES, card_of, seal
from attic.store.naming import legacy_slug, make_hook
from attic.store.note import Note

# These bound the memory that a build takes, however large the store.
_MOST_NOTES = 12_000
_MOST_BYTES = 16_000_000
_BREAK = "| "


def head_texts(note: Note) -> list[str]:
    """What says what a note is about. A slug or hook that only repeats other text is left out."""
    title, hook, slug = note.title, note.hook, note.slug
    texts = [title, *note.tags, *note.files]
    start = hook.removesuffix("…")
    if not (make_hook(title).startswith(start) or make_hook(note.body[:400]).startswith(start)):
        texts.append(hook)
    if slug.rstrip("-0123456789") not in legacy_slug(title):
        texts.append(slug)
    return texts


def body_texts(note: Note) -> list[str]:
    return [note.body, note.text("why"), *note.commands, note.source_url or ""]


class _Chunks(dict[str, tuple[str, ...]]):
    """The terms of each run of text between spaces. Runs repeat, so each is cut once."""

    def __init__(self) -> None:
        self.sequence: dict[str, str] = {}
        self.entries: set[tuple[str, str, str]] = set()

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        parts, wholes = [], []
        for compound in cut(chunk):
            for _, _, word, term in compound.parts:
                parts.append(term)
                self.entries.add((word, term, ""))
            for word, term, own in compound.names:
                wholes.append(term)
                self.entries.add((word, term, " ".join(part.term for part in own)))
            if compound.written:
                wholes.append(compound.written)
        self.sequence[chunk] = " ".join(parts) + " " if parts else ""
        terms = self[chunk] = (*parts, *wholes)
        return terms


class SegmentBuilder:
    def __init__(self) -> None:
        self._chunks = _Chunks()
        self._cards: list[tuple[object, ...]] = []
        self._origins: list[tuple[str, str]] = []
        self._inverted: dict[str, defaultdict[str, array[int]]] = {
            field: defaultdict(partial(array, "I")) for field in FIELDS
        }
        self._lengths: dict[str, list[int]] = {field: [] for field in FIELDS}
        self._sequences = bytearray()
        self._bounds = [0]

    def __len__(self) -> int:
        return len(self._cards)

    @property
    def is_full(self) -> bool:
        return len(self) >= _MOST_NOTES or len(self._sequences) >= _MOST_BYTES

    def add(self, note: Note) -> None:
        head, body = self._invert(HEAD, head_texts(note)), self._invert(BODY, body_texts(note))
        self._sequences += f" {head}\n {body}".encode()
        self._bounds.append(len(self._sequences))
        self._cards.append(tuple(card_of(note)))
        self._origins.append((note.version, note.listed_hook))

    def finish(self) -> bytes:
        catalog = marshal.dumps((self._cards, self._origins, self._lengths, self._bounds))
        extras = {
            CATALOG: seal(catalog),
            LEXICON: seal(write_lexicon(self._chunks.entries)),
            SEQUENCES: bytes(self._sequences),
        }
        return pack(self._inverted, extras)

    def _invert(self, field: str, texts: list[str]) -> str:
        """Adds the field's postings, and returns its parts in order."""
        pieces = [text.split() for text in texts if text]
        terms = chain.from_iterable(map(self._chunks.__getitem__, chain.from_iterable(pieces)))
        inverted, number = self._inverted[field], len(self._cards)
        for term, count in Counter(terms).items():
            postings = inverted[term]
            postings.append(number)
            postings.append(count)
        sequences = ["".join(map(self._chunks.sequence.__getitem__, piece)) for piece in pieces]
        self._lengths[field].append(sum(sequence.count(" ") for sequence in sequences))
        return _BREAK.join(sequences)
