"""Move notes into the archive and back. Nothing is ever deleted or overwritten."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from attic.errors import InvalidInput, NotFound
from attic.store.checks import check_choices
from attic.store.document import Document
from attic.store.layout import ARCHIVE, ITEMS, Store
from attic.store.note import MERGED_INTO, Note
from attic.store.reading import FolderNames, find_key, live_keys, read_notes, unused_slug
from attic.store.transaction import Change, Opened, writing
from attic.text.dates import days_ago

_DAYS = {"": 1, "d": 1, "w": 7, "m": 30, "y": 365}


def archive(store: Store, names: Iterable[str], action: str = "archive") -> list[Change]:
    listed = FolderNames()
    with writing(store, action) as write:
        for opened in write.open_all(names):
            if opened.note.in_archive:
                raise NotFound(f"{opened.note.slug} is already archived. `--restore` undoes that.")
            write.stage(opened, opened.document, moved_key(store, opened.note.key, ARCHIVE, listed))
        return write.commit()


def restore(store: Store, names: Iterable[str]) -> list[Change]:
    with writing(store, "restore") as write:
        listed = FolderNames()
        keys = [find_key(store, name, (ARCHIVE,), listed) or name for name in names]
        for opened in write.open_all(keys):
            if not opened.note.archived:
                raise NotFound(f"{opened.note.slug} is not archived, so it needs no restoring.")
            write.stage(opened, *unarchived(store, opened, listed))
        return write.commit(list_last=True)


def unarchived(
    store: Store, opened: Opened, listed: FolderNames | None = None
) -> tuple[Document, str]:
    """The text and key that the note has once it is live."""
    note, document = opened.note, opened.document
    if note.text("status") == "archived":
        document = document.with_values({"status": None})
    if note.text(MERGED_INTO):
        document = document.with_values({MERGED_INTO: None})
    return document, moved_key(store, note.key, ITEMS, listed) if note.in_archive else note.key


def moved_key(store: Store, key: str, folder: str, listed: FolderNames | None = None) -> str:
    """The same name in `folder`, or a numbered one where a twin is in the way."""
    name = key.partition("/")[2]
    if not find_key(store, name, (folder,), listed):
        return f"{folder}/{name}"
    return f"{folder}/{unused_slug(store, name[:-3])}.md"


@dataclass(frozen=True, slots=True)
class Pruned:
    applied: bool
    days: int
    cutoff: str
    candidates: tuple[Note, ...]
    skipped_pinned: int


def prune(store: Store, older_than: str, *, kind: str | None = None, apply: bool = False) -> Pruned:
    """Archive the notes that nobody has written to or verified for a long time.

    A pinned note stays, and so does one whose date cannot be read.
    """
    check_choices(kind=kind)
    age = re.fullmatch(r"(\d{1,6}) ?([dwmy]?)", older_than.strip().lower())
    if not age:
        raise InvalidInput(f"{older_than!r} is not an age. Write it like 90d, 6w, 3m or 1y.")
    days = int(age[1]) * _DAYS[age[2]]
    cutoff = days_ago(days)
    store.require()
    notes = read_notes(store, live_keys(store).values()).notes
    notes = tuple(note for note in notes if kind in (None, note.kind))
    dated = (note for note in notes if note.date and not note.pinned)
    old = [note for note in dated if max(note.date, note.verified_at or "") < cutoff]
    if apply and old:
        archive(store, [note.key for note in old], "prune")
    return Pruned(apply, days, cutoff, tuple(old), sum(note.pinned for note in notes))
