"""Records how the whole working tree stands, for a hook, which has no time to ask git.

A finding says that something is nowhere in the project, so a change to any file may end it.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from itertools import islice

from attic.catalog.view import View
from attic.freshness.citation import folders_of
from attic.git.runner import Git, GitFailed, fields
from attic.stamps import UNSETTLED, file_stamp, proof_of
from attic.store.layout import FOLDER

_MOST_PATHS = 5000
"""Looking at more would take a hook longer than it may."""


def record_tree(view: View, synced_at: int) -> None:
    """The view was synced after that time, so its verdicts hold while these stamps do."""
    paths, root = _paths(view), view.store.code_root
    proofs = [proof_of(file_stamp(os.path.join(root, path)), synced_at) for path in paths]
    is_sure = bool(paths) and UNSETTLED not in proofs
    view.tables.set_state(tree=json.dumps([paths, sum(proofs)]) if is_sure else None)


def _paths(view: View) -> list[str]:
    """The files that git does not ignore, and each folder in which another may turn up."""
    if not (repository := view.store.repository):
        return []
    git, paths = Git(repository), set[str]()
    with suppress(GitFailed):
        options = ("-z", "--cached", "--others", "--exclude-standard", "--directory")
        for path in fields(git.outside_notes("ls-files", *options)):
            if FOLDER not in path.split("/"):
                paths.update((".", *folders_of(path.rstrip("/")), *_within(repository.top, path)))
            if len(paths) > _MOST_PATHS:
                return []
    own = (repository.git_dir / "index", repository.common_dir / "info/exclude")
    return [*sorted(paths), *map(str, own)] if paths else []


def _within(top: os.PathLike[str], path: str) -> list[str]:
    """Git lists an untracked folder or a submodule as one path."""
    walk = os.walk(os.path.join(top, path))
    inside = (os.path.join(at, name) for at, folders, files in walk for name in (*folders, *files))
    return [path, *islice(inside, _MOST_PATHS)]
