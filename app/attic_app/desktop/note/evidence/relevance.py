"""Brings the rows that a note is about to the front."""

from __future__ import annotations

from collections.abc import Sequence

from attic import Note
from attic_app.desktop.note.evidence.rows import FILE, GAP, Row

_CONTEXT = 3
_NEAR = 4
"""Changes with no more than this many lines between them are read as one."""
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


def change_about(rows: Sequence[Row], note: Note) -> range | None:
    from attic.actions.evidence import by_relevance

    found = changes(rows)
    passages = (" ".join(row.text for row in _around(rows, change)) for change in found)
    return found[by_relevance(passages, note)[0]] if found else None


def row_about(rows: Sequence[Row], note: Note) -> range | None:
    """The start of the first definition that the note names."""
    from attic.actions.evidence import first_named

    defined: dict[str, int] = {}
    for place, row in enumerate(rows):
        for start, end, role in row.colours:
            if role in _DEFINED:
                defined.setdefault(row.text[start:end], place)
    name = first_named(defined, note)
    return range(defined[name], defined[name] + _ROWS_OF_A_DEFINITION) if name else None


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
