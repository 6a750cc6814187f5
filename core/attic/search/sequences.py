"""Each note's parts in order, one character for each, so that a phrase is a substring.

They take the place of positions in the postings, which Whoosh pickles one note at a time.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from itertools import count

END_OF_NOTE, END_OF_HEAD, END_OF_TEXT = RESERVED = "\0\1\2"


class Sequences:
    def __init__(self, terms: str, text: str) -> None:
        """A term's line in `terms` is the code of its character."""
        self._terms = terms.split("\n")
        self._codes = dict(zip(self._terms, count(), strict=False))
        self.of_note = text.split(END_OF_NOTE)

    def spell(self, terms: Iterable[str]) -> str | None:
        """None if no note has one of the terms."""
        try:
            return "".join([chr(min(self._codes[term], sys.maxunicode)) for term in terms])
        except KeyError:
            return None

    def read(self, number: int, most: int) -> tuple[list[str], list[str]]:
        """The first terms of the note's head and body."""
        head, _, body = self.of_note[number][:most].replace(END_OF_TEXT, "").partition(END_OF_HEAD)
        return [self._terms[ord(code)] for code in head], [self._terms[ord(code)] for code in body]


def is_followed(sequence: str, needle: str, by: set[str | None]) -> bool:
    at = sequence.find(needle)
    while at >= 0:
        if sequence[at + len(needle) : at + len(needle) + 1] in by:
            return True
        at = sequence.find(needle, at + 1)
    return False
