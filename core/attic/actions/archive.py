"""Move notes into the archive and back. Nothing is ever deleted or overwritten."""

from __future__ import annotations

from collections.abc import Iterable

from attic.errors import NotFound
from attic.store.document import Document
from attic.store.layout import ARCHIVE, ITEMS, Store
from attic.store.reading import FolderNames, find_key
from attic.store.transaction import Change, Opened, writing
from attic.text.naming import free_slug


def archive(store: Store, names: Iterable[str], action: str = "archive") -> list[Change]:
    listed = FolderNames()
    with writing(store, action) as write:
        for opened in write.open_all(names):
            if opened.note.in_archive:
                raise NotFound(f"{opened.note.slug} is already archived. `--restore` undoes that.")
            write.stage(opened, opened.document, moved_key(store, opened.note.key, ARCHIVE, listed))
        return write.commit()


def restore(store: Store, names: Iterable[str]) -> list[Change]:
    listed = FolderNames()
    with writing(store, "restore") as write:
        for opened in write.open_all(find_key(store, name, (ARCHIVE,)) or name for name in names):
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
    return document, moved_key(store, note.key, ITEMS, listed) if note.in_archive else note.key


def moved_key(store: Store, key: str, folder: str, listed: FolderNames | None = None) -> str:
    """The same name in `folder`, or a numbered one where a twin is in the way."""
    name = key.partition("/")[2]
    if not find_key(store, name, (folder,), listed):
        return f"{folder}/{name}"
    return f"{folder}/{free_slug(name[:-3], lambda slug: find_key(store, slug))}.md"
