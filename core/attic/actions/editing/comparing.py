"""Comparing two texts of a note."""

from __future__ import annotations

import re
from itertools import accumulate

from attic.actions.editing.form import form_of
from attic.store.note import Note
from attic.text.diff import changes

_SAID_OTHERWISE = ("title", "kind", "type", "tags", "hook", "files", "anchors")
_LONG_LINE = re.compile(r"(?m)^.{600,}")


def readable(note: Note | None) -> str:
    """For a diff that people read: no hashes, no derived hook, a long paragraph by sentences."""
    if note is None:
        return ""
    form = form_of(note)
    fields = {"title": form.title, "kind": form.kind, "type": form.type, "hook": form.hook}
    fields |= {"tags": ", ".join(form.tags), "cites": ", ".join(form.citations)}
    fields |= {key: note.text(key) for key in note.meta if key not in _SAID_OTHERWISE}
    head = "".join(f"{name}: {value}\n" for name, value in fields.items() if value)
    body = _LONG_LINE.sub(lambda line: line[0].replace(". ", ".\n"), note.body)
    return f"{head}\n{body}\n"


def edits(old: str, new: str) -> list[tuple[int, int, str]]:
    """Replacements that turn one text into the other, in order, leaving equal lines alone."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, before))]
    return [
        (starts[start], starts[end], "".join(lines)) for start, end, lines in changes(before, after)
    ]
