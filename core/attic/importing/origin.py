"""The two header keys that tie a note to its source, so that a second import finds it.

imported_from: PATH
imported: v1 PLACE BLOB BODY BASELINE
"""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from attic.freshness.code.source import short_hash
from attic.store.header_values import Value
from attic.store.layout import Store
from attic.store.note import Note
from attic.text.plain import one_line, printable

KEYS = ("imported_from", "imported")
FORMAT = "v1"
_STAMP = re.compile(r"v(\d+) ([0-9a-f]{12})(?: ([0-9a-f]{12}) ([0-9a-f]{12}) ([a-z-]+))?")


class Origin(NamedTuple):
    name: str
    """The path from the code root or, outside it, from the folder above the one imported."""
    place: str
    """A hash of the whole path: notes are shared, and a path on one machine is not."""
    blob: str = ""
    """The id git would give the source."""
    body: str = ""
    """A hash of the body as it was imported."""
    baseline: str = ""
    """How its citations were dated: one of the words in `dating`."""
    newer: bool = False
    """Written in a later format than we know."""

    def header(self) -> dict[str, Value]:
        stamp = (FORMAT, self.place, self.blob, self.body, self.baseline)
        return {"imported_from": self.name, "imported": " ".join(stamp)}


def read_origin(note: Note) -> Origin | None:
    if not (stamp := _STAMP.match(note.text("imported"))):
        return None
    version, place, blob, body, baseline = stamp.groups("")
    return Origin(note.text("imported_from"), place, blob, body, baseline, f"v{version}" != FORMAT)


def name_of(store: Store, path: Path, root: Path) -> str:
    start = store.code_root if path.is_relative_to(store.code_root) else root.parent
    return one_line(printable(path.relative_to(start).as_posix()))


def place_of(store: Store, path: Path) -> str:
    inside = path.is_relative_to(store.code_root)
    text = (path.relative_to(store.code_root) if inside else path).as_posix()
    return short_hash(os.fsencode(unicodedata.normalize("NFC", text)))


def body_hash(body: str) -> str:
    return short_hash(body.encode())
