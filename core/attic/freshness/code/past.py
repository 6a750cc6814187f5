"""Earlier versions of the files. Once git fails nothing is known, and `failure` says why."""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import NamedTuple

from attic.freshness.citation import folders_of
from attic.freshness.code.source import TEXT_LIMIT, Source
from attic.freshness.code.worktree import Recent, Worktree
from attic.git.repository import find_repository
from attic.git.runner import Git, GitFailed, fields
from attic.store.layout import FOLDER

INDEX = "index"
"""In place of a commit: what is staged."""
_MOST_VERSIONS = 50


class Changes(NamedTuple):
    """The paths that may differ between a commit and the working tree."""

    paths: frozenset[str]
    added: frozenset[str]


class Step(NamedTuple):
    """A commit of the main line that changed some path."""

    commit: str
    parent: str
    removed: bool


class Moves(NamedTuple):
    """What git's detection of renames makes of one step."""

    renamed: dict[str, str]
    added: list[str]
    folders: dict[str, str]
    """Where most of a folder's renamed files went."""


class Past:
    def __init__(self, git: Git | None, tree: Worktree) -> None:
        self.failure = "" if git else "there is no git repository"
        self._git = git
        self._tree = tree
        self._objects: dict[str, tuple[str, str] | None] = {}
        self._recent = Recent(4 << 20)
        self._committed: dict[str, tuple[list[str], list[str]]] = {}
        self._versions: dict[str, list[str]] = {}
        self._main_line: dict[str, list[Step]] = {}
        self._logged: set[str] = set()
        self._moves: dict[tuple[str, str], Moves] = {}
        self._submodules: dict[str, Past | None] = {}
        self._ancestors: dict[str, str] = {}
        self._pinned: dict[tuple[str, str], str] = {}

    @property
    def git(self) -> Git:
        """For use inside `asking`."""
        if self.failure or not self._git:
            raise GitFailed(self.failure)
        return self._git

    @contextmanager
    def asking(self) -> Iterator[None]:
        try:
            yield
        except GitFailed as error:
            self.failure = str(error)

    def close(self) -> None:
        for inner in filter(None, self._submodules.values()):
            inner.close()
        if self._git:
            self._git.close()

    @cached_property
    def head(self) -> str:
        """The short id; empty before the first commit."""
        with self.asking():
            return self.git.text("rev-parse", "--quiet", "--verify", "--short", "HEAD")
        return ""

    def prefetch(self, revisions: Iterable[str], paths: Iterable[tuple[str, str]] = ()) -> None:
        """Look up, in one process, the commits and the (revision, path) pairs to come."""
        names = [f"{revision}^{{commit}}" for revision in revisions if revision]
        names += [_name(revision, path) for revision, path in paths if revision]
        if names := [name for name in names if name not in self._objects]:
            self._objects |= dict.fromkeys(names)
            with self.asking():
                self._objects |= self.git.look_up(names)

    def commit(self, revision: str) -> str | None:
        """The full id, if this repository has the commit."""
        name = f"{revision}^{{commit}}"
        if name not in self._objects:
            self.prefetch([revision])
        return (self._objects.get(name) or (None,))[0]

    def entry(self, revision: str, path: str) -> tuple[str, str] | None:
        """The id and type (blob or tree) of a path at a revision."""
        name = _name(revision, path)
        if name not in self._objects:
            self.prefetch((), [(revision, path)])
        if (found := self._objects.get(name)) and found[1] != "commit":
            return found
        inner = self._in_submodule(revision, path)
        return inner[0].entry(inner[1], inner[2]) if inner else None

    def at(self, revision: str, path: str) -> Source | None:
        """The file as that commit holds it."""
        if not revision:
            return None
        known = self._objects.get(_name(revision, path))
        if source := self.blob(known[0] if known else _name(revision, path), path):
            return source
        if known and known[1] == "blob" and not self.failure:
            return Source(path, None, known[0])
        inner = self._in_submodule(revision, path)
        source = inner[0].at(inner[1], inner[2]) if inner else None
        return source and Source(path, source.data, source.blob)

    def blob(self, name: str, path: str) -> Source | None:
        if source := self._recent.get((name, path)):
            return source
        with self.asking():
            if (data := self.git.blob(name, TEXT_LIMIT)) is not None:
                return self._recent.add((name, path), self._tree.source(path, data))
        return None

    def _in_submodule(self, revision: str, path: str) -> tuple[Past, str, str] | None:
        """The submodule's own past, the commit that `revision` pins, and the path inside it."""
        for owner in (*folders_of(path), path):
            if not (inner := self._submodule(owner)):
                continue
            if (revision, owner) not in self._pinned:
                with self.asking():
                    pinned = self.git.text("rev-parse", "-q", "--verify", _name(revision, owner))
                    self._pinned[revision, owner] = pinned
            commit = self._pinned.get((revision, owner))
            return (inner, commit, path[len(owner) + 1 :] or ".") if commit else None
        return None

    def _submodule(self, path: str) -> Past | None:
        if path not in self._submodules:
            top, self._submodules[path] = self._tree.root / path, None
            if path != "." and os.path.lexists(f"{top}/.git") and top.resolve() == top:
                repository = find_repository(top)
                if repository and repository.top == top:
                    git = Git(repository)
                    self._submodules[path] = Past(git, Worktree(top, git, Recent()))
        return self._submodules[path]

    def prefetch_changes(self, revisions: Iterable[str]) -> None:
        revisions = list(revisions)
        self.prefetch([*revisions, "HEAD"])
        commits = {self.commit(revision) for revision in revisions} - {None, *self._committed}
        if not commits or not (head := self.commit("HEAD")):
            return
        with self.asking():
            # Each line gives a commit with HEAD as its parent, so what was added shows as deleted.
            output = self.git.outside_notes(
                *("diff-tree", "--stdin", "--always", "-r", "-z", "--name-status", "--no-renames"),
                "--ignore-submodules=none",
                stdin="".join(f"{commit} {head}\n" for commit in commits).encode(),
            )
            paths: list[str] = []
            added: list[str] = []
            for found in re.finditer(rb"([0-9a-f]{40,})\0|([A-Z])\0([^\0]+)\0", output):
                if found[1]:
                    paths, added = self._committed[found[1].decode()] = [], []
                elif FOLDER not in (path := sys.intern(os.fsdecode(found[3]))).split("/"):
                    paths.append(path)
                    added += [path] if found[2] == b"D" else []

    def changes(self, revision: str) -> Changes | None:
        """None if the commit is not here."""
        self.prefetch_changes([revision])
        if (committed := self._committed.get(self.commit(revision) or "")) is None:
            return None
        dirty = self.uncommitted
        self.prefetch((), [(revision, path) for path in dirty])
        added = [path for path in dirty if not self._objects[_name(revision, path)]]
        paths = {*committed[0], *dirty}
        for owner in [path for path, mark in self._marks.items() if mark == "/"]:
            inner = self._in_submodule(revision, owner)
            if inner and (changes := inner[0].changes(inner[1])):
                paths |= {f"{owner}/{path}" for path in changes.paths}
                added += [f"{owner}/{path}" for path in changes.added]
                paths.discard(owner)
        return None if self.failure else Changes(frozenset(paths), frozenset(added + committed[1]))

    @cached_property
    def _marks(self) -> dict[str, str]:
        """The untracked files and the submodules."""
        with self.asking():
            return {path: mark for path, mark in self._tree.listing.items() if mark in "?/"}
        return {}

    @cached_property
    def uncommitted(self) -> list[str]:
        """Files that may differ from HEAD, untracked ones included."""
        with self.asking():
            tracked = self.git.differing_from_head() if self.head else []
            paths = {*tracked, *(path for path, mark in self._marks.items() if mark == "?")}
            return sorted(path for path in paths if FOLDER not in path.split("/"))
        return []

    def touched_between(self, old: str, new: str) -> set[str] | None:
        """Paths outside the store that differ between two commits, or that a commit which only
        one of them has changed. None if that cannot be read."""
        self.prefetch([old, new])
        if not (before := self.commit(old)) or not (after := self.commit(new)):
            return None
        options = ("-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none")
        with suppress(GitFailed):
            ends = self.git.outside_notes("diff-tree", *options, before, after)
            between = self.git.outside_notes(
                *("log", "--format=", "--full-history", "-c", "--root", *options),
                f"{before}...{after}",
            )
            return {*fields(ends), *fields(between)} - {""}
        return None

    def is_ancestor(self, commit: str, of: str) -> bool:
        """Of two full ids."""
        if of not in self._ancestors:
            self._ancestors[of] = ""
            with self.asking():
                self._ancestors[of] = self.git.text("rev-list", of, "--")
        return commit in self._ancestors[of]

    def steps(self, path: str, since: str) -> list[Step]:
        """Newest first, back to `since` at least. One log serves every path and later commit."""
        if not (commit := since and self.commit(since)):
            return self._log(f"-{_MOST_VERSIONS}", "HEAD", "--", path)[0].get(path, [])
        self.prefetch_steps([commit])
        return self._main_line.get(path, [])

    def prefetch_steps(self, revisions: Iterable[str]) -> None:
        commits = {self.commit(each) or "" for each in revisions if each} - {"", *self._logged}
        if not commits:
            return
        oldest = [*commits]
        with self.asking():
            oldest = (
                oldest
                if len(oldest) == 1
                else self.git.text("merge-base", "--octopus", *oldest[:500]).split()
            )
        steps, logged = self._log("HEAD", *(f"^{each}" for each in oldest), "--")
        if not logged <= self._logged:
            self._main_line = steps
        self._logged |= commits | logged

    def _log(self, *arguments: str) -> tuple[dict[str, list[Step]], set[str]]:
        steps: dict[str, list[Step]] = {}
        commits, commit, parent = set(), "", ""
        options = ("--first-parent", "-m", "-z", "--name-status", "--no-renames", "--format=%H %P")
        with self.asking():
            output = self.git.run("log", *options, *arguments) if self.head else b""
            for found in re.finditer(rb"(\w{40,}) (\w*)[^\0]*\0|([A-Z])\0([^\0]+)\0", output):
                if found[1]:
                    commits.add(commit := found[1].decode())
                    parent = found[2].decode()
                    for each in filter(None, (commit, parent)):
                        self._objects[f"{each}^{{commit}}"] = each, "commit"
                elif parent:
                    step = Step(commit, parent, found[3] == b"D")
                    steps.setdefault(os.fsdecode(found[4]), []).append(step)
        return steps, commits

    def prefetch_moves(self, steps: Iterable[tuple[str, str]]) -> None:
        """Between each commit and its parent, by full ids."""
        if not (wanted := [step for step in dict.fromkeys(steps) if step not in self._moves]):
            return
        lines = "".join(f"{after} {before}\n" for before, after in wanted)
        output = self._renames("diff-tree", "--stdin", "--always", "-r", stdin=lines.encode())
        parts = re.split(rb"(?:^|(?<=\0))[0-9a-f]{40,}\0", output)[1:]
        for step, part in zip(wanted, parts or [b""] * len(wanted), strict=False):
            self._moves[step] = _moves_in(iter(fields(part)))

    def moves(self, before: str, after: str) -> Moves:
        step = (self.commit(before) or "", after if after == INDEX else self.commit(after) or "")
        if step not in self._moves and after == INDEX:
            self._moves[step] = _moves_in(
                iter(fields(self._renames("diff-index", "--cached", before)))
            )
        self.prefetch_moves([step])
        return self._moves[step]

    def _renames(self, command: str, *arguments: str, stdin: bytes = b"") -> bytes:
        options = ("-z", "--name-status", "-M", "-l5000")
        # A partial clone lacks the files to compare, and can still tell much else.
        with suppress(GitFailed):
            return self.git.outside_notes(command, *options, *arguments, stdin=stdin)
        return b""

    def versions(self, path: str) -> list[str]:
        """HEAD, then the commit before each recent change to the path, newest first."""
        if path not in self._versions:
            self._versions[path] = []
            with self.asking():
                if self.head:
                    log = ("log", f"-{_MOST_VERSIONS}", "--format=%P", "HEAD", "--", path)
                    self._versions[path] = [self.head, *self.git.text(*log).split()]
        return self._versions[path]


def _moves_in(rows: Iterator[str]) -> Moves:
    renamed, added = {}, []
    votes: dict[str, Counter[str]] = {}
    for status in rows:
        old = next(rows)
        if not status.startswith("R"):
            added += [old] if status == "A" else []
            continue
        renamed[old] = next(rows)
        was, now = old.split("/"), renamed[old].split("/")
        while was and now and was.pop() == now.pop() and was != now:
            votes.setdefault("/".join(was) or ".", Counter())["/".join(now) or "."] += 1
    return Moves(renamed, added, {old: new.most_common(1)[0][0] for old, new in votes.items()})


def _name(revision: str, path: str) -> str:
    return f"{revision}:{'' if path == '.' else path}"
