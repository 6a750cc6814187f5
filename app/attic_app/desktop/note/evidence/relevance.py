"""Finds the part of a diff or a file that a note is about, so that it is the first one seen."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from attic_app.desktop.note.evidence.rows import FILE, GAP, Row

_CONTEXT = 3
_NEAR = 4
"""Changes with no more than this many lines between them are read as one."""
_WORD = re.compile(r"[^\W\d]\w{3,}")
_DEFINED = ("Name.Function", "Name.Class")
_ROWS_OF_A_DEFINITION = 8


def changes(rows: Sequence[Row]) -> list[range]:
    """The runs of changed rows."""
    found: list[range] = []
    joinable = False
    for place, row in enumerate(rows):
        if row.changed:
            near = joinable and place - found[-1].stop <= _NEAR
            found.append(range(found.pop().start if near else place, place + 1))
        joinable = row.changed or (joinable and row.is_code)
    return found


def change_about(rows: Sequence[Row], text: str) -> range | None:
    """The change that has the most words of `text` to itself; of equals, the first."""
    found = changes(rows)
    wanted = set(_WORD.findall(text))
    shared = [
        wanted.intersection(_WORD.findall(" ".join(row.text for row in _around(rows, change))))
        for change in found
    ]
    spread = Counter(word for words in shared for word in words)
    # A name such as SECRET_KEY says far more than a word of prose does.
    scores = [
        sum((5 if _is_name(word) else 1) / spread[word] for word in words) for words in shared
    ]
    return found[scores.index(max(scores))] if found else None


def row_about(rows: Sequence[Row], text: str) -> range | None:
    """The start of the first definition that `text` names."""
    defined: dict[str, int] = {}
    for place, row in enumerate(rows):
        for start, end, role in row.colours:
            if role in _DEFINED:
                defined.setdefault(row.text[start:end], place)
    named = (word for word in _WORD.findall(text) if word in defined)
    first = next((defined[word] for word in named if _is_name(word) or f"`{word}" in text), None)
    return None if first is None else range(first, first + _ROWS_OF_A_DEFINITION)


def with_first(rows: list[Row], change: range) -> tuple[list[Row], range]:
    """Moves the hunk that holds `change` to the top of a file's diff. Gives its new place too."""
    breaks = [place for place, row in enumerate(rows) if not row.is_code]
    start = max((place + 1 for place in breaks if place < change.start), default=0)
    stop = min((place for place in breaks if place >= change.stop), default=len(rows))
    if not start or any(row.kind == FILE for row in rows):
        return rows, change
    rest = [Row(GAP, "Other changes in this file"), *rows[: start - 1]]
    if after := rows[stop:]:
        rest += [Row(GAP, "The first change belongs here"), *after[after[-1].is_code :]]
    return rows[start:stop] + rest, range(change.start - start, change.stop - start)


def _around(rows: Sequence[Row], change: range) -> list[Row]:
    near = rows[max(change.start - _CONTEXT, 0) : change.stop + _CONTEXT]
    return [row for row in near if row.is_code]


def _is_name(word: str) -> bool:
    return not (word.isalpha() and word[1:].islower())
