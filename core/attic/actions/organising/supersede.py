"""Record that one note takes the place of another, which stays as history."""

from __future__ import annotations

from attic.errors import InvalidInput
from attic.store.checks import refuse_conflicted
from attic.store.layout import Store
from attic.store.note import SUPERSEDED_BY, Note
from attic.store.reading import find_key, get_note, read_note
from attic.store.transaction import Change, writing


def supersede(store: Store, name: str, by: str | None) -> Change:
    """With None, it is in force again."""
    with writing(store, "supersede") as write:
        opened = write.open(name)
        refuse_conflicted(opened.note)
        successor = successor_of(store, opened.note, by).name if by is not None else None
        values = {SUPERSEDED_BY: successor}
        if not successor and opened.note.superseded and opened.note.text("status") == "archived":
            values["status"] = None  # an import gives a replaced record both
        write.stage(opened, opened.document.with_values(values))
        return write.commit()[0]


def successor_of(store: Store, note: Note, name: str) -> Note:
    successor = later = get_note(store, name)
    if successor.key == note.key:
        raise InvalidInput("A note cannot supersede itself. Name the one that takes its place.")
    if successor.archived:
        raise InvalidInput(f"{successor.slug} is archived. Restore it, or name a live note.")
    seen = set()
    while later.successor and (key := find_key(store, later.successor)) and key not in seen:
        if key == note.key:
            raise InvalidInput(
                f"{successor.slug} has itself given way to {note.slug}. Put it back in force first."
            )
        seen.add(key)
        later = read_note(store, key)
    return successor
