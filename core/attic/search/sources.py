"""Where notes are looked for: a project, its sibling worktrees, and the other known projects."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from attic.errors import AtticError
from attic.git.repository import branch_label, worktree_tops
from attic.store.layout import Store


class NoteSource(NamedTuple):
    store: Store
    branch: str | None = None
    """Set for a sibling worktree, which lends only the notes that the project lacks."""


def known_stores(store: Store) -> list[Store]:
    """This store, then those of the user's other projects that can be reached now."""
    from attic.user.preferences import load_preferences

    stores = {store.project: store}
    for project in load_preferences(store.settings).projects:
        with suppress(AtticError):
            other = Store(project, store.settings)
            other.require()
            stores.setdefault(other.project, other)
    return list(stores.values())


def sibling_worktrees(store: Store) -> list[NoteSource]:
    """The same project in the repository's other worktrees, read from git's files."""
    if not (repository := store.repository):
        return []
    within, siblings = store.project.relative_to(repository.top), []
    for top in worktree_tops(repository):
        with suppress(AtticError):
            sibling = Store(top / within, store.settings)
            theirs = sibling.repository
            # A worktree that was deleted by hand may have given its place to something else.
            related = theirs and theirs.common_dir.resolve() == repository.common_dir.resolve()
            if theirs and related and theirs.top != repository.top:
                sibling.require()
                siblings.append(NoteSource(sibling, branch_label(theirs)))
    return siblings
