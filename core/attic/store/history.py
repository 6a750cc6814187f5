"""The log of writes, with the text before and after each.

One file per write, so that worktrees, which share the log but not a lock, never collide. The
file's first line is JSON; the texts follow it as they were.
"""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from attic.errors import StorageError
from attic.store.files import MEGABYTE, read_bytes, write_atomic
from attic.store.layout import LOCAL, Store
from attic.store.locking import local_folder
from attic.store.naming import make_hook
from attic.store.reading import is_note_key

MOST_WRITES = 5000
MOST_BYTES = 200 * MEGABYTE
HISTORY = "history"
UNSAVED = "unsaved"

# The size is in the name so that keeping within the bound needs no more than a listing.
_NAME = re.compile(r"(\d{19})-(\d{1,12})\.log", re.ASCII)


class Version(NamedTuple):
    key: str
    data: bytes


class Step(NamedTuple):
    """What one write did to one note. Nothing before means that it made the note."""

    before: Version | None
    after: Version
    hook: str = ""
    """The hook on its index line before, which for a 1.6 note is in no other place."""


@dataclass(frozen=True, slots=True)
class Event:
    id: str
    """The time in nanoseconds, so ids sort by age."""
    via: str
    action: str
    project: str
    """The worktree it happened in."""
    steps: tuple[Step, ...]
    decision: str | None = None
    undoes: str | None = None

    @property
    def time(self) -> float:
        return int(self.id) / 1e9


def record(store: Store, event: Event) -> Path:
    """Write the event to user data, or inside the store when that is out of reach."""
    data = _serialise(event)
    path = _keep(store, HISTORY, f"{event.id}-{len(data)}.log", data)
    with suppress(OSError):
        if store.data_dir in path.parents:
            _collect_local(store)
        _trim(path.parent)
    return path


def keep_aside(store: Store, slug: str, data: bytes) -> Path:
    """Keep text that could not be saved, as an ordinary file. Raises OSError."""
    return _keep(store, UNSAVED, f"{slug[:60]}-{time.time_ns()}.md", data)


def events(store: Store) -> Iterator[tuple[Path, Event]]:
    """Newest first, from every worktree. A damaged file is passed over."""
    paths = [path for path in kept_files(store, HISTORY) if _is_event_name(path.name)]
    for path in sorted(paths, key=lambda path: path.name, reverse=True):
        with suppress(StorageError, ValueError, LookupError, TypeError, RecursionError):
            yield path, _deserialise(path.name, read_bytes(path, MOST_BYTES) or b"")


def rewrite(path: Path, event: Event) -> None:
    write_atomic(path, _serialise(event))


def kept_files(store: Store, kind: str) -> list[Path]:
    folders = (store.data_dir / kind, store.root / LOCAL / kind)
    return [folder / name for folder in folders for name in _names_in(folder)]


def _keep(store: Store, kind: str, name: str, data: bytes) -> Path:
    try:
        store.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _write_in(store.data_dir / kind, name, data)
    except OSError:
        return _write_in(local_folder(store) / kind, name, data)


def _write_in(folder: Path, name: str, data: bytes) -> Path:
    if folder.is_symlink():
        raise StorageError(f"{folder} is a symbolic link, which Attic never follows. Remove it.")
    folder.mkdir(exist_ok=True)
    write_atomic(folder / name, data)
    return folder / name


def _names_in(folder: Path) -> list[str]:
    try:
        return [] if folder.is_symlink() or folder.parent.is_symlink() else os.listdir(folder)
    except OSError:
        return []


def _is_event_name(name: str) -> bool:
    # A planted event from the future would be the next to be undone, for ever.
    found = _NAME.fullmatch(name)
    return found is not None and int(found[1]) < time.time_ns() + 86400 * 10**9


def _collect_local(store: Store) -> None:
    """Move what a sandboxed writer left in the store to where it outlives the worktree."""
    folder = store.root / LOCAL / HISTORY
    for name in filter(_is_event_name, _names_in(folder)):
        with suppress(StorageError, ValueError, LookupError, TypeError, RecursionError):
            data = read_bytes(folder / name, MOST_BYTES) or b""
            # Events that came with a clone are not ours, and must not push ours out.
            if _deserialise(name, data).project == str(store.project):
                _write_in(store.data_dir / HISTORY, f"{name[:19]}-{len(data)}.log", data)
                (folder / name).unlink()


def _trim(folder: Path) -> None:
    names = sorted((name for name in os.listdir(folder) if name.endswith(".log")), reverse=True)
    total = 0
    for place, name in enumerate(names):
        size = name[20:-4]
        total += int(size) if size.isdecimal() else 0
        if place and (place >= MOST_WRITES or total > MOST_BYTES):
            (folder / name).unlink(missing_ok=True)


def _serialise(event: Event) -> bytes:
    versions = [version for step in event.steps for version in (step.before, step.after)]
    head = {
        "format": 1,
        "via": event.via,
        "action": event.action,
        "project": event.project,
        "decision": event.decision,
        "undoes": event.undoes,
        "hooks": [step.hook for step in event.steps],
        "versions": [version and [version.key, len(version.data)] for version in versions],
    }
    texts = (version.data for version in versions if version)
    return b"".join([json.dumps(head).encode(), b"\n", *texts])


def _deserialise(name: str, data: bytes) -> Event:
    line, _, texts = data.partition(b"\n")
    head = json.loads(line)
    versions: list[Any] = []
    start = 0
    for entry in head["versions"]:
        if entry is None:
            versions.append(None)
            continue
        key, end = _checked_key(entry[0]), start + int(entry[1])
        versions.append(Version(key, texts[start:end]))
        start = end
    if head["format"] != 1 or start != len(texts) or None in versions[1::2]:
        raise ValueError("not a whole event")
    hooks = (make_hook(str(hook)) for hook in head["hooks"])
    steps = tuple(map(Step._make, zip(versions[::2], versions[1::2], hooks, strict=True)))
    decision, undoes = (head[key] and str(head[key]) for key in ("decision", "undoes"))
    via, action, project = (str(head[key]) for key in ("via", "action", "project"))
    return Event(name[:19], via, action, project, steps, decision, undoes)


def _checked_key(key: object) -> str:
    if not isinstance(key, str) or not is_note_key(key):
        raise ValueError("not the key of a note")
    return key
