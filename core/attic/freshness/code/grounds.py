"""What a verdict rests on, noted down while it is made, so that it need not be made twice."""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass, field

TREE = 1
"""Which files git tracks, and what is in those that were not read."""
OBJECTS = 2
"""A commit or blob that is not in this clone, and may come with a fetch."""
HEAD = 4
UNTRACEABLE = 8
"""Something whose change leaves no trace that we could look for."""
ANY_WORD = 0


@dataclass(slots=True)
class Grounds:
    paths: set[str] = field(default_factory=set)
    """The files and folders that were looked at, be they there or not."""
    words: set[int] = field(default_factory=set)
    """Text that was sought can turn up only in a file that holds one of these."""
    needs: int = 0

    def add(self, other: Grounds) -> None:
        self.paths |= other.paths
        self.words |= other.words
        self.needs |= other.needs

    def seek(self, *texts: bytes) -> None:
        """Notes that a file holding any of these texts would matter."""
        longest = [max(found, key=len) for text in texts if (found := _WORD.findall(text))]
        self.words |= set(map(zlib.crc32, longest)) or {ANY_WORD}


_WORD = re.compile(rb"\w+")


def words_in(text: bytes) -> set[int]:
    """As checksums, so that the catalog holds no code."""
    return set(map(zlib.crc32, set(_WORD.findall(text))))
