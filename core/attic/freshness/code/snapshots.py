"""Copies of cited files that git does not hold, kept in user data so that a diff can be shown.

None is kept of a file that git ignores or that holds a secret. Beside each copy is the path that it
came from, since a file may be ignored only later.
"""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from attic.errors import AtticError
from attic.files import MEGABYTE, write_atomic
from attic.freshness.anchor import read_anchors
from attic.freshness.code.source import BLOB_LENGTH, TEXT_LIMIT, Source
from attic.freshness.code.worktree import CannotRead, Worktree
from attic.stamps import changed_at, file_stamp
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import note_keys, parse_note, read_notes
from attic.user.private import make_private_folder

FOLDER = "baselines-1"
MOST_BYTES = 200 * MEGABYTE
_TRIM_EVERY = 64
_PATH = ".path"
_SWEPT = "swept"
_SWEEP_EVERY_NS = 86400 * 10**9


def keep(store: Store, source: Source) -> None:
    """Best effort: an anchor is judged without its copy, only less precisely."""
    if source.data is None or source.binary or _holds_secret(source):
        return
    with suppress(OSError):
        make_private_folder(folder := store.claim_data_dir() / FOLDER)
        write_atomic(folder / f"{source.blob}{_PATH}", os.fsencode(source.path), durable=False)
        write_atomic(folder / source.blob, zlib.compress(source.data, 1), durable=False)
        if int(source.blob, 16) % _TRIM_EVERY == 0:
            entries = [(e.stat().st_mtime, e.stat().st_size, e) for e in _copies(folder)]
            room = MOST_BYTES
            for _, size, copy in sorted(entries, reverse=True):
                if (room := room - size) < 0:
                    _remove(copy)


def kept(store: Store, blob: str) -> bytes | None:
    return _read(store.data_dir / FOLDER / blob)


def is_private(tree: Worktree, path: str) -> bool:
    """Whether the file must not be copied, whatever it holds. Raises if git cannot say."""
    from attic.store.credentials.scanning import is_for_secrets

    return any(map(is_for_secrets, (path, tree.resolved(path)))) or tree.is_ignored(path)


def sweep_if_due(store: Store, tree: Worktree) -> None:
    """Once a day, and whenever the repository's own ignore rules have changed."""
    folder = store.data_dir / FOLDER
    if not os.path.isdir(folder):
        return
    rules = [tree.root / ".gitignore"]
    rules += [store.repository.common_dir / "info" / "exclude"] if store.repository else []
    changes = [changed_at(stamp) for stamp in map(file_stamp, rules) if stamp]
    swept = file_stamp(folder / _SWEPT)
    if not swept or swept[1] <= max([time.time_ns() - _SWEEP_EVERY_NS, *changes]):
        sweep(store, tree)


def sweep(store: Store, tree: Worktree) -> None:
    """Remove the copies of private files. What fails now is tried again the next time."""
    folder = store.data_dir / FOLDER
    with suppress(OSError, AtticError):
        copies = _copies(folder)
        if unnamed := [copy for copy in copies if not copy.with_suffix(_PATH).exists()]:
            _name_or_remove(store, unnamed)
        for copy in filter(Path.exists, copies):
            path = os.fsdecode(copy.with_suffix(_PATH).read_bytes())
            if path and _is_unwanted(store, tree, path):
                _remove(copy)
        (folder / _SWEPT).touch()


def remove_holding(store: Store, holds: Callable[[bytes], bool]) -> int:
    """How many were removed. Raises OSError."""
    folder = store.data_dir / FOLDER
    found = [copy for copy in _copies(folder) if holds(_read(copy) or b"")]
    for copy in found:
        _remove(copy)
    return len(found)


def sweep_other_projects(store: Store) -> None:
    """A project that is never opened again has no sweep of its own, and no git to ask."""
    for folder in store.data_dir.parent.glob(f"*/{FOLDER}"):
        with suppress(OSError):
            for copy in _copies(folder):
                if not copy.with_suffix(_PATH).exists() and _is_secret_copy(copy):
                    _remove(copy)


def _is_unwanted(store: Store, tree: Worktree, path: str) -> bool:
    from attic.store.credentials.scanning import is_for_secrets

    listed = tree.listing if store.repository else {}
    try:
        # The listing answers for most files at once.
        return is_for_secrets(path) if path in listed else is_private(tree, path)
    except CannotRead:
        return True


def _name_or_remove(store: Store, copies: list[Path]) -> None:
    """Copies made by 2.0.0 have no path beside them, but the notes that use them know it."""
    paths = _paths_by_blob(store)
    for copy in copies:
        if copy.name not in paths or _is_secret_copy(copy):
            _remove(copy)
        else:
            write_atomic(copy.with_suffix(_PATH), os.fsencode(paths[copy.name]), durable=False)


def _holds_secret(source: Source) -> bool:
    from attic.store import credentials

    return bool(credentials.find(source.text.decode(errors="replace")))


def _is_secret_copy(copy: Path) -> bool:
    return _holds_secret(Source("", _read(copy), copy.name))


def _copies(folder: Path) -> list[Path]:
    names = os.listdir(folder) if folder.is_dir() else []
    return [folder / name for name in names if len(name) == BLOB_LENGTH and name.isalnum()]


def _read(copy: Path) -> bytes | None:
    with suppress(OSError, zlib.error):
        return zlib.decompressobj().decompress(copy.read_bytes(), TEXT_LIMIT)
    return None


def _remove(copy: Path) -> None:
    copy.unlink(missing_ok=True)
    copy.with_suffix(_PATH).unlink(missing_ok=True)


def _paths_by_blob(store: Store) -> dict[str, str]:
    """Which file each copy is of. The source of an import has none: its text is in its note."""
    paths: dict[str, str] = {}
    for note in _every_text(store):
        for word in note.text("imported").split():
            paths.setdefault(word, "")
        for anchor in read_anchors(note.text("anchors")).anchors:
            paths[anchor.blob] = paths.get(anchor.blob) or anchor.citation.path
    return paths


def _every_text(store: Store) -> Iterator[Note]:
    from attic.store import history

    yield from read_notes(store, note_keys(store)).notes
    for kind in (history.HISTORY, history.DRAFTS):
        for _, event in history.events(store, kind):
            for step in event.steps:
                with suppress(ValueError):
                    yield parse_note(*step.after)
