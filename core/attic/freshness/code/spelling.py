"""Which file a path means when its letter case or Unicode form is not the file's own.

Windows and macOS open such a path, but git and Linux do not know it.
"""

from __future__ import annotations

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from attic.freshness.code.grounds import Grounds
from attic.freshness.code.past import Past
from attic.freshness.code.worktree import DIRECTORY, CannotRead, Worktree
from attic.git.runner import GitFailed

_Names = Callable[[str], Collection[str]]
"""What a folder holds. The top is the empty string."""


class Spelling:
    """A path that could mean two files, as on Linux it can, is left as it is."""

    def __init__(self, tree: Worktree, past: Past) -> None:
        self._tree, self._past = tree, past
        self._on_disk: dict[str, Collection[str]] = {}
        self._in_git: dict[str, _Names] = {}

    def of_typed(self, path: str) -> str | None:
        """As git has it, or else the disk. None if nothing is there. Raises CannotRead."""
        self._tree.kind(path)
        if not (found := _match(path, self._names_on_disk)):
            return path if self._tree.kind(path) else None
        # Only where the disk takes both spellings can git's differ from its own.
        if not found.isascii() or os.path.lexists(f"{self._tree.root}/{found.swapcase()}"):
            with suppress(GitFailed):
                listed = _match(found, self._names_in_git(""))
                found = listed if listed and self._tree.kind(listed) else found
        return found if self._tree.kind(found) else None

    def of_stored(self, path: str, revision: str) -> str:
        """Of a citation that was made at that revision, by a tool that kept it as typed."""
        with suppress(CannotRead, GitFailed):
            if self.is_on_disk(path):
                return path
            if revision and (commit := self._past.commit(revision)):
                if self._past.entry(revision, path):
                    return path  # it was right, so any other spelling is a rename
                if then := _match(path, self._names_in_git(commit)):
                    return then
            return self.of_typed(path) or path
        return path

    def is_on_disk(self, path: str) -> bool:
        """In just this spelling."""
        return _match(path, self._names_on_disk) == path

    def _names_on_disk(self, folder: str) -> Collection[str]:
        if folder not in self._on_disk:
            self._on_disk[folder] = ()
            # A verdict does not rest on what else is in the folder.
            with suppress(OSError, CannotRead), self._tree.noting(Grounds()):
                if self._tree.kind(folder or ".") == DIRECTORY:
                    self._on_disk[folder] = set(os.listdir(self._tree.root / folder))
        return self._on_disk[folder]

    def _names_in_git(self, commit: str) -> _Names:
        """Of the working tree, if there is no commit."""
        if commit not in self._in_git:
            paths: Iterable[str] = ()
            if commit:
                paths = self._past.history.tree(commit)
            elif self._past.head:
                paths = self._tree.listing
            self._in_git[commit] = _names_among(paths)
        return self._in_git[commit]


def _names_among(paths: Iterable[str]) -> _Names:
    names: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        while path:
            path, _, name = path.rpartition("/")
            names[path].add(name)
    return names.__getitem__


def _match(path: str, names_in: _Names) -> str | None:
    if path == ".":
        return path
    found: list[str] = []
    for name in path.split("/"):
        names = names_in("/".join(found))
        wanted = "" if name in names else _folded(name)
        alike = [each for each in names if _folded(each) == wanted] if wanted else [name]
        if len(alike) > 1:
            alike = [each for each in alike if _composed(each) == _composed(name)]
        if len(alike) != 1 or not name:
            return None
        found += alike
    return "/".join(found)


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _folded(name: str) -> str:
    return _composed(name).lower()
