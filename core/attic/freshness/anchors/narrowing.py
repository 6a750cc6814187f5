"""Anchors a new citation at a note's own baseline, so that adding it clears no alarm."""

from __future__ import annotations

from attic.freshness.anchor import Anchor
from attic.freshness.anchors.following import follow
from attic.freshness.anchors.locating import Fate, take_anchor
from attic.freshness.citation import Citation
from attic.freshness.code.source import Source
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.folders import folder_hashes_at


def baseline_source(workspace: Workspace, wider: Anchor, path: str) -> Source | None:
    """The file at `path` as it was when `wider`, which cites it or its folder, was taken."""
    if wider.citation.path == path:
        return workspace.baseline(wider)
    return workspace.past.at(wider.revision, path)


def from_baseline(workspace: Workspace, fresh: Anchor, wider: Anchor) -> Anchor | None:
    """What `fresh` cites in the working tree, as it was at `wider`'s baseline, if it was there."""
    path = fresh.citation.path
    if not fresh.blob:
        existed = wider.revision and workspace.past.entry(wider.revision, path)
        then = folder_hashes_at(workspace, path, wider.revision) if existed else None
        return then and Anchor(fresh.citation, wider.revision, hashes=then)
    old = baseline_source(workspace, wider, path)
    return in_version(workspace, fresh, old, wider.revision) if old else None


def in_version(workspace: Workspace, fresh: Anchor, old: Source, revision: str) -> Anchor | None:
    if fresh.citation.whole:
        return take_anchor(old, Citation(old.path), revision)
    found = follow(fresh, workspace.tree.read(fresh.citation.path), old)
    if not found.spans or found.fate is Fate.DISPLACED:
        return None
    return take_anchor(old, found.place(old), revision)
