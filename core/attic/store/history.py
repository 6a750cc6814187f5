"""What we keep outside the shared store: the log of writes, drafts, and text that was refused.

One file per write, so that worktrees, which share the log but not a lock, never collide. Each
goes to user data, or into `.attic/.local` while that is out of reach, as in an agent's sandbox.
A write waits in `writing/` until its notes are changed, so one that was killed can be told apart.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attic.errors import StorageError
from attic.files import MEGABYTE, patiently, read_bytes, refuse_link, remove, write_atomic
from attic.store.events import Event, FileChange, Outline, Version, deserialise, outline, serialise
from attic.store.layout import LOCAL, Store, file_of, path_of
from attic.store.locking import local_folder
from attic.store.note import slug_of
from attic.store.reading import note_keys
from attic.store.trimming import LoggedWrite, surplus
from attic.user.private import make_private_folder
from attic.user.tables import read_table, write_table

MOST_WRITES = 5000
MOST_BYTES = 200 * MEGABYTE
HISTORY = "history"
WRITING = "writing"
DRAFTS = "drafts"
UNSAVED = "unsaved"

_DROPPED = "dropped.json"
_LARGEST_WRITE = 2000 * MEGABYTE
# The size is in the name so that checking the bound needs no more than a listing.
_NAME = re.compile(r"[0-9]{19}-[0-9]{1,12}\.log")


def record(store: Store, event: Event, kind: str = HISTORY) -> Path:
    """Keep an event in the folder `kind`. Raises OSError."""
    path = keep(store, kind, *_as_file(event))
    with suppress(OSError):
        if store.data_dir in path.parents:
            _collect_local(store)
    return path


def begin(store: Store, event: Event) -> tuple[Path, Event]:
    """Log a write that is about to be made. Its id comes last even if the clock was set back."""
    with suppress(OSError):
        names = _trim(store, store.data_dir / HISTORY)
        newest = names[0][:19] if names else ""
        if event.id <= newest < "9":  # an id has to stay within its 19 digits
            event = event._replace(id=str(int(newest) + os.getpid()))
    path = record(store, event, WRITING)
    if _is_local(path):
        with suppress(OSError, StorageError):
            _trim(store, _subfolder(store.local / HISTORY))
    return path, event


def last_dropped(store: Store) -> str:
    """The id of this worktree's newest write that a full history gave up, if any."""
    dropped = read_table(store.data_dir / _DROPPED, 1)
    paths = store.identity.paths_of(store.project)
    return max(str(dropped.get(path, "")) for path in paths)


def finish(path: Path) -> None:
    """The write was made in full. If this fails, the next write settles it."""
    with suppress(OSError, StorageError):
        patiently(os.replace, path, _subfolder(path.parent.with_name(HISTORY)) / path.name)


def settle(path: Path, event: Event) -> Event:
    """Log no more of an unfinished write than was done, and return that much."""
    done = _done_part(event)
    if done.steps:
        if done != event:
            rewrite(path, done)
        finish(path)
    else:
        remove(path)
    return done


def settle_killed(store: Store) -> bool:
    """Under the store's lock. True if the worktree's last write had changed nothing."""
    came_to_nothing = False
    for path in sorted(kept_files(store, WRITING), key=lambda path: path.name):
        event = _read(store, path)
        if event and (event.project == str(store.project) or not os.path.isdir(event.project)):
            with suppress(OSError):
                # Text that was on its way may be in no other place.
                for before, after, _ in event.steps[len(_done_part(event).steps) :][:1]:
                    if not before or before.data != after.data:
                        keep_aside(store, slug_of(after.key), after.data)
                came_to_nothing = not settle(path, event).steps
    return came_to_nothing


def keep_aside(store: Store, slug: str, data: bytes) -> Path:
    """Keep text that could not be saved, as an ordinary file. Raises OSError."""
    return keep(store, UNSAVED, f"{slug.replace('/', '-')[:60]}-{time.time_ns()}.md", data)


def move_aside(path: Path, name: str) -> Path:
    """Move one of our own files, which need not be readable, to `unsaved/`. Raises OSError."""
    return path.replace(_subfolder(path.parent.with_name(UNSAVED)) / name)


def keep(store: Store, kind: str, name: str, data: bytes) -> Path:
    """Write a file into the folder `kind` of user data, or else of `.local`. Raises OSError."""
    try:
        make_private_folder(folder := store.claim_data_dir())
        return _write_in(folder / kind, name, data)
    except OSError:
        if not store.exists():
            raise
        store.check()
        path = _write_in(local_folder(store) / kind, name, data)
        from attic.user.identity import remember_path

        remember_path(store)
        return path


def events(store: Store, kind: str = HISTORY) -> Iterator[tuple[Path, Event]]:
    """Newest first, from every worktree. A damaged file is passed over."""
    return ((path, event) for path, event in entries(store, kind) if event)


def steps(store: Store) -> Iterator[tuple[Event, FileChange]]:
    """What each of the `events` did to each file."""
    return ((event, step) for _, event in events(store) for step in event.steps)


def entries(store: Store, kind: str = HISTORY) -> Iterator[tuple[Path, Event | None]]:
    """`events`, with None for each damaged file."""
    paths = kept_files(store, kind) + (kept_files(store, WRITING) if kind == HISTORY else [])
    for path in sorted(paths, key=lambda path: path.name, reverse=True):
        if not _NAME.fullmatch(path.name):
            continue
        if not (event := read_event(path)):
            if os.path.lexists(path) and not _is_from_the_future(path):
                yield path, None
        elif event := _as_of_now(store, path, event):
            done = _done_part(event) if path.parent.name == WRITING else event
            if done.steps:
                yield path, done


def damaged_draft_message(path: Path) -> str:
    return f"Draft {path.name[:19]} is damaged. What is left of its text is in {path}."


def read_event(path: Path) -> Event | None:
    """As it was written, so its project may have moved since."""
    with suppress(StorageError):
        if _NAME.fullmatch(path.name):
            return deserialise(path.name[:19], read_bytes(path, _LARGEST_WRITE) or b"")
    return None


def present_path(store: Store, file: Path, project: str, written: int) -> str:
    """Where the project is now that a kept file names. `written` is in nanoseconds."""
    present = store.identity.present_path(project, written)
    if present != str(store.project) and _is_local(file):
        from attic.user.identity import earlier_paths

        return str(store.project) if project in earlier_paths(store) else present
    return present


def rewrite(path: Path, event: Event) -> None:
    write_atomic(path, serialise(event))


def kept_files(store: Store, kind: str) -> list[Path]:
    return [*files_in(store.data_dir / kind), *files_in(store.local / kind)]


def files_in(folder: Path) -> list[Path]:
    if folder.parent.name == LOCAL and any(map(os.path.islink, (folder, *folder.parents[:2]))):
        return []
    try:
        return [folder / name for name in os.listdir(folder)]
    except OSError:
        return []


def _as_file(event: Event) -> tuple[str, bytes]:
    data = serialise(event)
    return f"{event.id}-{len(data)}.log", data


def _read(store: Store, path: Path) -> Event | None:
    event = read_event(path)
    return event and _as_of_now(store, path, event)


def _as_of_now(store: Store, path: Path, event: Event) -> Event | None:
    project = present_path(store, path, event.project, int(event.id))
    # `.local` can arrive in a clone.
    if _is_local(path) and (project != str(store.project) or _is_from_the_future(path)):
        return None
    return event._replace(project=project)


def _is_local(path: Path) -> bool:
    return path.parent.parent.name == LOCAL


def _is_from_the_future(path: Path) -> bool:
    """Planted in a store, such a file would be the latest for ever."""
    return _is_local(path) and int(path.name[:10]) > time.time() + 60


def _done_part(event: Event) -> Event:
    """Steps are made in order, so all were made up to the last whose text is in place."""
    if not os.path.lexists(Path(event.project, file_of(event.steps[0].after.key).split("/")[0])):
        return event

    def holds(version: Version) -> bool:
        with suppress(StorageError):
            return read_bytes(path_of(event.project, version.key)) == version.data
        return False

    steps = list(event.steps)
    while steps and not holds(steps[-1].after):
        before, after, hook = steps.pop()
        if (
            before
            and before.data != after.data
            and holds(unmoved := after._replace(key=before.key))
        ):
            steps.append(FileChange(before, unmoved, hook))
    # Half an undo has not undone that write.
    return event if tuple(steps) == event.steps else event._replace(steps=tuple(steps), undoes="")


def _write_in(folder: Path, name: str, data: bytes) -> Path:
    write_atomic(_subfolder(folder) / name, data)
    return folder / name


def _subfolder(folder: Path) -> Path:
    refuse_link(folder)
    folder.mkdir(exist_ok=True)
    return folder


def _collect_local(store: Store) -> None:
    """Move what a sandboxed writer left in the store to where it outlives the worktree."""
    for kind in (HISTORY, DRAFTS):
        for path in files_in(store.local / kind):
            if event := _read(store, path):
                _write_in(store.data_dir / kind, *_as_file(event))
                path.unlink()


def _trim(store: Store, folder: Path) -> list[str]:
    """Makes room if the log is full. Returns the names that it found, newest first."""
    names = sorted(filter(_NAME.fullmatch, os.listdir(folder)), reverse=True)
    sizes = [int(name[20:-4]) for name in names]
    if len(names) < MOST_WRITES and sum(sizes) <= MOST_BYTES:
        return names
    paths = [folder / name for name in names]
    logged = [
        LoggedWrite(p, size, _outline(store, p)) for p, size in zip(paths, sizes, strict=True)
    ]
    present = set(map(slug_of, note_keys(store)))
    # Choosing opens every file, so make room for many writes at once.
    going = set(surplus(logged, present, MOST_WRITES * 9 // 10, MOST_BYTES * 9 // 10))
    dropped = read_table(store.data_dir / _DROPPED, 1)
    for path, _, found in logged:
        if path in going:
            path.unlink(missing_ok=True)
            if found and os.path.isdir(found.project):
                dropped[found.project] = max(path.name[:19], str(dropped.get(found.project, "")))
    write_table(store.data_dir / _DROPPED, 1, dropped)
    return names


def _outline(store: Store, path: Path) -> Outline | None:
    with suppress(OSError), open(path, "rb") as file:
        if found := outline(file.readline()):
            project = store.identity.present_path(found.project, int(path.name[:19]))
            return found._replace(project=project)
    return None
