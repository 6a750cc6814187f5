"""What we keep outside the shared store: the log of writes, drafts, and text that was refused.

One file per write, so that worktrees, which share the log but not a lock, never collide. Each
goes to user data, or into `.attic/.local` while that is out of reach, as in an agent's sandbox.
"""

from __future__ import annotations

import os
import re
import time
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from attic.errors import StorageError
from attic.private import make_private_folder
from attic.store.events import Event, deserialise, serialise
from attic.store.files import MEGABYTE, read_bytes, write_atomic
from attic.store.layout import LOCAL, Store
from attic.store.locking import local_folder

MOST_WRITES = 5000
MOST_BYTES = 200 * MEGABYTE
HISTORY = "history"
DRAFTS = "drafts"
UNSAVED = "unsaved"

# The size is in the name so that keeping within the bound needs no more than a listing.
_NAME = r"[0-9]{19}-[0-9]{1,12}\.log"


def record(store: Store, event: Event, kind: str = HISTORY) -> Path:
    path = _keep(store, kind, *_as_file(event))
    with suppress(OSError):
        if store.data_dir in path.parents:
            _collect_local(store)
        if kind == HISTORY:
            _trim(path.parent)
    return path


def keep_aside(store: Store, slug: str, data: bytes) -> Path:
    """Keep text that could not be saved, as an ordinary file. Raises OSError."""
    return _keep(store, UNSAVED, f"{slug[:60]}-{time.time_ns()}.md", data)


def events(store: Store, kind: str = HISTORY) -> Iterator[tuple[Path, Event]]:
    """Newest first, from every worktree. A damaged file is passed over."""
    paths = sorted(kept_files(store, kind), key=lambda path: path.name, reverse=True)
    return ((path, event) for path in paths if (event := _read(store, path)))


def rewrite(path: Path, event: Event) -> None:
    write_atomic(path, serialise(event))


def kept_files(store: Store, kind: str) -> list[Path]:
    return [*_files_in(store.data_dir / kind), *_files_in(store.root / LOCAL / kind)]


def _as_file(event: Event) -> tuple[str, bytes]:
    data = serialise(event)
    return f"{event.id}-{len(data)}.log", data


def _read(store: Store, path: Path) -> Event | None:
    if not re.fullmatch(_NAME, path.name):
        return None
    try:
        event = deserialise(path.name[:19], read_bytes(path, MOST_BYTES) or b"")
    except StorageError:
        return None
    if event and path.parent.parent.name == LOCAL:
        # `.local` can arrive in a clone. An event from the future would be the latest for ever.
        is_ours = event.project == str(store.project) and event.time < time.time() + 60
        return event if is_ours else None
    return event


def _keep(store: Store, kind: str, name: str, data: bytes) -> Path:
    try:
        make_private_folder(store.data_dir)
        return _write_in(store.data_dir / kind, name, data)
    except OSError:
        return _write_in(local_folder(store) / kind, name, data)


def _write_in(folder: Path, name: str, data: bytes) -> Path:
    if folder.is_symlink():
        raise StorageError(f"{folder} is a symbolic link, which Attic never follows. Remove it.")
    folder.mkdir(exist_ok=True)
    write_atomic(folder / name, data)
    return folder / name


def _files_in(folder: Path) -> list[Path]:
    if folder.parent.name == LOCAL and any(map(os.path.islink, (folder, *folder.parents[:2]))):
        return []
    try:
        return [folder / name for name in os.listdir(folder)]
    except OSError:
        return []


def _collect_local(store: Store) -> None:
    """Move what a sandboxed writer left in the store to where it outlives the worktree."""
    for kind in (HISTORY, DRAFTS):
        for path in _files_in(store.root / LOCAL / kind):
            if event := _read(store, path):
                _write_in(store.data_dir / kind, *_as_file(event))
                path.unlink()


def _trim(folder: Path) -> None:
    names = sorted([name for name in os.listdir(folder) if name[-4:] == ".log"], reverse=True)
    totals = list(accumulate([int(size) if (size := n[20:-4]).isdecimal() else 0 for n in names]))
    kept = max(1, min(MOST_WRITES, bisect(totals, MOST_BYTES)))
    for name in names[kept:]:
        (folder / name).unlink(missing_ok=True)
