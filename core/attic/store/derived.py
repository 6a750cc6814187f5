"""With a derived index, git ignores the two listing files and each clone makes its own.

It is consulted by every write, so this module imports next to nothing.
"""

from __future__ import annotations

import os
from contextlib import suppress

from attic.errors import AtticError
from attic.files import read_bytes
from attic.store.layout import DECISIONS, INDEX, ITEMS, Store

IGNORE_FILE = ".gitignore"
IGNORED = f"/{INDEX}\n/{DECISIONS}\n"


def ignores_listings(gitignore: bytes) -> bool:
    return set(IGNORED.encode().split()) <= set(gitignore.split())


def is_derived(store: Store) -> bool:
    with suppress(AtticError):
        return not store.holds_documents and ignores_listings(
            read_bytes(store.root / IGNORE_FILE) or b""
        )
    return False


def catch_up(store: Store, *, margin_ns: int = 0) -> None:
    """Regenerate a derived index that git has left behind: in a fresh clone, or after a pull.

    With `margin_ns`, an index written within that time of the notes counts as behind too.
    """
    if is_behind(store, margin_ns):
        from attic.store.listing_writes import regenerate
        from attic.store.locking import store_lock

        # The notes can be read without it, as they must be in a read-only checkout.
        with suppress(AtticError, OSError):
            store.check()
            (store.root / ITEMS).mkdir(exist_ok=True)
            with store_lock(store) as lock:
                regenerate(store, lock)


def is_behind(store: Store, margin_ns: int = 0) -> bool:
    """Git replaces a file rather than writing into it, which moves the folder's time."""
    if not is_derived(store):
        return False
    try:
        index, _, items = (os.lstat(store.root / name) for name in (INDEX, DECISIONS, ITEMS))
    except OSError:
        return True
    return items.st_mtime_ns + margin_ns > index.st_mtime_ns
