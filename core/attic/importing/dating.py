"""The commit that each source's text goes back to. In doubt it is an earlier one, or none."""

from __future__ import annotations

import os
import re
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from posixpath import dirname
from typing import NamedTuple

from attic.freshness.code.source import BLOB_LENGTH
from attic.freshness.code.workspace import Workspace
from attic.git.repository import Repository, find_repository
from attic.git.runner import Git, GitFailed
from attic.text.dates import day_of, read_date

COMMIT = "commit"
EDITED = "edited"
"""Changed since its last commit, which is still its baseline."""
TIME = "time"
"""Not in the project's history: the baseline is the last commit before it was written."""
SHALLOW = "shallow"
UNKNOWN = "unknown"

_MOST_MOVES = 8
_COPIED_FILES, _COPIED_WITHIN = 5, 2.0
_RAW = ("-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--root", "-m")
_ENTRY = re.compile(
    rb"@([0-9a-f]{40,}) (\d+)\0"
    rb"|:\d+ \d+ ([0-9a-f]+) ([0-9a-f]+) ([A-Z])\0([^\0]+)\0"
)
_FORMAT = "--format=@%H %ct"


class Commit(NamedTuple):
    id: str
    time: int

    @property
    def short(self) -> str:
        return self.id[:10]


class Clues(NamedTuple):
    blob: str
    modified: float
    stated: str
    """When the text itself says it was written."""


class Dated(NamedTuple):
    how: str
    commit: Commit | None
    time: float
    versions: tuple[tuple[Commit, str], ...] = ()
    """Each blob that the source has been, with its first commit, from that one backwards."""

    @property
    def day(self) -> str:
        return _day(self.time)


def date_sources(
    workspace: Workspace, root: Path, clues: Mapping[Path, Clues]
) -> dict[Path, Dated]:
    own, home = workspace.store.repository, find_repository(root)
    committed: dict[Path, Dated] = {}
    if home and clues:
        try:
            committed = _last_commits(home, root, clues)
        except GitFailed:
            return {path: Dated(UNKNOWN, None, each.modified) for path, each in clues.items()}
    timeline = _Timeline(workspace)
    copied = _copied([each.modified for path, each in clues.items() if path not in committed])
    dated = {}
    for path, each in clues.items():
        if found := committed.get(path):
            is_final = home == own or found.how == SHALLOW
            dated[path] = found if is_final else timeline.at(found.time)
        elif (stated := _moment(each.stated, each.modified)) is not None:
            dated[path] = timeline.at(stated)
        elif each.modified in copied:
            dated[path] = Dated(UNKNOWN, None, each.modified)
        else:
            dated[path] = timeline.at(each.modified)
    return dated


def _last_commits(home: Repository, root: Path, clues: Mapping[Path, Clues]) -> dict[Path, Dated]:
    """The commit that first held each text, so that moving a file does not make it younger."""
    git = Git(home)
    if not git.text("rev-parse", "--quiet", "--verify", "HEAD"):
        return {}
    names = {path: f"HEAD:{path.relative_to(home.top).as_posix()}" for path in clues}
    held = git.look_up(names.values())
    blobs = {path: held[name][0] for path, name in names.items() if name in held}
    first, before = _first_commits(git, root.relative_to(home.top).as_posix(), set(blobs.values()))
    edges = _shallow_edges(home)
    dated = {}
    for path, blob in blobs.items():
        if not (commit := first.get(blob)):
            dated[path] = Dated(UNKNOWN, None, clues[path].modified)
        elif commit.id in edges:
            dated[path] = Dated(SHALLOW, None, commit.time)
        else:
            how = COMMIT if blob[:BLOB_LENGTH] == clues[path].blob else EDITED
            dated[path] = Dated(how, commit, commit.time, _versions(blob, first, before))
    return dated


def _versions(
    blob: str, first: Mapping[str, Commit], before: Mapping[str, str]
) -> tuple[tuple[Commit, str], ...]:
    found: dict[str, Commit] = {}
    while blob in first and blob not in found:
        found[blob], blob = first[blob], before[blob]
    return tuple((commit, each) for each, commit in found.items())


def _first_commits(
    git: Git, folder: str, blobs: set[str]
) -> tuple[dict[str, Commit], dict[str, str]]:
    """For each blob, the commit that first held it and the blob that it replaced."""
    first: dict[str, Commit] = {}
    before: dict[str, str] = {}
    places = {folder}
    for _ in range(_MOST_MOVES if blobs else 0):
        asked = "\n".join(["HEAD", "--", *places, ""])
        log = git.run(
            *("log", "--stdin", "--topo-order", "--full-history", *_RAW, _FORMAT),
            stdin=os.fsencode(asked),
        )
        added = {}
        for commit, old, new, status, _ in _changes(log):
            if status != "D":
                first[new], before[new] = commit, old
            if new in blobs:
                added[new] = status == "A"
        commits = "".join({f"{first[blob].id}\n" for blob in added if added[blob]})
        deletions = git.run(
            *("diff-tree", "--stdin", "--diff-filter=D", *_RAW, _FORMAT), stdin=commits.encode()
        )
        came_from = {
            dirname(path) or path for _, old, *_, path in _changes(deletions) if old in blobs
        }
        if not (more := {place for place in came_from - places if "\n" not in place}):
            break
        places |= more
    return first, before


def _changes(output: bytes) -> Iterator[tuple[Commit, str, str, str, str]]:
    """The commit, old blob, new blob, status and path of each change."""
    commit = Commit("", 0)
    for found in _ENTRY.finditer(output):
        if found[1]:
            commit = Commit(found[1].decode(), int(found[2]))
        else:
            old, new, status, path = map(os.fsdecode, found.groups()[2:])
            yield commit, old, new, status, path


def _shallow_edges(repository: Repository) -> set[str]:
    """Commits whose parents were not fetched: every file looks new in them."""
    with suppress(OSError):
        return set((repository.common_dir / "shallow").read_text("latin-1").split())
    return set()


def _copied(times: Sequence[float]) -> set[float]:
    """Nobody writes five notes in two seconds: such times are those of a copy or a download."""
    ordered = sorted(times)
    return {
        moment
        for moment in ordered
        if bisect_right(ordered, moment + _COPIED_WITHIN)
        - bisect_left(ordered, moment - _COPIED_WITHIN)
        >= _COPIED_FILES
    }


def _moment(stated: str, modified: float) -> float | None:
    """Never after the file's own time. An earlier day with no time counts from its start."""
    if not (day := read_date(stated)):
        return None
    if day == _day(modified) and len(stated) <= len(day):
        return modified
    try:
        moment = datetime.fromisoformat(stated)
    except ValueError:
        moment = datetime.fromisoformat(day)
    return min(modified, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _day(moment: float) -> str:
    return day_of(min(moment, time.time()))


class _Timeline:
    """The commits of the project's current branch, oldest first."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def _commits(self) -> list[Commit]:
        past = self._workspace.past
        with suppress(GitFailed):
            if past.head:
                log = past.git.text("log", "--first-parent", "--format=%H %ct", "HEAD", "--")
                rows = map(str.split, reversed(log.splitlines()))
                return [Commit(full, int(moment)) for full, moment in rows]
        return []

    @cached_property
    def _times(self) -> list[int]:
        """A commit is no older than its parent, whatever a wrong clock said."""
        return list(accumulate((commit.time for commit in self._commits), max))

    def at(self, moment: float) -> Dated:
        if count := bisect_right(self._times, moment):
            return Dated(TIME, self._commits[count - 1], moment)
        repository = self._workspace.store.repository
        return Dated(
            SHALLOW if repository and _shallow_edges(repository) else UNKNOWN, None, moment
        )
