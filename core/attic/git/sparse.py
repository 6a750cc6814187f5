"""Tells what a sparse checkout hides from what the repository does not have."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from attic.git.repository import Repository


def first_left_out(repository: Repository | None, folders: Sequence[Path]) -> Path | None:
    """The first of these that has committed files which a sparse checkout keeps off the disk."""
    if not (folders and repository and os.path.exists(repository.git_dir / "info/sparse-checkout")):
        return None
    from attic.git.runner import Git, GitFailed, fields

    git = Git(repository)
    named = {folder.relative_to(repository.top).as_posix(): folder for folder in folders}
    with suppress(GitFailed):
        # HEAD is asked first, since the index of a repository that needs this is slow to read.
        committed = fields(git.run("ls-tree", "-z", "--name-only", "HEAD", "--", *named))
        for name in filter(committed.__contains__, named):
            if any(row[0] == "S" for row in fields(git.run("ls-files", "-z", "-t", "--", name))):
                return named[name]
    return None
