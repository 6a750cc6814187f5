"""Where git says that a file went, commit by commit. A copy made earlier is no move."""

from __future__ import annotations

from collections.abc import Sequence
from posixpath import basename, splitext
from typing import NamedTuple

from attic.freshness.anchor import Anchor
from attic.freshness.citation import is_within
from attic.freshness.code.past import INDEX, Moves
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import FILE

_MOST_MOVES = 20


class Trail(NamedTuple):
    path: str
    """The last path that the file had."""
    left_at: str = ""
    """The last commit to hold it there; empty if it is there now, or if that is not known."""
    folder: str = ""
    """Where its folder went, if that was moved."""


def prefetch_trails(workspace: Workspace, anchors: Sequence[Anchor]) -> None:
    """Asks git, in a few processes, most of what following those citations will take."""
    past = workspace.past
    past.prefetch_steps(anchor.revision for anchor in anchors)
    known = [each for each in anchors if each.revision and past.commit(each.revision)]
    last = [step for each in known for step in past.steps(each.citation.path, each.revision)[:1]]
    past.prefetch_moves((step.parent, step.commit) for step in last if step.removed)
    revisions = {past.head, *(each.revision for each in known), *(step.parent for step in last)}
    past.prefetch_changes(revisions)
    past.prefetch((), [(r, a.citation.path) for a in anchors for r in (a.revision, past.head)])


def trail_of(workspace: Workspace, path: str, since: str) -> Trail:
    """`since` is a commit that held the path, or empty."""
    past, folder = workspace.past, ""
    for _ in range(_MOST_MOVES):
        if workspace.tree.kind(path) == FILE or not (step := _removal(workspace, path, since)):
            break
        before, after = step
        moves = past.moves(before, after)
        along = _moved_folder(moves, path)
        folder = along[1] if along else folder
        target = moves.renamed.get(path) or (along and _namesake(moves, path, *along))
        if not target:
            return Trail(path, before, folder)
        path, since = target, after if after != INDEX else past.head
    return Trail(path, "", folder)


def _removal(workspace: Workspace, path: str, since: str) -> tuple[str, str] | None:
    """The versions before and after the path was removed."""
    past = workspace.past
    steps = past.steps(path, since)
    if steps and steps[0].removed:
        return steps[0].parent, steps[0].commit
    if past.head and past.entry(past.head, path):
        return past.head, INDEX
    # It came and went on a branch, of which the main line shows only the outcome.
    return (since, past.head) if since and past.head and past.entry(since, path) else None


def _moved_folder(moves: Moves, path: str) -> tuple[str, str] | None:
    """The innermost folder of the path that other files show to have moved, and its new name."""
    around = [old for old in moves.folders if is_within(path, old)]
    return (old := max(around, key=len), moves.folders[old]) if around else None


def _namesake(moves: Moves, path: str, old: str, new: str) -> str | None:
    """A file that was rewritten as its folder moved, which git takes for a new one."""
    rest = path if old == "." else path[len(old) + 1 :]
    stem = splitext(rest if new == "." else f"{new}/{rest}")[0]
    alike = [each for each in moves.added if splitext(each)[0] == stem]
    return min(alike, key=lambda each: basename(each) != basename(path), default=None)
