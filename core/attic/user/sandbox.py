"""Lets what a sandboxed writer kept in `.attic/.local` follow a rename, with no user data."""

from __future__ import annotations

from contextlib import suppress

from attic.files import digest
from attic.store.layout import Store
from attic.user.birth import birth_of
from attic.user.tables import read_json, write_json


def note_path(store: Store) -> None:
    if str(store.project) not in (paths := earlier_paths(store)):
        with suppress(OSError):
            write_json(store.local / _name(store), [*paths, str(store.project)])


def earlier_paths(store: Store) -> list[str]:
    paths = read_json(store.local / _name(store))
    return list(map(str, paths)) if isinstance(paths, list) else []


def _name(store: Store) -> str:
    """Of this very directory, which neither a copy nor a stranger's archive can be."""
    return f"paths-{digest(str(birth_of(store.project)).encode())}.json"
