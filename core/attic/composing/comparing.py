"""The difference between two texts of a note, as lines to show."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, takewhile
from operator import eq
from typing import Literal, NamedTuple

from attic.composing.form import form_of
from attic.store.note import Note
from attic.store.text import counted, printable

CONTEXT = 3
MOST_LINES = 600
_LONGEST_LINE = 2000
_MOST_COMPARED = 1500
_SAID_OTHERWISE = ("title", "kind", "type", "tags", "hook", "files", "anchors")


class Line(NamedTuple):
    role: Literal["same", "added", "removed", "gap"]
    text: str
    changed: tuple[tuple[int, int], ...] = ()
    """The words that differ from the line's counterpart."""


def difference(old: Note | None, new: Note) -> list[Line]:
    """Header fields that differ, then the body. With no `old`, all is added."""
    before, after = _fields(old) if old else {}, _fields(new)
    lines: list[Line] = []
    for name in before | after:
        if before.get(name) != after.get(name):
            sides = [[f"{name}: {side[name]}"] if name in side else [] for side in (before, after)]
            lines += _replaced(*sides)
    body = _body_lines(old.body.split("\n") if old else [], new.body.split("\n"))
    lines += [Line("gap", ""), *body] if lines and body else body
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [Line("gap", "The rest of the difference is too long to show")]
    return [line._replace(text=_shown(line.text)) for line in lines]


def _fields(note: Note) -> dict[str, str]:
    form = form_of(note)
    fields = {"title": form.title, "kind": form.kind, "type": form.type, "hook": form.hook}
    fields |= {"tags": ", ".join(form.tags), "cites": ", ".join(form.citations)}
    fields |= {key: note.text(key) for key in note.meta if key not in _SAID_OTHERWISE}
    return {name: value for name, value in fields.items() if value}


def _body_lines(old: list[str], new: list[str]) -> list[Line]:
    if old == new:
        return []
    lines: list[Line] = []
    for tag, a, b, c, d in _opcodes(old, new):
        if tag == "equal":
            lines += _same(
                old[a:b], CONTEXT if a or c else 0, CONTEXT if b < len(old) or d < len(new) else 0
            )
        elif len(lines) <= MOST_LINES:
            lines += _replaced(old[a:b][: MOST_LINES + 1], new[c:d][: MOST_LINES + 1])
    return lines


def _opcodes(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    left, right = old[head : len(old) - tail], new[head : len(new) - tail]
    middle: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(left), 0, len(right))]
    if max(len(left), len(right)) <= _MOST_COMPARED:  # difflib's time grows with the square
        middle = SequenceMatcher(None, left, right).get_opcodes()
    return [
        ("equal", 0, head, 0, head),
        *((tag, a + head, b + head, c + head, d + head) for tag, a, b, c, d in middle),
        ("equal", len(old) - tail, len(old), len(new) - tail, len(new)),
    ]


def _shared(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _same(texts: list[str], lead: int, trail: int) -> list[Line]:
    if (hidden := len(texts) - lead - trail) < 3:
        return [Line("same", text) for text in texts]
    return [
        *(Line("same", text) for text in texts[:lead]),
        Line("gap", counted(hidden, "unchanged line")),
        *(Line("same", text) for text in texts[len(texts) - trail :]),
    ]


def _replaced(old: list[str], new: list[str]) -> list[Line]:
    removed, added = [Line("removed", text) for text in old], [Line("added", text) for text in new]
    for place, (before, after) in enumerate(zip(old[:50], new, strict=False)):
        a, b = (re.findall(r"\w+\s?|.", text[:_LONGEST_LINE]) for text in (before, after))
        matcher = SequenceMatcher(None, a, b)
        if matcher.ratio() > 0.4:
            codes = [code for code in matcher.get_opcodes() if code[0] != "equal"]
            removed[place] = Line("removed", before, _spans(a, [code[1:3] for code in codes]))
            added[place] = Line("added", after, _spans(b, [code[3:5] for code in codes]))
    return removed + added


def _spans(words: list[str], ranges: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    return tuple((len("".join(words[:a])), len("".join(words[:b]))) for a, b in ranges if a < b)


def _shown(text: str) -> str:
    return printable(text[:_LONGEST_LINE]) + ("…" if len(text) > _LONGEST_LINE else "")


def edits(old: str, new: str) -> list[tuple[int, int, str]]:
    """Replacements that turn one text into the other, in order, leaving equal lines alone."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, before))]
    return [
        (starts[a], starts[b], "".join(after[c:d]))
        for tag, a, b, c, d in _opcodes(before, after)
        if tag != "equal"
    ]
