"""One file of the index: some notes as they were when read. It never changes."""

from __future__ import annotations

import marshal
import threading
import weakref
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple, TypeVar

from attic.search.lexicon import Lexicon
from attic.search.postings import PackedFile
from attic.store.note import Note

CATALOG, LEXICON, SEQUENCES = "catalog", "lexicon", "sequences"
_MOST_READ_SINGLY = 200
_T = TypeVar("_T")


class DamagedIndex(Exception):
    """Never leaves this package: the index is built again."""


def seal(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4) + data


def unseal(sealed: bytes) -> bytes:
    data = sealed[4:]
    if not data or zlib.crc32(data).to_bytes(4) != sealed[:4]:
        raise DamagedIndex
    return data


class Card(NamedTuple):
    """What filters, facets and lists need of a note, without opening it."""

    key: str
    title: str
    kind: str
    type: str | None
    date: str
    tags: tuple[str, ...]
    files: tuple[str, ...]
    pinned: bool
    archived: bool
    hook: str


def card_of(note: Note) -> Card:
    return Card(*(getattr(note, name) for name in Card._fields))


class Segment:
    """Safe to share between threads. The file stays open, so others may delete it meanwhile."""

    rows: list[tuple[Any, ...]]
    """Each note's card, as a plain tuple. A note's number is its place here."""
    origins: list[tuple[str, str]]
    """Each note's version and listed hook."""
    lengths: dict[str, list[int]]

    def __init__(self, file: BinaryIO) -> None:
        weakref.finalize(self, file.close)
        self._lock = threading.Lock()
        self._packed = self._guarded(PackedFile, file)
        self.rows, self.origins, self.lengths, self._bounds = marshal.loads(self._checked(CATALOG))
        self.keys: list[str] = [row[0] for row in self.rows]
        self._sequences: bytes | None = None

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self._checked(LEXICON))

    def postings(self, field: str, term: str) -> tuple[Sequence[int], Sequence[int]]:
        return self._guarded(self._packed.postings, field, term)

    def note_count(self, field: str, term: str) -> int:
        return self._guarded(self._packed.note_count, field, term)

    def sequence(self, number: int) -> bytes:
        """The note's parts in order, between spaces: a line for the head, one for the body."""
        start, end = self._bounds[number : number + 2]
        if self._sequences is not None:
            return self._sequences[start:end]
        return self._guarded(self._packed.read, SEQUENCES, start, end - start)

    def holding(self, needle: bytes, numbers: Sequence[int]) -> Iterable[int]:
        """Those of the notes whose sequence holds the needle."""
        if self._sequences is None:
            if len(numbers) <= _MOST_READ_SINGLY:
                return [number for number in numbers if needle in self.sequence(number)]
            self._sequences = self._guarded(self._packed.read, SEQUENCES)
        find, bounds = self._sequences.find, self._bounds
        return [n for n in numbers if find(needle, bounds[n], bounds[n + 1]) >= 0]

    def _checked(self, name: str) -> bytes:
        return unseal(self._guarded(self._packed.read, name))

    def _guarded(self, read: Callable[..., _T], *arguments: object) -> _T:
        try:
            with self._lock:
                return read(*arguments)
        except Exception as error:  # Whoosh unpickles, and a damaged pickle can raise anything
            raise DamagedIndex from error
