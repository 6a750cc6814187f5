"""Lets what a sandboxed writer kept in `.attic/.local` follow a rename, with no user data."""

from __future__ import annotations

import json
from contextlib import suppress

from attic.errors import StorageError
from attic.files import digest, read_bytes, write_atomic
from attic.store.layout import Store
from attic.user.birth import birth_of


def note_path(store: Store) -> None:
    if str(store.project) not in (paths := earlier_paths(store)):
        with suppress(OSError):
            write_atomic(
                store.local / _name(store), json.dumps([*paths, str(store.project)]).encode()
            )


def earlier_paths(store: Store) -> list[str]:
    with suppress(StorageError, ValueError, TypeError, RecursionError):
        return list(map(str, json.loads(read_bytes(store.local / _name(store)) or b"")))
    return []


def _name(store: Store) -> str:
    """Of this very directory, which neither a copy nor a stranger's archive can be."""
    return f"paths-{digest(str(birth_of(store.project)).encode())}.json"
