"""Secrets in a table: beside the cell that names them, or below it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attic.store.credentials.names import LONGEST_NAME, PASSWORD, kind_of
from attic.store.credentials.values import VALUE, is_secret, value_in

_DIVIDERS = ("|", "\u2502", "\t", "  ", ",", ";")
_MARKUP = " \t\r*`\"'"
_INSERT = r"(?i)insert into [^\s(]{1,80}+ ?\(([^()]{1,400}+)\)\s{0,40}+values"
_ROW = r"[\s,]{0,40}+\(((?>(?:'[^'\n]{0,400}+'|[^()']|\(\)){1,400}))\)"


def tables(text: str, keywords: list[str]) -> Iterator[tuple[int, int, str]]:
    columns: dict[int, str] = {}
    divider, width, end = "", 0, -1
    for line in text.split("\n"):
        start, end = end + 1, end + 1 + len(line)
        if columns and divider in line:
            cells = _cells(line, divider, start)
            if len(cells) == width:
                for place, kind in columns.items():
                    yield from _secret_in(*cells[place], kind)
        elif line.strip("+-=: \r") or not line.strip():
            columns = {}
        lowered = line.lower()
        if not any(keyword in lowered for keyword in keywords):
            continue
        if not (own := next((each for each in _DIVIDERS if each in line.strip()), "")):
            continue
        if own in ",;" and f"{own} " in line:
            continue  # a sentence or a list
        cells = _cells(line, own, start)
        named = {at: told for at, (_, cell) in enumerate(cells) if (told := _kind(cell))}
        if named and own not in ",;":
            first = min(named)
            for cell in cells[first + 1 :]:
                yield from _secret_in(*cell, named[first])
        if named and not columns:
            columns, divider, width = named, own, len(cells)


def inserts(text: str, _: list[str]) -> Iterator[tuple[int, int, str]]:
    for head in re.finditer(_INSERT, text):
        kinds, position = [_kind(name.strip()) for name in head[1].split(",")], head.end()
        while any(kinds) and (row := re.compile(_ROW).match(text, position)):
            cells = re.finditer(r"(?:'[^']*+'|[^,'])+", row[1])
            for kind, cell in zip(kinds, cells, strict=False):
                if kind:
                    yield from _secret_in(row.start(1) + cell.start(), cell[0], kind)
            position = row.end()


def _cells(line: str, divider: str, start: int) -> list[tuple[int, str]]:
    cells = []
    for cell in line.split(divider):
        if cell or divider in "\t,;":
            cells.append((start, cell))
        start += len(cell) + len(divider)
    return cells


def _kind(cell: str) -> str | None:
    name = cell.partition(" (")[0].strip(_MARKUP + ":")
    if len(name) > LONGEST_NAME or name.count(" ") > 3 or not re.fullmatch(r"[\w .-]+", name):
        return None
    if name.lower() == "pass":  # in capitals, it is the result of a test
        return None if name.isupper() else PASSWORD
    return kind_of(name)


def _secret_in(start: int, cell: str, kind: str) -> Iterator[tuple[int, int, str]]:
    match = re.compile(VALUE).match(cell, len(cell) - len(cell.lstrip()))
    if match and cell[match.end() :].strip(_MARKUP)[:1] in ("", "("):
        at, value = value_in(match)
        if is_secret(kind, value, certain=False):
            yield start + at, start + at + len(value), kind
