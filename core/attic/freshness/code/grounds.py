"""What a verdict rests on, noted down while it is made, so that it need not be made twice."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

TREE = 1
"""Which files git tracks, and what is in those that were not read."""
OBJECTS = 2
"""A commit or blob that is not in this clone, and may come with a fetch."""
HEAD = 4
"""Which commit is checked out."""
UNTRACEABLE = 8
"""Something whose change leaves no trace that we could look for."""
OWN_COMMIT = 16
"""The commit that will take the note in, and so date its lines."""
ANYTHING = 0
"""The clue that every file holds."""
_SEPARATORS = re.sub(rb"\W", b" ", bytes(range(256))).lower()


@dataclass(slots=True)
class Grounds:
    paths: set[str] = field(default_factory=set)
    """The files and folders that were looked at, be they there or not."""
    clues: set[int] = field(default_factory=set)
    """Text that was sought can turn up only in a file that holds one of these."""
    needs: int = 0
    """What else would alter the verdict: any of the flags above."""

    def add(self, other: Grounds) -> None:
        self.paths |= other.paths
        self.clues |= other.clues
        self.needs |= other.needs

    def seek(
        self, lines: Iterable[bytes] = (), names: Iterable[str] = (), words: Iterable[bytes] = ()
    ) -> None:
        """A file with any of these lines, symbols or words would matter; with none, any file."""
        self.clues |= clues(lines, names, words) or {ANYTHING}


def words_in(data: bytes) -> set[bytes]:
    """In lower case: each name of ASCII letters, digits and underscores, and its parts."""
    names = set(data.translate(_SEPARATORS).split())
    return names.union(b"_".join(name for name in names if b"_" in name).split(b"_")) - {b""}


def longest_word(text: str) -> bytes:
    return max(words_in(text.encode(errors="replace")), key=lambda w: (len(w), w), default=b"")


def clues(lines: Iterable[bytes], names: Iterable[str], words: Iterable[bytes]) -> set[int]:
    """As checksums, so that the catalog holds no code. The lines have no white space."""
    last_names = (b"\0" + name.rpartition(".")[2].encode() for name in names if name)
    return set(map(zlib.crc32, (*lines, *last_names, *(b"\1" + word for word in words))))
