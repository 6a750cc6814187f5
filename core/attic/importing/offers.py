"""Folders that a project keeps notes in and has not imported. Only their file names are read."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from attic.errors import StorageError, storage_errors
from attic.files import MEGABYTE, read_bytes, read_text, write_atomic
from attic.importing import formats, vaults
from attic.importing.origin import place_of, read_origin
from attic.importing.walking import is_markdown
from attic.store.layout import FOLDER, Store
from attic.store.reading import live_keys, parse_note
from attic.text.decisions import DECISION_FOLDERS
from attic.user import agent_files
from attic.user.private import make_private_folder

_MEMORY = ("memory", "memories", ".memory", ".memories", "agent-memory", *formats.MEMORY_BANKS)
_NOTES = ("docs/solutions", "docs/learnings", "docs/notes", "notes")
_LOOKED_INTO = re.compile(r"[^/]+|[^/]+/(?:architecture|rules|docs?)|docs?/[^/]+")
_NOT_OURS = (".git", ".venv", FOLDER, "node_modules", "vendor", "third_party", "templates")
_MOST_FOLDERS = 500
_DECLINED = "imports-declined-1"


class Offer(NamedTuple):
    path: Path
    format: str
    place: str
    """The path as it is shown."""
    files: int

    @property
    def label(self) -> str:
        return formats.LABELS[self.format]


def find_offers(store: Store, *, declined_too: bool = False) -> list[Offer]:
    """A folder is not offered while a live note has come from it."""
    declined = set() if declined_too else _declined(store)
    folders = {
        path: tool for path, tool in _folders(store) if place_of(store, path) not in declined
    }
    found = {path: files for path in folders if (files := _markdown_in(path))}
    waiting = {path: {place_of(store, file) for file in files} for path, files in found.items()}
    for key in live_keys(store).values() if waiting else ():
        place = _imported_place(store, key)
        if not (waiting := {path: each for path, each in waiting.items() if place not in each}):
            break
    return [Offer(path, folders[path], _shown(store, path), len(found[path])) for path in waiting]


def _imported_place(store: Store, key: str) -> str:
    """Asked of every note each time a project is opened, so few are parsed."""
    with suppress(StorageError, ValueError):
        data = read_bytes(f"{store.root}/{key}") or b""
        if b"\nimported:" in data and (origin := read_origin(parse_note(key, data))):
            return origin.place
    return ""


def offer_for(store: Store, folder: Path) -> Offer:
    """For a folder that the user chose. Its files are not counted."""
    folder = folder.resolve()
    return Offer(folder, formats.Formats().of_folder(folder), _shown(store, folder), 0)


def decline(store: Store, offers: list[Offer]) -> None:
    """Kept in the user's data, so a teammate is still asked."""
    places = _declined(store) | {place_of(store, offer.path) for offer in offers}
    with storage_errors(f"write to {store.data_dir}"):
        make_private_folder(store.data_dir)
        write_atomic(store.data_dir / _DECLINED, "\n".join(sorted(places)).encode())


def _declined(store: Store) -> set[str]:
    with suppress(StorageError):
        return set(read_text(store.data_dir / _DECLINED).split())
    return set()


def _folders(store: Store) -> Iterator[tuple[Path, str]]:
    project, known = store.project, formats.Formats()
    near, names = _near_the_top(project), {}
    for name in near:
        path = project / name
        is_memory = path.name in _MEMORY and _is_mostly_markdown(path)
        if is_memory or path.name.lower() in DECISION_FOLDERS or name in _NOTES:
            names[name] = known.of_folder(path)
    with suppress(StorageError):
        if named := read_text(project / ".adr-dir", 1024).strip():
            names[named] = formats.DECISIONS
    for name in (".", *near):
        if tool := vaults.tool_of(project / name):
            # It holds those below it, unless they are hidden.
            inside = re.compile(r"(?!\.)" if name == "." else rf"{re.escape(name)}/(?!\.)")
            names = {each: own for each, own in names.items() if not inside.match(each)}
            names[name] = tool
    for name, tool in names.items():
        path = Path(os.path.normpath(project / name))
        # The project may be a stranger's: neither a link nor `.adr-dir` may lead out of it.
        if path.is_relative_to(project) and os.path.isdir(path) and path.resolve() == path:
            yield path, tool
    for path in _claude_memories(store):
        if os.path.isdir(path):
            yield path.resolve(), formats.CLAUDE


def _near_the_top(project: Path) -> list[str]:
    """Folders in the first two levels, and in the third where documents or rules are kept."""
    names = [""]
    for number, parent in enumerate(names):
        if number < _MOST_FOLDERS and (not parent or _LOOKED_INTO.fullmatch(parent)):
            with suppress(OSError), os.scandir(project / parent) as listing:
                found = sorted(each.name for each in listing if each.is_dir(follow_symlinks=False))
                names += [f"{parent}/{name}".lstrip("/") for name in found if name not in _NOT_OURS]
    return names[1:]


def _is_mostly_markdown(folder: Path) -> bool:
    """`memory/` is as often a package of code, with a README."""
    walked = islice(os.walk(folder), _MOST_FOLDERS)
    names = [name for _, _, names in walked for name in names if name[0] != "."]
    notes = [name for name in names if is_markdown(name) and name.lower() != "readme.md"]
    return 2 * len(notes) >= len(names)


def _claude_memories(store: Store) -> Iterator[Path]:
    """One for a repository and all its worktrees. Only the user's own settings may move it."""
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        settings = Path(agent_files.config_folder(agent_files.CLAUDE), "settings.json")
        text = settings.read_bytes() if settings.stat().st_size < MEGABYTE else b""
        moved = json.loads(text).get("autoMemoryDirectory")
        if isinstance(moved, str) and os.path.isabs(moved := os.path.expanduser(moved)):
            yield Path(moved)
    common = store.repository.common_dir if store.repository else None
    top = common.parent if common and common.name == ".git" else store.code_root
    for project in dict.fromkeys((top, store.project)):
        name = agent_files.claude_folder_name(project)
        if len(name) <= agent_files.LONGEST_NAME:
            yield Path(agent_files.claude_projects_folder(), name, "memory")


def _markdown_in(folder: Path) -> list[Path]:
    files = []
    for number, (place, folders, names) in enumerate(os.walk(folder)):
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
        files += [Path(place, name) for name in names if is_markdown(name) and name[0] != "."]
        if number > _MOST_FOLDERS:
            break
    return files


def _shown(store: Store, path: Path) -> str:
    if path.is_relative_to(store.project):
        return path.relative_to(store.project).as_posix()
    home = Path(os.path.realpath(os.path.expanduser("~")))
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)
