"""Reads the markdown under a path, and says why anything else was passed over."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from attic.errors import InvalidInput, NotFound, StorageError, describe_os_error
from attic.files import MEGABYTE, NOTE_LIMIT, read_bytes
from attic.store import credentials
from attic.store.layout import FOLDER
from attic.store.note import has_conflict_markers
from attic.text.plain import plain_text, printable

SUFFIXES = (".md", ".markdown", ".mdown", ".mdx")
MOST_FILES = 20_000
MOST_BYTES = 80 * MEGABYTE
"""The history keeps a write whole, with the text before and after, and holds 200 MB."""
_MOST_ENTRIES = 200_000
_NEVER_NOTES = frozenset({".git", ".obsidian", ".DS_Store", ".gitkeep", FOLDER})
_INSTALLED = frozenset({"node_modules", "site-packages", "__pycache__"})


class SourceFile(NamedTuple):
    path: Path
    text: str
    data: bytes
    modified: float


class Skipped(NamedTuple):
    source: str
    """The path from the folder that was imported."""
    code: str
    reason: str


class Walk(NamedTuple):
    root: Path
    """The folder, or the folder of the one file."""
    files: list[SourceFile]
    others: list[Path]
    """Attachments, which a link may name."""
    skipped: list[Skipped]

    def skip(self, path: Path, code: str, reason: str) -> None:
        self.skipped.append(Skipped(shown_path(path, self.root), code, reason))


class _Unfit(Exception):
    """With a code and a reason."""


def shown_path(path: Path, root: Path) -> str:
    return credentials.redact(printable(os.path.relpath(path, root).replace(os.sep, "/")))


def is_markdown(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def walk(start: Path) -> Walk:
    """A link that is named is followed; one that is met on the way is not."""
    if not os.path.exists(start):
        raise NotFound(
            f"{start} does not exist. Give a folder of markdown notes, or one file. "
            "`attic import` alone lists the folders that this project has."
        )
    start = start.resolve()
    if FOLDER in start.parts:
        raise InvalidInput(f"{start} is part of an attic already. Give a folder of other notes.")
    found = Walk(start if start.is_dir() else start.parent, [], [], [])
    paths = _markdown_under(start, found) if start.is_dir() else [start]
    room = MOST_BYTES
    for path in paths:
        try:
            found.files.append(source := _read(path))
        except _Unfit as unfit:
            found.skip(path, *unfit.args)
            continue
        if (room := room - len(source.data)) < 0:
            raise _too_much(start, f"{MOST_BYTES // MEGABYTE} MB of markdown")
    return found


def files_under(folder: Path) -> list[Path]:
    """Those that a walk would reach."""
    return list(islice(_files_under(folder, Walk(folder, [], [], [])), _MOST_ENTRIES))


def _markdown_under(start: Path, found: Walk) -> list[Path]:
    paths = []
    for number, path in enumerate(_files_under(start, found)):
        if is_markdown(path.name):
            paths.append(path)
        else:
            found.others.append(path)
            found.skip(path, "not-markdown", "It is not markdown.")
        if len(paths) > MOST_FILES:
            raise _too_much(start, f"{MOST_FILES:,} markdown files")
        if number > _MOST_ENTRIES:
            raise _too_much(start, f"{_MOST_ENTRIES:,} files")
    return paths


def _files_under(start: Path, found: Walk) -> Iterator[Path]:
    """The shallowest first, so that they get the plainest slugs."""
    folders = [start]
    for folder in folders:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            found.skip(folder, "unreadable", f"It cannot be read: {describe_os_error(error)}.")
            continue
        for entry in entries:
            path = folder / entry.name
            if entry.name in _NEVER_NOTES:
                continue
            if entry.is_symlink() or (entry.is_dir() and path.resolve() != path):
                found.skip(path, "link", "It is a symbolic link, which Attic never follows.")
            elif entry.name.startswith("."):
                found.skip(path, "hidden", "It is hidden. Name it to import it.")
            elif entry.name in _INSTALLED:
                found.skip(path, "installed", "It holds installed code. Name it to import it.")
            elif entry.is_dir():
                folders.append(path)
            else:
                yield path


def _read(path: Path) -> SourceFile:
    if not is_markdown(path.name):
        raise _Unfit("not-markdown", "It is not markdown.")
    try:
        status = path.lstat()
        if status.st_size > NOTE_LIMIT:
            raise _Unfit(*too_large())
        data = read_bytes(path) or b""
        text = plain_text(data).replace("\0", "")
    except ValueError as error:
        raise _Unfit("binary", f"It is not text: {error}.") from None
    except OSError as error:
        raise _Unfit("unreadable", f"It cannot be read: {describe_os_error(error)}.") from None
    except StorageError as error:
        cause = str(error).removeprefix(f"Cannot read {path}: ")
        raise _Unfit("unreadable", f"It cannot be read: {cause}") from None
    if not text.strip():
        raise _Unfit("empty", "It is empty.")
    if has_conflict_markers(text):
        raise _Unfit("conflict", "It holds conflict markers. Resolve them and import again.")
    if reason := credential_in(text) or credential_in(printable(path.name), "Its name"):
        raise _Unfit("credential", reason)
    return SourceFile(path, text, data, status.st_mtime)


def credential_in(text: str, place: str = "") -> str:
    """The reason to skip a text that holds one. It never repeats the value."""
    for finding in credentials.find(text):
        where = place or f"Line {finding.line}"
        return f"{where} looks like a credential ({finding.kind}). Take it out and import again."
    return ""


def too_large() -> tuple[str, str]:
    return "too-large", f"It is over the limit of {NOTE_LIMIT // MEGABYTE} MB for a note."


def _too_much(start: Path, limit: str) -> InvalidInput:
    return InvalidInput(f"{start} holds over {limit}. Import its folders one at a time.")
