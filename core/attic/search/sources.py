"""Where notes are looked for: a project, its sibling worktrees, and the other known projects."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attic.errors import AtticError
from attic.store.layout import Store
from attic.store.repository import Repository


class Source(NamedTuple):
    store: Store
    branch: str | None = None
    """Set for a sibling worktree, which lends only the notes that the project lacks."""


def known_stores(store: Store) -> list[Store]:
    """This store, then those of the user's other projects that can be reached now."""
    from attic.preferences import load_preferences

    stores = {store.project: store}
    for project in load_preferences(store.settings).projects:
        with suppress(AtticError):
            other = Store(project, store.settings)
            other.require()
            stores.setdefault(other.project, other)
    return list(stores.values())


def sibling_worktrees(store: Store) -> list[Source]:
    """The same project in the repository's other worktrees, read from git's files."""
    if not (repository := store.repository):
        return []
    within, siblings = store.project.relative_to(repository.top), []
    for top in _worktree_tops(repository.common_dir):
        with suppress(AtticError):
            sibling = Store(top / within, store.settings)
            theirs = sibling.repository
            # A worktree that was deleted by hand may have given its place to something else.
            related = theirs and theirs.common_dir.resolve() == repository.common_dir.resolve()
            if theirs and related and theirs.top != repository.top:
                sibling.require()
                siblings.append(Source(sibling, _branch(theirs)))
    return siblings


def _worktree_tops(common_dir: Path) -> Iterator[Path]:
    if common_dir.name == ".git":
        yield common_dir.parent
    with suppress(OSError):
        for entry in sorted((common_dir / "worktrees").iterdir()):
            if pointer := _first_line(entry / "gitdir"):
                yield (entry / pointer).parent


def _branch(repository: Repository) -> str:
    head = _first_line(repository.git_dir / "HEAD")
    branch = head.removeprefix("ref: refs/heads/")
    if branch == head:
        return f"detached at {head[:7]}"
    # With git's reftable format HEAD holds this placeholder, and the folder is the best label.
    return repository.top.name if branch == ".invalid" else branch


def _first_line(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).partition("\n")[0].strip()
    except OSError:
        return ""
