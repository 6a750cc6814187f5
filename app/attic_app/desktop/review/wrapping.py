"""Breaks rows of monospaced code into lines that fit a width."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from attic_app.desktop.review.rows import Row

TAB = "    "
_HANG = 2


class Line(NamedTuple):
    """The part of a row from `start` to `end`, drawn `indent` columns in."""

    row: int
    start: int
    end: int
    indent: int = 0
    first: bool = True


def shared_indent(rows: Sequence[Row]) -> int:
    """How many characters of white space every row starts with. A narrow pane needs the room."""
    texts = [row.text for row in rows if row.is_code and row.text.strip()]
    columns = enumerate(zip(*texts, strict=False))
    return next((at for at, column in columns if set(column) not in ({" "}, {"\t"})), 0)


def wrap(rows: Sequence[Row], columns: int, skip: int = 0) -> list[Line]:
    lines = []
    for place, row in enumerate(rows):
        text, start = row.text, min(skip, len(row.text)) if row.is_code else 0
        end = _break(text, start, columns) if row.is_code else len(text)
        lines.append(Line(place, start, end))
        if end < len(text):
            lead = text[start : len(text) - len(text.lstrip())]
            indent = min(len(lead.replace("\t", TAB)) + _HANG, columns // 3)
            while end < len(text):
                start, end = end, _break(text, end, columns - indent)
                lines.append(Line(place, start, end, indent, first=False))
    return lines


def _break(text: str, start: int, columns: int) -> int:
    end = start + columns
    if "\t" in text or not text.isascii():
        end, used = start, 0
        while end < len(text) and (used := used + _columns(text[end])) <= columns:
            end += 1
    if end >= len(text):
        return len(text)
    earliest = max(start + (end - start) // 3, len(text) - len(text.lstrip()))
    for marks in (" ", "(,.["):
        if (place := max(text.rfind(mark, earliest, end) for mark in marks)) >= 0:
            return place + 1
    return max(end, start + 1)


def _columns(character: str) -> int:
    return len(TAB) if character == "\t" else 2 if east_asian_width(character) in "WF" else 1
