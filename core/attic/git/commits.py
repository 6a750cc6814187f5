"""Where a repository stands, and which paths a move of HEAD touched."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import closing, suppress
from posixpath import dirname

from attic.git.history import History
from attic.git.repository import Repository
from attic.git.runner import Git, GitFailed

_UNFINISHED = (
    *("rebase-merge", "rebase-apply", "sequencer", "BISECT_LOG"),
    *("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"),
)


def is_midway(repository: Repository | None) -> bool:
    """Whether a rebase, merge, cherry-pick or bisection is under way. Starts no git."""
    return bool(repository and any(os.path.exists(repository.git_dir / n) for n in _UNFINISHED))


def head_of(repository: Repository | None) -> str:
    """Empty with no git, and before the first commit."""
    return Git(repository).text("rev-parse", "--quiet", "--verify", "HEAD") if repository else ""


class Touched:
    """Paths that differ. With None, any may."""

    def __init__(self, paths: Iterable[str] | None) -> None:
        self._paths = None if paths is None else frozenset(paths)
        self._folders = {folder for path in self._paths or () for folder in _above(path)}

    def any_of(self, cited: Iterable[str]) -> bool:
        """A cited folder is touched through its files, and a file through its submodule."""
        paths = self._paths
        return any(
            paths is None or path in self._folders or not paths.isdisjoint((path, *_above(path)))
            for path in (each.strip("/") for each in cited)
        )


def differing_between(repository: Repository, old: str, new: str) -> Touched:
    if not re.fullmatch(r"[0-9a-f]{40,64}", old):
        return Touched(None)
    try:
        with closing(History(Git(repository))) as history:
            return Touched(change.path for change in history.diff(old, new))
    except GitFailed:
        return Touched(None)  # the old commit has been collected


def commits_between(repository: Repository | None, old: str, new: str) -> dict[str, str]:
    """Those that `new` has and `old` had not: by id, its short form."""
    if not repository or not re.fullmatch(r"[0-9a-f]{40,64}", old):
        return {}
    with suppress(GitFailed):  # the old commit has been collected
        ids = Git(repository).text("log", "--format=%H %h", new, f"^{old}", "--").split()
        return dict(zip(ids[::2], ids[1::2], strict=True))
    return {}


def _above(path: str) -> Iterable[str]:
    while path := dirname(path).rstrip("/"):
        yield path
    yield "."
