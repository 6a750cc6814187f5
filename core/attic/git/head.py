"""Tells that HEAD may have moved from git's own files, with no git process."""

from __future__ import annotations

import os
from pathlib import Path

from attic.catalog.watching.plan import Watch, watch
from attic.git.repository import find_repository
from attic.stamps import file_stamp


def head_state(project: Path) -> tuple[object, set[Watch]]:
    """A value that differs after a commit, checkout or reset, and the folders it is read from."""
    if not (repository := find_repository(project)):
        return None, set()
    files = [repository.git_dir / "HEAD", repository.common_dir / "packed-refs"]
    files += [home / "reftable/tables.list" for home in (repository.git_dir, repository.common_dir)]
    try:
        head = os.fsdecode(files[0].read_bytes()).strip()
    except OSError:
        head = ""
    folders = [file.parent for file in files]
    if head.startswith("ref: refs/") and ".." not in head and "\0" not in head:
        files.append(repository.common_dir / head.removeprefix("ref: "))
        # A packed `topic/a` has no folder until its next commit makes one.
        folders.append(next(filter(os.path.isdir, files[-1].parents), repository.common_dir))
    watches = {found for folder in folders if (found := watch(folder))}
    return (head, [file_stamp(file) for file in files]), watches
