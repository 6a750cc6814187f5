"""What Attic 1.6 would misread or damage in a note, and the spelling that it reads."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from attic.actions.health.validate import Problem
from attic.store.document import Document
from attic.store.fields import FIELDS, field_of
from attic.store.header_values import write_value
from attic.store.note import Note
from attic.text.plain import BOM, line_end, split_lines


def legacy_problems(note: Note, document: Document) -> Iterator[Problem]:
    if not document.has_header or note.conflicted:
        return
    warning = partial(Problem, "warning", file=note.key, slug=note.slug)
    if document.encoding != "utf-8" or document.opening.startswith(BOM):
        message = "Attic 1.6 reads only UTF-8 with no byte-order mark."
        yield warning("legacy-encoding", message=message, fixable=True)
    if "\r" in document.opening:
        message = "Attic 1.6 misses a header with these line ends, and a write by it breaks the "
        message += "note. Put `.attic/** text eol=lf` in .gitattributes."
        yield warning("legacy-line-ends", message=message)
    if respelled(document).to_text() != document.to_text().removeprefix(BOM):
        message = "Its header is spelled or placed in a way that Attic 1.6 misreads."
        yield warning("legacy-spelling", message=message, fixable=True)
    if fragile := _fragile_parts(document):
        message = f"A write by Attic 1.6 would damage its header: {', '.join(fragile)}."
        yield warning("legacy-damage", message=message)


def respelled(document: Document) -> Document:
    """The same note in UTF-8, with its one-line values as 1.6 writes them."""
    if not document.has_header:
        return document
    end, values = line_end(document.to_text()), document.values()
    entries = tuple(
        (key, f"{key}: {write_value(key, values[key])}{end}")
        if key and _is_misspelled(key, lines, write_value(key, values[key]))
        else (key, lines)
        for key, lines in document.entries
    )
    closing = f"---{end}" if document.closing.endswith(("\n", "\r")) else "---"
    return Document(f"---{end}", entries, closing, document.rest).with_pin_in_view()


def _is_misspelled(key: str, lines: str, plain: str) -> bool:
    name, _, value = lines.partition(":")
    value = value.strip()
    if key not in FIELDS or len(split_lines(lines)) > 1 or " #" in value or not value:
        return False
    if field_of(key).is_list:
        return name != key or not value.startswith("[")
    # 1.6 compares words and dates as they stand.
    return name != key or (field_of(key).shape in ("word", "date") and value != plain)


def _fragile_parts(document: Document) -> list[str]:
    parts = []
    for key, lines in document.entries:
        if key is None:
            parts += ["comments"] if lines.strip() else []
        elif len(split_lines(lines)) > 1:
            parts.append(f"`{key[:40]}` spans lines")
        elif key not in FIELDS and lines.partition(":")[2].lstrip().startswith("["):
            parts.append(f"`{key[:40]}` is a list")
    return list(dict.fromkeys(parts))
