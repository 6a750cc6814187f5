"""A cited folder: one hash over the names and text of its files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from attic.freshness.anchor import Anchor, Hashes
from attic.freshness.citation import is_within
from attic.freshness.code.grounds import OBJECTS, Grounds
from attic.freshness.code.source import Source, short_hash
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import SPARSE, CannotRead

Pair = tuple[str, Source | None, Source | None]
"""A path, with the file before and now."""


def folder_hashes(workspace: Workspace, folder: str) -> Hashes:
    """Raises CannotRead or GitFailed."""
    if folder not in workspace.folder_hashes:
        files = ((path, member(workspace, path)) for path in workspace.tree.files_in(folder))
        with workspace.tree.noting(Grounds()):  # the folder stands for its files
            workspace.folder_hashes[folder] = _hashes(workspace.tree.resolved(folder), files)
    return workspace.folder_hashes[folder]


def member(workspace: Workspace, path: str) -> Source | None:
    """A link counts as the text of its target's name, as it does to git."""
    tree = workspace.tree
    if os.path.islink(place := os.path.join(tree.root, path)):
        return tree.source(path, os.fsencode(os.readlink(place)))
    if (source := tree.read(path)) or tree.listing.get(path) != SPARSE:
        return source
    raise CannotRead("part of it is not checked out here")


def _hashes(folder: str, files: Iterable[tuple[str, Source | None]]) -> Hashes:
    skip = 0 if folder == "." else len(folder) + 1
    hashes = [(os.fsencode(path[skip:]), source.hashes) for path, source in files if source]
    compact = b"\0".join(name + b"\0" + each.compact.encode() for name, each in hashes)
    layout = "".join(each.layout for _, each in hashes).encode()
    return Hashes(short_hash(compact), short_hash(layout, 8))


def touched_files(workspace: Workspace, folder: str, revision: str) -> Iterator[Pair]:
    """The files in the folder whose bytes differ from the revision's."""
    changes = workspace.past.changes(revision)
    for path in sorted(p for p in (changes.paths if changes else ()) if is_within(p, folder)):
        old, new = workspace.past.at(revision, path), member(workspace, path)
        if (old and old.blob) != (new and new.blob):
            yield path, old, new


def differs(pair: Pair) -> bool:
    _, old, new = pair
    return not (old and new and old.same_as(new))


def folder_hashes_at(workspace: Workspace, folder: str, revision: str) -> Hashes | None:
    """None if the commit is not here."""
    if workspace.past.changes(revision) is None:
        workspace.tree.grounds.needs |= OBJECTS
        return None
    then = {path: old for path, old, _ in touched_files(workspace, folder, revision)}
    paths = sorted({*then, *workspace.tree.files_in(folder)})
    with workspace.tree.noting(Grounds()):
        return _hashes(folder, ((p, then[p] if p in then else member(workspace, p)) for p in paths))


def folder_is_unchanged(workspace: Workspace, anchor: Anchor) -> bool:
    folder = workspace.tree.resolved(anchor.citation.path)
    if anchor.hashes and folder_hashes_at(workspace, folder, anchor.revision) != anchor.hashes:
        # Without the files as they were, a formatter's work cannot be told from a change.
        return folder_hashes(workspace, folder) == anchor.hashes
    return not any(map(differs, touched_files(workspace, folder, anchor.revision)))


def lacks_large_files(workspace: Workspace, anchor: Anchor) -> bool:
    """Whether pointers of Git LFS stand in a folder in which git sees no change."""
    folder = workspace.tree.resolved(anchor.citation.path)
    if any(map(differs, touched_files(workspace, folder, anchor.revision))):
        return False
    files = (member(workspace, path) for path in workspace.tree.files_in(folder))
    return any(source and source.is_pointer for source in files)
