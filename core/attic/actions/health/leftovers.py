"""Files in a store that are no notes: what an interrupted write left, and strays."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress

from attic.actions.health.validate import Problem
from attic.files import INDEX_LIMIT, TEMPORARY_MARK, read_bytes
from attic.store import history
from attic.store.layout import ARCHIVE, DECISIONS, INDEX, ITEMS, Store
from attic.store.locking import LEGACY_LOCK_SECONDS
from attic.store.reading import is_note_name

_TEMPORARY = re.compile(rf"{re.escape(TEMPORARY_MARK)}\d+(?:-[0-9a-f]+)?$")


def leftover_problems(store: Store) -> Iterator[Problem]:
    for folder in ("", f"{ITEMS}/", f"{ARCHIVE}/"):
        if not os.path.isdir(store.root / folder):
            continue
        with (
            suppress(FileNotFoundError),
            os.scandir(store.root / folder) as entries,
        ):
            for entry in sorted(entries, key=lambda entry: entry.name):
                if found := _classify(entry, holds_notes=bool(folder)):
                    code, message = found
                    fixable = code != "stray-file"
                    yield Problem("warning", code, folder + entry.name, message, fixable=fixable)


def _classify(entry: os.DirEntry[str], *, holds_notes: bool) -> tuple[str, str] | None:
    if _TEMPORARY.search(entry.name) and entry.is_file(follow_symlinks=False):
        return ("leftover", "An interrupted write left it.") if _is_old(entry) else None
    if entry.name in (f"{INDEX}.lock", f"{DECISIONS}.lock"):
        return ("dead-lock", "A writer that died left this lock.") if _is_old(entry) else None
    if not holds_notes and entry.name in (ITEMS, ARCHIVE) and not entry.is_dir():
        return "stray-file", "It stands where a folder of notes belongs. Move it out of the way."
    if entry.name.endswith((".old.bak", ".new.bak")):
        return "stray-file", "A write to the file beside it was cut short. Keep the better text."
    if holds_notes and not is_note_name(entry.name) and not entry.name.startswith("."):
        if entry.is_dir(follow_symlinks=False):
            return "stray-file", "Notes in subfolders are not read. Move them up."
        if re.search(r"(?i)\.(?:orig|rej|bak|txt|markdown)$|~$", entry.name):
            return "stray-file", "It is not read as a note. Rename it to `.md`, or remove it."
    return None


def _is_old(entry: os.DirEntry[str]) -> bool:
    """Anything newer may belong to a writer that is at work now."""
    return time.time() - entry.stat(follow_symlinks=False).st_mtime > LEGACY_LOCK_SECONDS


def clear_leftover(store: Store, problem: Problem) -> None:
    path = store.root / problem.file
    if problem.code == "dead-lock":
        with suppress(OSError):
            path.rmdir()
        return
    # It may be the only copy of what the interrupted write was saving.
    if data := read_bytes(path, INDEX_LIMIT):
        history.keep_aside(store, path.name.partition(".")[0], data)
    path.unlink(missing_ok=True)
