"""Evidence that took a diff or a parse, kept in the user cache under the content it is about."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from attic.freshness.citation import Citation
from attic.freshness.code.source import Source, short_hash
from attic.freshness.code.workspace import Workspace
from attic.freshness.verdict import NO_BASELINE, WORDING, Evidence
from attic.stamps import file_stamp
from attic.user.tables import read_table, write_table

if TYPE_CHECKING:
    from attic.freshness.judging.examining import Question

FILE = "evidence.json"
FORMAT = 3
"""Raise it whenever a rule of judging changes."""
_MOST_UNUSED = 20_000


class EvidenceCache:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._path = workspace.store.cache_dir / FILE
        self._stored = read_table(self._path, FORMAT)
        self._used: dict[str, list[object]] = {}
        self._grown = False

    def get(self, question: Question, new: Source | None) -> Evidence | None:
        key = self._key(question, new)
        try:
            state, place, seen, detail, around, blob = entry = self._stored[key]
            if state not in WORDING or (around and around != self._surroundings(around)):
                return None
            evidence = Evidence(question.anchor, state, place and Citation(*place), seen, detail)
        except (KeyError, TypeError, ValueError):
            return None
        if blob != self._blob_at(evidence):
            return None
        self._used[key] = entry
        return evidence

    def put(
        self, question: Question, new: Source | None, evidence: Evidence, *, afar: bool
    ) -> None:
        """`afar` means that other files had a say."""
        workspace = self._workspace
        if evidence.state == NO_BASELINE or (workspace.past.failure and afar):
            return
        lost = question.anchor.blob in workspace.lost_baselines
        around = self._surroundings("tree" if afar else "head") if afar or lost else ""
        if (blob := self._blob_at(evidence)) is not None:
            self._used[self._key(question, new)] = [*evidence[1:], around, blob]
            self._grown = True

    def save(self) -> None:
        failed = self._workspace.past.failure and self._workspace.store.repository
        if self._grown and not failed:
            unused = [key for key in self._stored if key not in self._used][:_MOST_UNUSED]
            with suppress(OSError):
                write_table(self._path, FORMAT, self._used | {k: self._stored[k] for k in unused})

    def _blob_at(self, evidence: Evidence) -> str | None:
        """The file that the text moved to can change without git's noticing. None for a folder."""
        source = self._workspace.tree.peek(evidence.place.path) if evidence.place else None
        return source.blob if source else None if evidence.place else ""

    def _key(self, question: Question, new: Source | None) -> str:
        about = (*question.anchor, question.only_file, new and new.blob)
        return short_hash((ascii(about) + question.text).encode(errors="replace"), 20)

    def _surroundings(self, kind: str) -> str:
        return self._tree if kind[:4] == "tree" else self._head

    @cached_property
    def _head(self) -> str:
        """A baseline that is not here may come with the next fetch."""
        repository = self._workspace.store.repository
        marks = (
            [repository.git_dir / "FETCH_HEAD", repository.common_dir / "shallow"]
            if repository
            else []
        )
        return "head" + short_hash(
            ascii((self._workspace.past.head, [*map(file_stamp, marks)])).encode()
        )

    @cached_property
    def _tree(self) -> str:
        root, dirty = self._workspace.tree.root, self._workspace.past.uncommitted
        marks = self._workspace.tree.listing if dirty else {}
        stamps = [(p, marks.get(p), file_stamp(os.path.join(root, p))) for p in dirty]
        return "tree" + short_hash(ascii((self._head, stamps)).encode())
