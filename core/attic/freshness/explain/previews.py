"""What a reference in a note's text leads to, made ready to look at."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from attic.errors import InvalidInput
from attic.freshness.anchors.resolving import checked
from attic.freshness.citation import Citation
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import DIRECTORY, CannotRead
from attic.freshness.explain.blame import Commit, shown_commit
from attic.freshness.explain.diffs import FileDiff, diff_of
from attic.freshness.explain.references import Reference
from attic.freshness.explain.showing import Excerpt, excerpt_of
from attic.git.runner import GitFailed
from attic.store.layout import MARKDOWN, Store

_AROUND_A_LINE = 4


class Preview(NamedTuple):
    """Empty for what is gone, or is no text."""

    code: Excerpt | None = None
    names: tuple[str, ...] = ()
    """What a folder holds, where its folders end in a slash; or the files of a commit."""
    commit: Commit | None = None
    diffs: tuple[FileDiff, ...] = ()
    """Of the first of those files."""


def preview(store: Store, reference: Reference, *, most_diffs: int = 0) -> Preview:
    with Workspace(store) as workspace, suppress(CannotRead, GitFailed, InvalidInput):
        if reference.commit:
            return _of_commit(workspace, reference.commit, most_diffs)
        if reference.place:
            return _of_place(workspace, reference.place)
    return Preview()


def _of_place(workspace: Workspace, place: Citation) -> Preview:
    if workspace.tree.kind(place.path) == DIRECTORY:
        start = 0 if place.path == "." else len(workspace.tree.resolved(place.path)) + 1
        inside = (path[start:].partition("/") for path in workspace.tree.files_in(place.path))
        names = {name + slash for name, slash, _ in inside}
        return Preview(names=tuple(sorted(names, key=lambda name: (name[-1] != "/", name))))
    if place.symbol:
        place = checked(workspace, place)  # the file may have been edited since
    span = (place.start, place.end) if place.start else None
    if place.start and place.start == place.end:
        span = max(1, place.start - _AROUND_A_LINE), place.end + _AROUND_A_LINE
    return Preview(excerpt_of(workspace.tree.peek(place.path), span))


def _of_commit(workspace: Workspace, id: str, most_diffs: int) -> Preview:
    past = workspace.past
    for commit, changes in past.history.log("-1", "-m", "--first-parent", id):
        diffs = []
        changes.sort(key=lambda change: change.path.endswith(MARKDOWN))  # the code comes first
        for change in changes[:most_diffs]:
            old, new = (past.blob(blob, change.path) for blob in (change.old, change.new))
            diffs += [diff_of(old, new)] if old or new else []
        names = tuple(each.path for each in changes)
        return Preview(commit=shown_commit(workspace, commit), diffs=tuple(diffs), names=names)
    return Preview()
