"""The repository as a tree, with how many notes cite each part and how those notes stand."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from heapq import nsmallest
from typing import NamedTuple

from attic.actions.browsing.views import Badge, badge_of, cited_paths
from attic.catalog.snapshot import Snapshot
from attic.freshness.citation import folders_of
from attic.store.layout import Store

ROOT = "."


class Tally(NamedTuple):
    """Of the live notes that cite a path or something in it."""

    notes: int = 0
    stale: int = 0
    badge: Badge | None = None
    """The most urgent of the stale ones."""


class TreeRow(NamedTuple):
    path: str
    name: str
    """Several folders in one, where each holds only the next."""
    depth: int
    is_folder: bool
    is_open: bool = False
    is_gone: bool = False
    """Notes cite it, but it is not among the project's files."""
    tally: Tally = Tally()


def list_files(store: Store) -> list[str]:
    """Sorted. Those that git does not ignore."""
    from attic.freshness.code.workspace import Workspace

    with Workspace(store) as workspace:
        return workspace.tree.paths


def tally(snapshots: Iterable[Snapshot]) -> dict[str, Tally]:
    notes, stale = Counter[str](), Counter[str]()
    worst: dict[str, Badge] = {}
    above = cache(lambda path: (ROOT, *folders_of(path), path))
    for snapshot in snapshots:
        for entry in snapshot.entries.values():
            paths = () if entry.archived else {p for c in cited_paths(entry) for p in above(c)}
            notes.update(paths)
            if entry.key in snapshot.needing_attention:
                stale.update(paths)
                badge = badge_of(entry)
                worst |= {p: badge for p in paths if badge.urgency <= worst.get(p, badge).urgency}
    return {path: Tally(number, stale[path], worst.get(path)) for path, number in notes.items()}


def cited_like(typed: str, tallies: Mapping[str, Tally], most: int) -> list[str]:
    """The cited files and folders that hold what was typed, the likeliest first."""
    from attic.freshness.anchors.completion import rank

    typed = typed.lower().removeprefix("./")
    ranked = (
        (place, -each.notes, path)
        for path, each in tallies.items()
        if typed in (lower := path.lower()) and path != ROOT
        if (place := rank(typed, lower, "/")) is not None
    )
    return [path for _, _, path in nsmallest(most, ranked)]


class CodeTree:
    """Only the folders that are open are looked into, so the repository's size costs little."""

    def __init__(self, store: Store, files: Sequence[str], tallies: Mapping[str, Tally]) -> None:
        self._root, self._files, self._tallies = store.code_root, files, tallies
        self._cited = sorted(path for path in tallies if path != ROOT and _is_inside(path))

    def rows(self, opened: Collection[str], *, only_cited: bool = False) -> list[TreeRow]:
        top = TreeRow(ROOT, self._root.name, 0, True, True, tally=self._tallies.get(ROOT, Tally()))
        return [top, *self._below("", 1, opened, only_cited)]

    def _below(
        self, folder: str, depth: int, opened: Collection[str], only_cited: bool
    ) -> Iterator[TreeRow]:
        for path, is_folder in self._children(folder, only_cited):
            while is_folder and (only := self._only_folder_in(path)):
                path = only
            counted = self._tallies.get(path, Tally())
            is_open, is_gone = is_folder and path in opened, counted.notes and self._is_gone(path)
            name = path[len(folder) :]
            yield TreeRow(path, name, depth, is_folder, is_open, bool(is_gone), counted)
            if is_open:
                yield from self._below(f"{path}/", depth + 1, opened, only_cited)

    def _children(self, folder: str, only_cited: bool) -> list[tuple[str, bool]]:
        found = dict(_directly_in(self._cited, folder))
        for path, is_folder in _directly_in(self._files, folder):
            if path in found or not only_cited:
                found[path] = is_folder or found.get(path, False)
        return sorted(found.items(), key=lambda child: (not child[1], child[0].casefold()))

    def _only_folder_in(self, folder: str) -> str | None:
        only = None
        for paths in (self._files, self._cited):
            for path, is_folder in _directly_in(paths, f"{folder}/"):
                if only not in (None, path) or not (is_folder or path == only):
                    return None
                only = path
        is_cited_itself = only and self._tallies.get(folder) != self._tallies.get(only)
        return None if is_cited_itself else only

    def _is_gone(self, path: str) -> bool:
        with suppress(OSError, ValueError):
            (self._root / path).lstat()
            return False
        return True


def _directly_in(paths: Sequence[str], folder: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a folder. `paths` are sorted, and `folder` is empty or ends in /."""
    at = bisect_left(paths, folder)
    while at < len(paths) and paths[at].startswith(folder):
        name, slash, _ = paths[at][len(folder) :].partition("/")
        yield folder + name, bool(slash)
        # "0" follows "/", so this skips all that the folder holds.
        at = bisect_left(paths, f"{folder}{name}0", at) if slash else at + 1


def _is_inside(path: str) -> bool:
    """A stranger's note may cite anything, to any depth."""
    parts = path.split("/")
    return {"", ".."}.isdisjoint(parts) and ":" not in parts[0] and len(parts) < 100
