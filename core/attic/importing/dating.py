"""The commit that each source's text goes back to. In doubt it is an earlier one, or none."""

from __future__ import annotations

import time
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from attic.freshness.code.source import BLOB_LENGTH
from attic.freshness.code.workspace import Workspace
from attic.git.history import Commit, History, Version
from attic.git.repository import find_repository
from attic.git.runner import Git, GitFailed
from attic.text.dates import day_of, read_date

COMMIT = "commit"
EDITED = "edited"
"""Changed since its last commit, which is still its baseline."""
TIME = "time"
"""Not in the project's history: the baseline is the last commit before it was written."""
SHALLOW = "shallow"
UNKNOWN = "unknown"

_COPIED_FILES, _COPIED_WITHIN = 5, 2.0


class Clues(NamedTuple):
    blob: str
    modified: float
    stated: str
    """When the text itself says it was written."""


class Dated(NamedTuple):
    how: str
    """One of the five words above."""
    commit: Commit | None
    time: float
    versions: Sequence[Version] = ()
    """What the source has been, from that commit backwards."""

    @property
    def revision(self) -> str | None:
        return self.commit and revision_of(self.commit)

    @property
    def day(self) -> str:
        return _day(self.time)


def revision_of(commit: Commit) -> str:
    return commit.id[:10]


def date_sources(
    workspace: Workspace, root: Path, clues: Mapping[Path, Clues]
) -> dict[Path, Dated]:
    own, home = workspace.store.repository, find_repository(root)
    committed: dict[Path, Dated] = {}
    if home and clues:
        try:
            with closing(History(Git(home))) as history:
                committed = _last_commits(history, root, clues)
        except GitFailed:
            return {path: Dated(UNKNOWN, None, each.modified) for path, each in clues.items()}
    copied = _copied([each.modified for path, each in clues.items() if path not in committed])
    dated = {}
    for path, each in clues.items():
        if found := committed.get(path):
            is_final = home == own or found.how == SHALLOW
            dated[path] = found if is_final else _at(workspace, found.time)
        elif (stated := _moment(each.stated, each.modified)) is not None:
            dated[path] = _at(workspace, stated)
        elif each.modified in copied:
            dated[path] = Dated(UNKNOWN, None, each.modified)
        else:
            dated[path] = _at(workspace, each.modified)
    return dated


def _last_commits(history: History, root: Path, clues: Mapping[Path, Clues]) -> dict[Path, Dated]:
    """The commit that first held each text, so that moving a file does not make it younger."""
    if not (head := history.commit_ids(["HEAD"]).get("HEAD")):
        return {}
    top = history.git.repository.top
    paths = {path.relative_to(top).as_posix(): path for path in clues}
    blobs = {paths[name]: entry.id for name, entry in history.entries(head, paths).items()}
    versions = history.versions({root.relative_to(top).as_posix()}, set(blobs.values()))
    dated = {}
    for path, blob in blobs.items():
        if blob not in versions:
            dated[path] = Dated(UNKNOWN, None, clues[path].modified)
        elif (commit := versions[blob][0].commit).id in history.shallow_edges:
            dated[path] = Dated(SHALLOW, None, commit.committed)
        else:
            how = COMMIT if blob[:BLOB_LENGTH] == clues[path].blob else EDITED
            dated[path] = Dated(how, commit, commit.committed, versions[blob])
    return dated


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


def _at(workspace: Workspace, moment: float) -> Dated:
    past = workspace.past
    if (place := past.place_at(moment)) >= 0:
        return Dated(TIME, past.main_line[place], moment)
    repository = workspace.store.repository
    is_shallow = repository and History(Git(repository)).shallow_edges
    return Dated(SHALLOW if is_shallow else UNKNOWN, None, moment)
