"""Brings what changed in the file into a form that is being edited."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from attic.actions.editing.form import Form, form_of
from attic.actions.editing.unsaved import SINGLE_FIELDS, Unsaved
from attic.store.note import Note
from attic.text.merge import merge_text, merged_list
from attic.text.naming import clean_tags

MINE, THEIRS = "your text", "in the file"

Side = Literal["mine", "theirs", "both"]


class Overlap(NamedTuple):
    """`body[start:end]` holds both sides, between markers."""

    start: int
    end: int
    mine: str
    theirs: str

    def text(self, side: Side) -> str:
        return {"mine": self.mine, "theirs": self.theirs, "both": self.mine + self.theirs}[side]


def caught_up(unsaved: Unsaved, note: Note) -> Unsaved:
    """Based on the note as it is now. What overlaps is in `clashes`, or marked in the body."""
    if note.version == unsaved.version:
        return replace(unsaved, key=note.key)
    theirs = form_of(note)
    base, mine = unsaved.base.tidied(), unsaved.form.tidied()
    values: dict[str, Any] = {}
    clashes = []
    for name in SINGLE_FIELDS:
        old, typed, new = (getattr(form, name) for form in (base, mine, theirs))
        if typed == old != new:
            values[name] = new
        elif typed != new and (new != old or name in unsaved.clashes):
            clashes.append(name)
    if (tags := merged_list(base.tags, mine.tags, clean_tags(theirs.tags))) != mine.tags:
        values["tags"] = tags
    values["citations"] = merged_list(base.citations, mine.citations, theirs.citations)
    if theirs.body not in (base.body, mine.body):
        values["body"] = _merged_body(base, unsaved.form, theirs)
    form = replace(unsaved.form, **values)
    return replace(
        unsaved, form=form, base=theirs, key=note.key, version=note.version, clashes=tuple(clashes)
    )


def overlaps(body: str) -> Iterator[Overlap]:
    """Only the ones that `caught_up` marked: a note may well quote git's markers."""
    end = 0
    while (start := body.find(opening := f"<<<<<<< {MINE}\n", end)) >= 0:
        if (closing := body.find(f"\n>>>>>>> {THEIRS}", start) + 1) == 0:
            return
        end = body.find("\n", closing) + 1 or len(body)
        sides = re.split(r"(?m)^=======\n", body[start + len(opening) : closing], maxsplit=1)
        yield Overlap(start, end, sides[0], "".join(sides[1:]))


def _merged_body(base: Form, mine: Form, theirs: Form) -> str:
    typed = mine.tidied().body
    merged = theirs.body
    if typed != base.body:
        both = merge_text(f"{base.body}\n", f"{typed}\n", f"{theirs.body}\n", (MINE, THEIRS))
        merged = both.text.removesuffix("\n")
    # A space just typed at the end is still wanted.
    tail = mine.body[len(mine.body.rstrip()) :]
    return merged + tail if merged.endswith(typed.rpartition("\n")[2]) else merged
