"""Checks on what a caller wants written into a note."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from attic.errors import InvalidInput
from attic.files import MEGABYTE, NOTE_LIMIT
from attic.store import credentials
from attic.store.fields import FIELDS
from attic.store.note import Note

_MOST_COMMAS = 4


def check_choices(**chosen: str | None) -> None:
    for field, value in chosen.items():
        if value is not None and value not in (choices := FIELDS[field].choices):
            raise InvalidInput(f"{value!r} is not a {field}. Use {', '.join(choices)}.")


def scanned_fields(request: object) -> dict[str, str | None]:
    """For `check_text`: the request's attributes that are named after scanned header fields."""
    return {
        field.scanned_as: ", ".join(each(getattr(request, key, None) or ()))
        for key, field in FIELDS.items()
        if field.scanned_as
    }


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


def split_paths(values: Iterable[str], base: Path) -> tuple[str, ...]:
    """Paths from comma-separated lists. A comma that is in the name of a file stays in it."""
    paths = []
    for value in values:
        parts = value.split(",")
        while parts:
            lengths = range(min(len(parts), _MOST_COMMAS + 1), 1, -1)
            taken = next((n for n in lengths if _names_a_file(",".join(parts[:n]), base)), 1)
            paths.append(",".join(parts[:taken]).strip())
            del parts[:taken]
    return tuple(filter(None, paths))


def _names_a_file(citation: str, base: Path) -> bool:
    path = re.sub(r"(?:::[^,]*|[:#]L?\d[-L\d]*)$", "", citation.strip())
    return os.path.lexists(base / path)


def each(values: str | Iterable[str]) -> tuple[str, ...]:
    """A lone string is one entry, not a list of letters."""
    return (values,) if isinstance(values, str) else tuple(values)
