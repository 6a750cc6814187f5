"""Records whether cited code is the only copy in its project."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

from attic.files import MEGABYTE
from attic.freshness.anchor import Anchor
from attic.freshness.code.languages import family_of
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.git.runner import GitFailed

_LARGEST_INDEX = 2 * MEGABYTE  # about 20,000 files, which git searches in under a second
_MOST_COMPARED = 50


def with_copies_sought(workspace: Workspace, anchors: Sequence[Anchor]) -> list[Anchor]:
    """The anchors, with `unique` set where one search of the project shows it.

    With no history, that is all that tells a move from a removal which left an old copy behind.
    """
    texts = {anchor: lines for anchor in anchors if (lines := _cited_lines(workspace, anchor))}
    repository, sought = workspace.store.repository, {}
    with suppress(GitFailed, CannotRead, OSError):
        index = repository.git_dir / "index" if repository else None
        if texts and index and not (index.exists() and index.stat().st_size > _LARGEST_INDEX):
            hits = workspace.tree.lines_holding(map(_telling, texts.values()), whole_words=False)
            sought = {a: _compared(workspace, a, lines, hits) for a, lines in texts.items()}
    return [sought.get(anchor, anchor) for anchor in anchors]


def _cited_lines(workspace: Workspace, anchor: Anchor) -> list[bytes]:
    """Empty unless the anchor was taken from the file as it is now."""
    cited, source = anchor.citation, workspace.tree.peek(anchor.citation.path)
    if not source or source.blob != anchor.blob or not source.compact:
        return []
    if cited.whole:
        return source.lines
    start, end = source.names.get(cited.symbol, [(cited.start, cited.end)])[0]
    return source.lines[start - 1 : end]


def _telling(lines: list[bytes]) -> str:
    longest = max(map(bytes.strip, lines), key=len)
    return max(longest[:200].decode(errors="replace").split("\ufffd"), key=len)


def _compared(
    workspace: Workspace, anchor: Anchor, lines: list[bytes], hits: dict[str, list[bytes]]
) -> Anchor:
    own, telling = anchor.citation.path, _telling(lines).encode()
    others = [
        path
        for path, found in hits.items()
        if path != own and family_of(path) == family_of(own) and telling in b"\n".join(found)
    ]
    compact = b"".join(b"".join(lines).split())
    tree = workspace.tree
    if len(others) <= _MOST_COMPARED and all(compact not in tree.compact(path) for path in others):
        return anchor._replace(unique=True)
    size = os.path.getsize(tree.root / own)
    alike = [path for path in others if os.path.getsize(tree.root / path) == size]
    return anchor._replace(unique_file=tree.compact(own) not in map(tree.compact, alike))
