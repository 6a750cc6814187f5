"""Takes a note that now lives in another project out of this one. Its text stays in the history."""

from __future__ import annotations

import os
from contextlib import suppress

from attic.actions.archive import moved_key
from attic.errors import NotFound, StaleEdit
from attic.files import read_text
from attic.freshness.code.workspace import Workspace
from attic.store import history
from attic.store.index_files import decision_parts, read_decisions, unlogged_decisions
from attic.store.layout import ARCHIVE, DECISIONS, INDEX, ITEMS, LOCAL, Store
from attic.store.listing_writes import HEADINGS
from attic.store.note import Note
from attic.store.reading import find_key
from attic.store.transaction import Change, writing
from attic.text.naming import free_slug
from attic.text.plain import one_line


def take_out(store: Store, note: Note, action: str) -> list[Change]:
    """Even an archived copy would be committed, with a project that the note is not about."""
    with writing(store, action) as write:
        opened = write.open_key(note.key)
        if opened.note.version != note.version:
            raise StaleEdit(f"{note.slug} has changed meanwhile, so it is now in both projects.")
        # By way of the archive, so that the write is logged and a crash loses nothing.
        write.stage(opened, opened.document, key := moved_key(store, note.key, ARCHIVE))
        changes = write.commit()
        (store.root / key).unlink()
        if why := one_line(note.text("why")):
            write.rewrite(DECISIONS, lambda old: _without(old, (one_line(note.title), why)))
        with suppress(OSError):
            (store.root / ARCHIVE).rmdir()
        _drop_empty_listings(store)
    return changes


def put_back(store: Store, taken: Change) -> list[Change]:
    event = next((each for _, each in history.events(store) if each.id == taken.event), None)
    if not event or not (before := event.steps[0].before):
        raise NotFound(f"The history no longer has {taken.note.slug}. Move it back instead.")
    with writing(store, "undo", create=True) as write:
        slug = free_slug((taken.previous or taken.note).slug, lambda slug: find_key(store, slug))
        note = write.stage_bytes(None, before.data, f"{ITEMS}/{slug}.md", event.steps[0].hook)
        write.decision = next(iter(unlogged_decisions(read_decisions(store), [note])), None)
        return write.commit(undoes=event.id)


def _without(decisions: str, parts: tuple[str, str]) -> str:
    return "\n".join(line for line in decisions.split("\n") if decision_parts(line) != parts)


def _drop_empty_listings(store: Store) -> None:
    """The capture may be all that the store was made for."""
    if set(os.listdir(store.root)) - {*HEADINGS, ITEMS, LOCAL} or os.listdir(store.root / ITEMS):
        return
    if any(read_text(store.root / name).strip() not in ("", top) for name, top in HEADINGS.items()):
        return
    with Workspace(store) as workspace:
        past = workspace.past
        if past.head and past.entry(past.head, f"{workspace.notes}/{INDEX}"):
            return
    for name in HEADINGS:
        (store.root / name).unlink(missing_ok=True)
