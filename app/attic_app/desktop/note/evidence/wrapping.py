"""Breaks rows of monospaced code into lines that fit a width."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple
from unicodedata import east_asian_width

from attic_app.desktop.note.evidence.rows import Row

TAB = "    "
_HANG = 2


class WrappedLine(NamedTuple):
    """The part of a row from `start` to `end`, drawn `indent` columns in."""

    row: int
    start: int
    end: int
    indent: int = 0
    first: bool = True


def margins(rows: Sequence[Row]) -> list[int]:
    """For each row, the indentation that its whole hunk shares. A narrow pane needs the room."""
    found = []
    for is_code, run in groupby(rows, lambda row: row.is_code):
        texts = [row.text for row in run]
        columns = enumerate(zip(*filter(str.strip, texts), strict=False))
        shared = next((at for at, column in columns if set(column) not in ({" "}, {"\t"})), 0)
        found += [min(shared, len(text)) if is_code else 0 for text in texts]
    return found


def wrap(rows: Sequence[Row], columns: int, starts: Sequence[int]) -> list[WrappedLine]:
    lines = []
    for place, (row, start) in enumerate(zip(rows, starts, strict=True)):
        text = row.text
        end = _break(text, start, columns) if row.is_code else len(text)
        lines.append(WrappedLine(place, start, end))
        if end < len(text):
            lead = text[start : len(text) - len(text.lstrip())]
            indent = min(len(lead.replace("\t", TAB)) + _HANG, columns // 3)
            while end < len(text):
                start, end = end, _break(text, end, columns - indent)
                lines.append(WrappedLine(place, start, end, indent, first=False))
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
