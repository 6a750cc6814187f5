"""The words of a segment as they were spelled, for prefixes and typos: a stem serves neither.

One sorted line for each: the word, its term and, for a name, the terms of its parts.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

READY_PREFIX = 2
"""Prefixes up to this long have too many words to gather at a keystroke, so each is a term too."""


class Spelling(NamedTuple):
    word: str
    term: str
    parts: str = ""


def lexicon_line(word: str, term: str, parts: Iterable[str] = ()) -> str:
    return f"{word}\t{term}\t{' '.join(parts)}\n"


def prefix_term(prefix: str) -> str:
    return f"{prefix} *"


def write_lexicon(lines: Iterable[str]) -> bytes:
    return "".join(["\n", *sorted(lines)]).encode()


class Lexicon:
    def __init__(self, data: bytes) -> None:
        self._data = data

    def starting(self, prefix: str) -> list[Spelling]:
        return [Spelling(*line.split("\t")) for line in self._lines(prefix).split("\n") if line]

    def completing(self, prefix: str) -> set[str]:
        """The terms of the words that start so. A name whose first part does is left to that."""
        lines = (line.split("\t") for line in self._lines(prefix).split("\n") if line)
        return {term for _, term, parts in lines if not parts.startswith(prefix)}

    def ready_prefixes(self) -> set[str]:
        starts = set(re.findall(f"\n([^\t]{{1,{READY_PREFIX}}})", self._data.decode()))
        return {start[:end] for start in starts for end in range(1, READY_PREFIX + 1)}

    def with_stem_like(self, term: str) -> list[Spelling]:
        """The words whose term starts as this one does, and is about as long."""
        length = f"{{{len(term) - 1},{len(term) + 1}}}"
        lines = re.findall(f"\n([^\t]+)\t([^\t]{length})\t", self._lines(term[0]))
        return [Spelling(*line) for line in lines]

    def resembling(self, word: str, slack: int) -> set[str]:
        """Words of about this length that start as it does, or differ only in how they start."""
        length = f"{{{len(word) - slack},{len(word) + slack}}}"
        found = set(re.findall(f"\n([^\t]{length})\t", self._lines(word[0])))
        data, ending, at = self._data, f"{word[2:]}\t".encode(), 0
        while (at := data.find(ending, at + 1)) > 0:
            start = data.rfind(b"\n", 0, at) + 1
            found.add(data[start : data.index(b"\t", start)].decode())
        return found

    def _lines(self, prefix: str) -> str:
        start = prefix.encode()
        return self._data[self._before(start) : self._before(start + b"\xff")].decode()

    def _before(self, wanted: bytes) -> int:
        """The line end before the first line that does not sort below `wanted`."""
        data, low, high = self._data, 0, len(self._data) - 1
        while low < high:
            start = data.rfind(b"\n", 0, (low + high) // 2 + 1)
            end = data.index(b"\n", start + 1)
            if data[start + 1 : end] < wanted:
                low = end
            else:
                high = start
        return low
