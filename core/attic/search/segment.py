"""One file of the index: some notes as they were when read. It never changes."""

from __future__ import annotations

import marshal
import sys
import threading
import weakref
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

from attic.search.lexicon import Lexicon
from attic.search.postings import PackedFile

if TYPE_CHECKING:
    from attic.search.word_forms import WordForms

NOTES, ORIGINS, LEXICON, SEQUENCES = "notes", "origins", "lexicon", "sequences"
WORD_FORMS = "forms"
END_OF_NOTE, END_OF_HEAD, END_OF_TEXT = RESERVED = "\0\1\2"
_WORTH_A_TABLE = 50
_T = TypeVar("_T")


class DamagedIndex(Exception):
    """Never leaves this package: the index is built again."""


def seal(value: Any) -> bytes:
    """How everything of ours is stored: marshalled, after its checksum."""
    data = marshal.dumps(value)
    return zlib.crc32(data).to_bytes(4) + data


def unseal(sealed: bytes) -> Any:
    data = memoryview(sealed)[4:]
    if not data or zlib.crc32(data).to_bytes(4) != sealed[:4]:
        raise DamagedIndex
    return marshal.loads(data)


class Segment:
    """Safe to share between threads. The file stays open, so others may delete it meanwhile."""

    keys: list[str]
    """A note's number is its place here."""
    archived: list[int]
    lengths: dict[str, list[int]]
    is_full: bool

    def __init__(self, file: BinaryIO) -> None:
        weakref.finalize(self, file.close)
        self._lock = threading.Lock()
        self._packed = self._guarded(PackedFile, file)
        self.keys, self.archived, self.lengths, self.is_full = self._read(NOTES)

    @cached_property
    def origins(self) -> list[tuple[str, str]]:
        """Each note's version and summary, by which to tell whether the catalog's is the same."""
        return list(zip(*self._read(ORIGINS), strict=True))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self._read(LEXICON))

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences(*self._read(SEQUENCES))

    @cached_property
    def word_forms(self) -> dict[str, WordForms]:
        """By language. Empty where all is English."""
        if not (stored := self._read(WORD_FORMS)):
            return {}
        from attic.search.word_forms import WordForms

        return {language: WordForms(*fields) for language, fields in stored.items()}

    def postings(self, field: str, term: str) -> tuple[Sequence[int], Sequence[int]]:
        return self._guarded(self._packed.postings, field, term)

    def note_count(self, field: str, term: str) -> int:
        return self._guarded(self._packed.note_count, field, term)

    def _read(self, name: str) -> Any:
        return unseal(self._guarded(self._packed.read, name))

    def _guarded(self, read: Callable[..., _T], *arguments: object) -> _T:
        try:
            with self._lock:
                return read(*arguments)
        except Exception as error:  # Whoosh unpickles, and a damaged pickle can raise anything
            raise DamagedIndex from error


class Sequences:
    """Each note's parts in order, one character for each, so that a phrase is a substring.

    They take the place of positions in the postings, which Whoosh pickles one note at a time.
    """

    def __init__(self, terms: str, encoded: list[bytes | str]) -> None:
        """A term's line in `terms` is the code of its character.

        A command asks about a few terms of a few notes, so nothing is unpacked before it is needed.
        """
        self._lines, self._encoded = f"\n{terms}\n", encoded
        self._codes: dict[str, int] | None = None
        self._looked_up = 0

    def of(self, number: int) -> str:
        if isinstance(sequence := self._encoded[number], bytes):
            # In its place, or a window would hold every note's twice.
            sequence = self._encoded[number] = sequence.decode(errors="surrogatepass")
        return sequence

    def spell(self, terms: Iterable[str]) -> str | None:
        """None if no note has one of the terms."""
        try:
            return "".join([chr(min(self._code(term), sys.maxunicode)) for term in terms])
        except (KeyError, ValueError):
            return None

    def read(self, number: int, most: int) -> tuple[list[str], list[str]]:
        """The first terms of the note's head and body."""
        head, _, body = self.of(number)[:most].replace(END_OF_TEXT, "").partition(END_OF_HEAD)
        return [self._terms[ord(code)] for code in head], [self._terms[ord(code)] for code in body]

    def _code(self, term: str) -> int:
        if self._codes is None:
            self._looked_up += 1
            if self._looked_up < _WORTH_A_TABLE:
                return self._lines.count("\n", 0, self._lines.index(f"\n{term}\n"))
            self._codes = dict(zip(self._terms, count(), strict=False))
        return self._codes[term]

    @cached_property
    def _terms(self) -> list[str]:
        return self._lines[1:-1].split("\n")


def is_followed(sequence: str, needle: str, by: set[str | None]) -> bool:
    at = sequence.find(needle)
    while at >= 0:
        if sequence[at + len(needle) : at + len(needle) + 1] in by:
            return True
        at = sequence.find(needle, at + 1)
    return False
