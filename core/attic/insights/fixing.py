"""Applies one suggestion's fix, as one ordinary write that `undo` takes back."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from attic.actions.archive import archive
from attic.actions.capture.places import INBOX
from attic.actions.cite import cite
from attic.actions.edit import retag, set_pinned
from attic.actions.organising.merge import merge
from attic.actions.verify import verify
from attic.errors import NotFound, StaleEdit
from attic.freshness.anchors.rewording import with_alarm_kept
from attic.insights.report import Fix
from attic.store.checks import refuse_conflicted
from attic.store.header_values import Value
from attic.store.layout import ITEMS, Store
from attic.store.note import Note
from attic.store.note_hooks import given_keys
from attic.store.properties import ALIASES
from attic.store.reading import read_note, unused_slug
from attic.store.transaction import Change, writing
from attic.text.markdown.blocks import blocks

CONTINUES = "continues"
"""The header key by which the second note names the first."""
_MOST_KEPT = 2000
_REMARK = re.compile(r"(?m)^## (?:Update|Verified|Flagged) \d{4}-\d\d-\d\d$")


class Pieces(NamedTuple):
    opening: str
    bulk: str
    latest: str
    """The last update, which may correct the opening and so stays beside it."""


def pieces(note: Note) -> Pieces:
    """Cut only between blocks, so that no list, table or code is broken."""
    body = note.body
    lines = body[: 2 * _MOST_KEPT].split("\n")
    cut, after_heading = 0, False
    for _, (block, *_) in groupby(blocks(body[: 2 * _MOST_KEPT]), attrgetter("line")):
        start = sum(len(line) + 1 for line in lines[: block.line])
        if len(body[:start].encode()) > _MOST_KEPT:
            break
        outermost = not block.boxes or block.boxes[0].line == block.line
        if block.line and outermost and not after_heading and not lines[block.line - 1].strip():
            cut = start
        after_heading = block.kind == "heading"
    remarks = list(_REMARK.finditer(body, max(cut, len(body) - _MOST_KEPT)))
    end = remarks[-1].start() if remarks and _starts_a_block(body, remarks[-1]) else len(body)
    return Pieces(body[:cut].rstrip() or note.hook, body[cut:end], body[end:])


def _starts_a_block(body: str, heading: re.Match[str]) -> bool:
    line = body.count("\n", 0, heading.start())
    return any(block.line == line and block.kind == "heading" for block in blocks(body))


def short_body(parts: Pieces, slug: str) -> str:
    return "\n\n".join(filter(None, (parts.opening, f"The rest is in [[{slug}]].", parts.latest)))


def details_slug(note: Note) -> str:
    return f"{note.slug[:48].rstrip('-')}-details"


def split(store: Store, name: str) -> list[Change]:
    """Moves the bulk into a second note, which cites the same code from the same baseline."""
    with writing(store, "split") as write:
        opened = write.open(name)
        note, parts = opened.note, pieces(opened.note)
        refuse_conflicted(note)
        slug = unused_slug(store, details_slug(note))
        header: dict[str, Value | None] = {
            "title": f"{note.title} (details)",
            "kind": "note" if note.kind == "decision" else note.kind,
            **given_keys(f"The rest of {note.handle}"),
            CONTINUES: note.slug,
            "pinned": None,
            "why": None,
            # Links, and the source that it was imported from, belong to the first note.
            **dict.fromkeys(("formerly", *ALIASES, "imported")),
        }
        details = opened.document.with_values(header)
        # The copy comes first, so that a crash in between loses nothing.
        body = f"Continues [[{note.slug}]].\n\n{parts.bulk}"
        details = with_alarm_kept(store, note, details.with_body(body))
        write.stage(None, details, f"{ITEMS}/{slug}.md")
        opening = opened.document.with_body(short_body(parts, slug))
        write.stage(opened, with_alarm_kept(store, note, opening))
        return write.commit()


def _merge(store: Store, fix: Fix, keys: list[str]) -> list[Change]:
    assert fix.kept
    return merge(store, keys[0], fix.kept.key)


def _narrow(store: Store, fix: Fix, keys: list[str]) -> list[Change]:
    return [cite(store, keys[0], add=fix.add, remove=fix.remove, base=store.code_root)]


_WRITES: dict[str, Callable[[Store, Fix, list[str]], list[Change]]] = {
    "archive": lambda store, _, keys: archive(store, keys),
    "flag": lambda store, _, keys: verify(store, dict.fromkeys(keys), stale=True),
    "unpin": lambda store, _, keys: set_pinned(store, keys, False),
    "merge": _merge,
    "split": lambda store, _, keys: split(store, keys[0]),
    "narrow": _narrow,
    "file": lambda store, _, keys: retag(store, keys, remove=[INBOX]),
}


def apply_fix(store: Store, fix: Fix) -> list[Change]:
    """Raises StaleEdit, and writes nothing, if a note is no longer as the suggestion saw it."""
    for each in fix.subjects:
        try:
            version = read_note(store, each.key, {}).version
        except NotFound:
            version = None
        if version != each.version:
            raise StaleEdit(
                f"{each.slug} has changed since this suggestion was made, so nothing was done. "
                "Look at the suggestions again."
            )
    return _WRITES[fix.action](store, fix, [each.key for each in fix.notes])
