"""The slugs that notes once had.

A note's `formerly` key is the truth. Beside it, `renamed/OLD.md` says where the note went, so that
an old handle is followed without opening every note.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress

from attic.errors import StorageError
from attic.files import read_bytes, refuse_link, remove, write_atomic
from attic.store.layout import RENAMED, Store
from attic.store.note import Note


def renamed_to(store: Store, slug: str) -> str | None:
    """`slug` is one that `slugify` gave."""
    with suppress(StorageError):
        if not (folder := store.root / RENAMED).is_symlink():
            found = re.search(rb"\[\[([a-z0-9-]+)\]\]", read_bytes(folder / f"{slug}.md") or b"")
            return found[1].decode() if found else None
    return None


def point_to(store: Store, notes: Iterable[Note], before: Iterable[Note] = ()) -> None:
    """Under the lock. `before` are the versions that these notes replace. Raises OSError."""
    refuse_link(folder := store.root / RENAMED)
    wanted = {slug: note.name for note in notes for slug in note.former_slugs}
    for slug, name in wanted.items():
        if renamed_to(store, slug) != name:
            folder.mkdir(exist_ok=True)
            write_atomic(folder / f"{slug}.md", f"Renamed to [[{name}]].\n".encode())
    for slug in {slug for note in before for slug in note.former_slugs} - wanted.keys():
        remove(folder / f"{slug}.md")
    with suppress(OSError):
        folder.rmdir()
