"""The code of one project, now and before, for the length of one operation."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Self

from attic.freshness.anchor import Anchor, Hashes
from attic.freshness.code import snapshots
from attic.freshness.code.grounds import OBJECTS
from attic.freshness.code.past import Past
from attic.freshness.code.source import Source
from attic.freshness.code.spelling import Spelling
from attic.freshness.code.worktree import CannotRead, Recent, Worktree
from attic.git.runner import Git, GitFailed
from attic.store.layout import Store


class Workspace:
    """`frozen` never reads a file twice, so that what is checked is what is then recorded."""

    def __init__(self, store: Store, *, frozen: bool = False) -> None:
        self.store = store
        self.notes = store.root.relative_to(store.code_root).as_posix()
        """The store's path from the code root."""
        git = Git(store.repository, notes=self.notes) if store.repository else None
        self.tree = Worktree(store.code_root, git, Recent(math.inf) if frozen else Recent())
        self.past = Past(git, self.tree)
        self.spelling = Spelling(self.tree, self.past)
        self.folder_hashes: dict[str, Hashes] = {}

    def __enter__(self) -> Self:
        snapshots.sweep_if_due(self.store, self.tree)
        return self

    def __exit__(self, *_: object) -> None:
        self.past.close()

    @property
    def git_failed(self) -> bool:
        return bool(self.store.repository and self.past.failure)

    def baseline(self, anchor: Anchor) -> Source | None:
        """The very version of the file that the anchor was taken from, if it can be had."""
        path = anchor.citation.path
        if not anchor.blob:
            return self.past.at(anchor.revision, self.tree.resolved(path))
        source = self.tree.peek(path)
        if not source or source.blob != anchor.blob:
            source = self.past.blob(anchor.blob, path)
        if not source and (data := snapshots.kept(self.store, anchor.blob)) is not None:
            source = self.tree.source(path, data)
        # A file committed with CRLF has another id in git than ours.
        source = source or self.past.at(anchor.revision, path)
        if source and source.blob == anchor.blob:
            return source
        self.tree.grounds.needs |= OBJECTS
        return None

    def keep_baselines(self, anchors: list[Anchor]) -> None:
        """Copy the files behind new anchors, unless HEAD holds them or they are private."""
        wanted = {anchor.citation.path: anchor.blob for anchor in anchors if anchor.blob}
        self.past.prefetch((), [(self.past.head, path) for path in wanted])
        for path, blob in wanted.items():
            committed = self.past.entry(self.past.head, path) if self.past.head else None
            if committed and committed.id.startswith(blob):
                continue
            source = self.tree.peek(path)
            if source and source.blob == blob and not self.is_private(path):
                snapshots.keep(self.store, source)

    def is_private(self, path: str) -> bool:
        """Whether git ignores it or it is a file for secrets. In doubt, it is."""
        with suppress(CannotRead, GitFailed):
            return snapshots.is_private(self.tree, path)
        return True
