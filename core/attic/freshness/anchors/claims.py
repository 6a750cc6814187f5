"""What a note says, apart from the remarks of those who checked it."""

from __future__ import annotations

import re

from attic.files import digest
from attic.store.note import Note

VERIFIED_TEXT = "verified_text"
"""The header key for a hash of the text that a verification found true of changed code."""
_REMARK = re.compile(r"(?m)^## (?:Verified|Flagged) \d{4}-\d\d-\d\d\n\n.*$")


def claims(note: Note) -> list[str]:
    """Its title and lines."""
    lines = (note.text("title"), *_REMARK.sub("", note.body).split("\n"))
    return [" ".join(line.split()) for line in lines if line.strip()]


def claims_hash(note: Note) -> str:
    return digest(" ".join(claims(note)).encode())[:12]


def says_more(note: Note, *others: Note) -> bool:
    """Whether it has a line that none of the others has."""
    return bool(set(claims(note)).difference(*map(claims, others)))
