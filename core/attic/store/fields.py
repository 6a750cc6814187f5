"""Checks on what a caller wants written into a note."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from attic.errors import InvalidInput
from attic.store import credentials
from attic.store.files import MEGABYTE, NOTE_LIMIT
from attic.store.note import CONFIDENCES, KINDS, TYPES, Note

_CHOICES = {"kind": KINDS, "type": TYPES, "confidence": CONFIDENCES}


def check_choices(**chosen: str | None) -> None:
    for field, value in chosen.items():
        if value is not None and value not in _CHOICES[field]:
            raise InvalidInput(f"{value!r} is not a {field}. Use {', '.join(_CHOICES[field])}.")


def check_text(fields: Mapping[str, str | None], *, force: bool, already: str = "") -> None:
    """Refuse what is too long, is not text or, unless forced, holds a credential.

    A credential that is `already` in the note does not block other changes to it.
    """
    given = {field: value for field, value in fields.items() if value}
    for field, value in given.items():
        if len(value) > NOTE_LIMIT:
            raise InvalidInput(
                f"The {field} is over the limit of {NOTE_LIMIT // MEGABYTE} MB. "
                "Keep what you learned from it, not all of it."
            )
        if "\0" in value or (not value.isascii() and re.search("[\ud800-\udfff]", value)):
            raise InvalidInput(f"The {field} holds binary data. Pass it as UTF-8 text.")
    if not force:
        credentials.refuse(given, already=already)


def refuse_conflicted(note: Note) -> None:
    """A header with both sides in it has no one value to change."""
    if note.conflicted:
        raise InvalidInput(
            f"{note.file} holds conflict markers. Resolve them in the file, then try again."
        )


def each(values: str | Iterable[str]) -> tuple[str, ...]:
    """A lone string is one entry, not a list of letters."""
    return (values,) if isinstance(values, str) else tuple(values)
