"""Which folders of a project are worth watching, and what a change in one of them means."""

from __future__ import annotations

import os
import posixpath
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from attic.stamps import file_stamp
from attic.store.layout import ARCHIVE, FOLDER, ITEMS, Store

MOST_CODE_FOLDERS = 48
"""Each watch costs a thread. Cited files in further folders are polled."""
MOST_FOR_DOCUMENTS = 8
"""They name files all over a project, and the system has only so many watches for all programs."""
FROM_THE_TOP = sys.platform == "win32"
"""Windows lets nobody rename a folder around a watched one, so one watch covers the whole tree."""


class Watch(NamedTuple):
    folder: str
    recursive: bool
    inode: int
    """A folder that was deleted and made again needs a new watch."""


class Cited:
    """Cited paths, as they are spelled in notes, by the place on disk that each names."""

    def __init__(self, root: Path, paths: Iterable[str] = ()) -> None:
        self.root = str(root)
        self.places: dict[str, list[str]] = {}
        self._below: dict[str, list[str]] = {}
        for path in paths:
            clean = posixpath.normpath(path.replace("\\", "/"))
            if "\0" in clean or os.path.isabs(clean) or clean.partition("/")[0] in ("..", ".git"):
                continue
            place = os.path.normpath(os.path.join(self.root, clean))
            self.places.setdefault(place, []).append(path)
            for folder in self._folders_above(place):
                self._below.setdefault(folder, []).append(path)

    def touched_by(self, place: str) -> list[str]:
        """The paths that name this place, something inside it, or a folder around it."""
        around = (path for up in self._folders_above(place) for path in self.places.get(up, ()))
        return [*self.places.get(place, ()), *self._below.get(place, ()), *around]

    def watches(self, most: int = MOST_CODE_FOLDERS) -> tuple[set[Watch], list[str]]:
        """Watches on the folders that hold the most citations, and the places left to poll."""
        homes = {place: self._home(place) for place in self.places}
        busiest = Counter(homes.values()).most_common(most)
        found = {home: watch(*home) for home, _ in busiest if self._is_inside(home[0])}
        polled = [place for place, home in homes.items() if not found.get(home)]
        return {each for each in found.values() if each}, polled

    def _home(self, place: str) -> tuple[str, bool]:
        if place != self.root and os.path.isdir(place):
            return place, True
        above = (folder for folder in self._folders_above(place) if os.path.isdir(folder))
        return next(above, self.root), False

    def _is_inside(self, folder: str) -> bool:
        return Path(os.path.realpath(folder)).is_relative_to(self.root)

    def _folders_above(self, place: str) -> Iterable[str]:
        while len(place) > len(self.root) and place != (place := os.path.dirname(place)):
            yield place


def watch(folder: str | Path, recursive: bool = False) -> Watch | None:
    if os.path.islink(folder) or not os.path.isdir(folder):
        return None
    return Watch(str(folder), recursive, (file_stamp(folder) or (0,))[-1])


class Sieve:
    """Of all that a watch on the whole tree reports, what these watches would have."""

    def __init__(self, watches: set[Watch]) -> None:
        self._recursive = {each.folder for each in watches if each.recursive}
        self._folders = {each.folder for each in watches}
        self._above = {str(up) for folder in self._folders for up in Path(folder).parents}

    def keeps(self, place: str) -> bool:
        if place in self._folders or place in self._above:
            return True
        if (folder := os.path.dirname(place)) in self._folders:
            return True
        while self._recursive and folder != (folder := os.path.dirname(folder)):
            if folder in self._recursive:
                return True
        return False


def store_watches(store: Store) -> set[Watch]:
    folders = [store.project]
    if not (store.holds_documents or os.path.islink(store.root)):
        folders += [store.project / FOLDER / name for name in ("", ITEMS, ARCHIVE)]
    return {found for folder in folders if (found := watch(folder))}
