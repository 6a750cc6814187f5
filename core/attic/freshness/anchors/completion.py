"""Paths and symbols for a citation that is being typed. Paths start at the code root."""

from __future__ import annotations

import heapq
import time
from contextlib import suppress
from typing import NamedTuple

from attic.errors import InvalidInput
from attic.freshness.anchors.resolving import checked, no_such_path
from attic.freshness.anchors.shorthand import read_given
from attic.freshness.citation import Citation, symbol_name
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import DIRECTORY, FILE, CannotRead
from attic.git.runner import GitFailed
from attic.store.layout import Store

_LISTING_SECONDS = 10


class Completion(NamedTuple):
    text: str
    kind: str
    detail: str = ""


class Completer:
    """Keeps the list of files between key presses."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listed: tuple[float, list[tuple[str, str, str]]] | None = None

    def complete(self, text: str, limit: int = 30) -> list[Completion]:
        path, mark, name = text.strip().partition("::")
        path = path.replace("\\", "/")
        if mark:
            return self._symbols(path, symbol_name(name).lower())[:limit]
        typed = path.lower().removeprefix("./")
        ranked = (
            (place, lower.rstrip("/").count("/"), lower, path, kind)
            for lower, path, kind in self._entries()
            if typed in lower and (place := rank(typed, lower, "/")) is not None
        )
        return [Completion(*entry[-2:]) for entry in heapq.nsmallest(limit, ranked)]

    def _entries(self) -> list[tuple[str, str, str]]:
        if not self._listed or time.monotonic() - self._listed[0] > _LISTING_SECONDS:
            files: list[str] = []
            with Workspace(self._store) as workspace, suppress(GitFailed, CannotRead):
                files = [path for path in workspace.tree.paths if path.isprintable()]
            folders = set()
            for path in files:
                while (path := path.rpartition("/")[0]) and path not in folders:
                    folders.add(path)
            entries = [(f"{path}/".lower(), f"{path}/", DIRECTORY) for path in folders]
            self._listed = time.monotonic(), entries + [(p.lower(), p, FILE) for p in files]
        return self._listed[1]

    def _symbols(self, path: str, typed: str) -> list[Completion]:
        if not path:
            return []
        with Workspace(self._store) as workspace:
            source = workspace.tree.peek(path.removeprefix("./"))
        if not source:
            return []
        kinds = {symbol.name: symbol.kind for symbol in reversed(source.symbols)}
        spaces = {symbol.name: symbol.namespace for symbol in source.symbols if "." in typed}
        names = [name for name in source.names if typed in (spaces.get(name, "") + name).lower()]
        if typed:
            names.sort(key=lambda name: rank(typed, name.lower(), ".") or 0)
        return [
            Completion(f"{source.path}::{name}", kinds[name], f"line {source.names[name][0][0]}")
            for name in names
        ]


def rank(typed: str, candidate: str, separator: str) -> int | None:
    """Lower is better. A folder that is typed out in full offers its content, not itself."""
    if candidate == typed:
        return None if typed.endswith("/") else 0
    last = candidate.rstrip(separator).rpartition(separator)[2]
    if last.startswith(typed) or candidate.startswith(typed):
        return 1
    return 2 if typed in last else 3


def check_citation(store: Store, text: str) -> Citation:
    """Raises InvalidInput, with what comes close, unless the text cites something that exists."""
    with Workspace(store) as workspace:
        citation = read_given(workspace, text, store.code_root)
        if not workspace.tree.kind(citation.path):
            raise InvalidInput(no_such_path(workspace, citation.path))
        return checked(workspace, citation)
