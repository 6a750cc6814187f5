"""Takes over the user data of 2.0.0, which named each folder after a path and kept no record."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from attic.errors import StorageError
from attic.files import read_bytes
from attic.git.repository import was_cloned, worktree_tops
from attic.stamps import COARSEST_TICK_NS
from attic.store import history
from attic.store.events import Event
from attic.store.layout import FOLDER, LOCAL, Store, name_by_path
from attic.user.birth import birth_of
from attic.user.identity import OWNERS_FILE, KnownPath, PossibleOwner, projects_home, read_owners
from attic.user.private import make_private_folder

_MOST_READ = 50


def inherited(
    store: Store, possible_owners: list[PossibleOwner]
) -> tuple[list[Path], list[list[KnownPath]]] | None:
    """The project's folders, the one to go on with first; and where each worktree has been."""
    own = _folder_by_path(store)
    strays = {} if possible_owners[0].marks() else dict(_strays(store, own))
    folders = sorted(strays, key=_last_change, reverse=True)
    if _is_free(own) and _is_own(store, own, possible_owners, has_moved=bool(strays)):
        folders.insert(0, own)
    if not folders:
        return None
    birth = possible_owners[0].birth
    paths = dict.fromkeys([*strays.values(), str(store.project)])
    stays = [[KnownPath(path, 0, birth) for path in paths]]
    stays += [
        [KnownPath(str(each), 0, birth_of(each))] for each in _siblings(store, possible_owners)
    ]
    return folders, stays


def has_damaged_record(folder: Path, store: Store) -> bool:
    """Then the project's own writes have to show whose folder it is."""
    is_damaged = os.path.lexists(folder / OWNERS_FILE) and not read_owners(folder)
    return is_damaged and _was_written_from(folder, store)


def merge(stray: Path, folder: Path) -> None:
    """Where both have a file, as for snoozes, the folder's own stays in use. Raises OSError."""
    for path in list(stray.rglob("*")):
        if path.is_file() and not (target := folder / path.relative_to(stray)).exists():
            make_private_folder(target.parent)
            os.replace(path, target)


def _folder_by_path(store: Store) -> Path:
    home = store.repository.common_dir if store.repository else store.project
    label = home.parent.name if home.name == ".git" else home.name
    within = store.project.relative_to(store.code_root)
    return projects_home(store.settings) / name_by_path(label, home / within)


def _siblings(store: Store, possible_owners: list[PossibleOwner]) -> list[Path]:
    tops = worktree_tops(store.repository) if store.repository and possible_owners[1:] else []
    projects = (top / str(possible_owners[1].within) for top in tops)
    return [each for each in projects if each != store.project and each.is_dir()]


def _is_free(folder: Path) -> bool:
    return os.path.isdir(folder) and not os.path.lexists(folder / OWNERS_FILE)


def _is_own(
    store: Store, folder: Path, possible_owners: list[PossibleOwner], *, has_moved: bool
) -> bool:
    """The folder has this path's name, but the project may have come here after another."""
    if store.repository and not possible_owners[1:]:
        return _was_written_from(folder, store)
    holds_its_notes = any(_holds(store, event) for event in _newest(folder))
    if has_moved and not holds_its_notes:
        return False
    worktrees = (store.project, *_siblings(store, possible_owners))
    was_used = any(_first_write(each / FOLDER / LOCAL) for each in worktrees)
    if was_used or possible_owners[-1].birth.time <= _last_change(folder):
        return True
    return holds_its_notes and not (store.repository and was_cloned(store.repository))


def _strays(store: Store, own: Path) -> Iterator[tuple[Path, str]]:
    """Folders that a move or `git init` left behind, each with the path that the project had.

    The project must hold a text that was logged there while its own lock file was in use.
    """
    if not (first := _first_write(store.local)):
        return
    last = _modified(store.local / "lock")
    for folder in history.files_in(own.parent):
        if folder == own or not _is_free(folder):
            continue
        for event in _newest(folder, first, last + COARSEST_TICK_NS):
            there = Path(event.project, FOLDER, LOCAL)
            # If the original is still there, this is a copy.
            is_left = there == store.local or not 0 < _first_write(there) <= int(event.id)
            if is_left and _holds(store, event):
                yield folder, event.project
                break


def _newest(folder: Path, first: int = 0, last: int = 10**19 - 1) -> Iterator[Event]:
    paths = sorted(history.files_in(folder / history.HISTORY), reverse=True)
    within = (path for path in paths if f"{first:019}" <= path.name[:19] <= f"{last:019}")
    return filter(None, map(history.read_event, islice(within, _MOST_READ)))


def _was_written_from(folder: Path, store: Store) -> bool:
    paths = [
        *history.files_in(folder / history.HISTORY),
        *history.files_in(folder / history.DRAFTS),
    ]
    events = filter(None, map(history.read_event, sorted(paths, reverse=True)))
    return any(event.project == str(store.project) for event in events)


def _holds(store: Store, event: Event) -> bool:
    with suppress(StorageError):
        return any(read_bytes(store.root / s.after.key) == s.after.data for s in event.steps)
    return False


def _first_write(local: Path) -> int:
    """When Attic first wrote to that store, which a move does not change; 0 for never."""
    return _modified(local / "lock") and _modified(local / ".gitignore")


def _last_change(folder: Path) -> int:
    return max(map(_modified, [folder, *history.files_in(folder)]))


def _modified(path: Path) -> int:
    try:
        return os.lstat(path).st_mtime_ns
    except (OSError, ValueError):
        return 0
