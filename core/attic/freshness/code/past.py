"""Earlier versions of the files. Once git fails nothing is known, and `failure` says why."""

from __future__ import annotations

import os
import sys
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from attic.freshness.citation import folders_of
from attic.freshness.code.source import TEXT_LIMIT, Source
from attic.freshness.code.worktree import SUBMODULE, UNTRACKED, Recent, Worktree
from attic.git.history import Change, Commit, Entry, History
from attic.git.repository import find_repository
from attic.git.runner import Git, GitFailed, fields
from attic.store.layout import FOLDER

INDEX = "index"
"""In place of a commit: what is staged."""
_MOST_VERSIONS = 50
_RENAMES = ("-M", "-l5000")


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


class _InSubmodule(NamedTuple):
    past: Past
    commit: str
    """The one that the outer repository pins."""
    path: str
    """From the top of the submodule."""


class Past:
    def __init__(self, git: Git | None, tree: Worktree) -> None:
        self.failure = "" if git else "there is no git repository"
        self._history = git and History(git)
        self._tree = tree
        self._commits: dict[str, str | None] = {}
        self._entries: dict[tuple[str, str], Entry | None] = {}
        self._recent = Recent(4 << 20)
        self._committed: dict[str, tuple[list[str], list[str]]] = {}
        """For a commit, the paths in which HEAD differs from it, and those that HEAD has added."""
        self._versions: dict[str, list[str]] = {}
        self._steps: dict[str, list[Step]] = {}
        self._logged: set[str] = set()
        self._moves: dict[tuple[str, str], Moves] = {}
        self._submodules: dict[str, Past | None] = {}
        self._ancestors: dict[str, str] = {}
        self._pinned: dict[tuple[str, str], str] = {}

    @property
    def history(self) -> History:
        """For use inside `asking`, as is `git`."""
        if self.failure or not self._history:
            raise GitFailed(self.failure)
        return self._history

    @property
    def git(self) -> Git:
        return self.history.git

    @contextmanager
    def asking(self) -> Iterator[None]:
        try:
            yield
        except GitFailed as error:
            self.failure = str(error)

    @cached_property
    def is_partial(self) -> bool:
        """Whether it is a clone that leaves out old files until they are asked for."""
        with self.asking():
            return bool(self.git.text("config", "--get-regexp", r"remote\..*\.promisor"))
        return False

    def close(self) -> None:
        for inner in filter(None, self._submodules.values()):
            inner.close()
        if self._history:
            self._history.close()

    @cached_property
    def head(self) -> str:
        """The short id; empty before the first commit."""
        with self.asking():
            return self.git.text("rev-parse", "--quiet", "--verify", "--short", "HEAD")
        return ""

    def prefetch(self, revisions: Iterable[str], paths: Iterable[tuple[str, str]] = ()) -> None:
        """Look up together the commits and the (revision, path) pairs to come."""
        wanted = defaultdict(list)
        for revision, path in dict.fromkeys(paths):
            if revision and (revision, path) not in self._entries:
                self._entries[revision, path] = None
                wanted[revision].append(path)
        unknown = {each for each in (*revisions, *wanted) if each and each not in self._commits}
        with self.asking():
            if unknown:
                self._commits |= dict.fromkeys(unknown)
                self._commits |= self.history.commit_ids(unknown)
            for revision, names in wanted.items():
                if commit := self._commits[revision]:
                    found = self.history.entries(commit, names)
                    self._entries |= {(revision, path): entry for path, entry in found.items()}

    def commit(self, revision: str) -> str | None:
        """The full id, if this repository has the commit."""
        if revision not in self._commits:
            self.prefetch([revision])
        return self._commits.get(revision)

    def entry(self, revision: str, path: str) -> Entry | None:
        """Of a file or folder at a revision, without its mode, which git does not always tell."""
        if found := self._own_entry(revision, path):
            return Entry(found.id, found.type)
        inner = self._in_submodule(revision, path)
        return inner.past.entry(inner.commit, inner.path) if inner else None

    def _own_entry(self, revision: str, path: str) -> Entry | None:
        if (revision, path) not in self._entries:
            self.prefetch((), [(revision, path)])
        return self._entries.get((revision, path))

    def at(self, revision: str, path: str) -> Source | None:
        """The file as that commit holds it."""
        if not revision:
            return None
        if (known := self._own_entry(revision, path)) and known.type == "blob":
            if source := self.blob(known.id, path):
                return source
            with self.asking():
                if self.history.size(known.id):  # too large, and not left out of a partial clone
                    return Source(path, None, known.id)
        inner = self._in_submodule(revision, path)
        source = inner.past.at(inner.commit, inner.path) if inner else None
        return source and Source(path, source.data, source.blob)

    def blob(self, name: str, path: str) -> Source | None:
        if source := self._recent.get((name, path)):
            return source
        with self.asking():
            if (data := self.history.blob(name, TEXT_LIMIT)) is not None:
                return self._recent.add((name, path), self._tree.source(path, data))
        return None

    def _in_submodule(self, revision: str, path: str) -> _InSubmodule | None:
        for owner in (*folders_of(path), path):
            if not (inner := self._submodule(owner)):
                continue
            if (revision, owner) not in self._pinned:
                with self.asking():
                    pinned = self.git.text("rev-parse", "-q", "--verify", f"{revision}:{owner}")
                    self._pinned[revision, owner] = pinned
            commit = self._pinned.get((revision, owner))
            return _InSubmodule(inner, commit, path[len(owner) + 1 :] or ".") if commit else None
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
        known = filter(None, map(self.commit, revisions))
        commits = list(set(known) - self._committed.keys())
        if not commits or not (head := self.commit("HEAD")):
            return
        with self.asking():
            diffs = self.history.diffs((commit, head) for commit in commits)
            for commit, diff in zip(commits, diffs, strict=True):
                paths, added = self._committed[commit] = list[str](), list[str]()
                for change in diff:
                    if FOLDER not in (path := sys.intern(change.path)).split("/"):
                        paths.append(path)
                        added += [path] if change.status == "A" else []

    def changes(self, revision: str) -> Changes | None:
        """None if the commit is not here."""
        self.prefetch_changes([revision])
        if (committed := self._committed.get(self.commit(revision) or "")) is None:
            return None
        paths, added = map(set, committed)
        # A file that HEAD lacks is new, unless the commit had it and a later one removed it.
        added |= self._not_in_head - paths
        paths.update(self.uncommitted)
        for owner in [path for path, mark in self._marks.items() if mark == SUBMODULE]:
            inner = self._in_submodule(revision, owner)
            if inner and (changes := inner.past.changes(inner.commit)):
                paths |= {f"{owner}/{path}" for path in changes.paths}
                added |= {f"{owner}/{path}" for path in changes.added}
                paths.discard(owner)
        return None if self.failure else Changes(frozenset(paths), frozenset(added))

    @cached_property
    def _not_in_head(self) -> set[str]:
        self.prefetch((), [(self.head, path) for path in self.uncommitted])
        return {path for path in self.uncommitted if not self._own_entry(self.head, path)}

    @cached_property
    def _marks(self) -> dict[str, str]:
        """The untracked files and the submodules."""
        with self.asking():
            listed = self._tree.listing.items()
            return {path: mark for path, mark in listed if mark in (UNTRACKED, SUBMODULE)}
        return {}

    @cached_property
    def uncommitted(self) -> list[str]:
        """Files that may differ from HEAD, untracked ones included."""
        with self.asking():
            tracked = self.git.differing_from_head() if self.head else []
            paths = {*tracked, *(path for path, mark in self._marks.items() if mark == UNTRACKED)}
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

    @cached_property
    def main_line(self) -> list[Commit]:
        """The first parents of HEAD, oldest first."""
        with suppress(GitFailed):
            if self.head:
                return self.history.commits("--first-parent", "--reverse", "HEAD", "--")
        return []

    @cached_property
    def _times(self) -> list[int]:
        """A commit is no older than its parent, whatever a wrong clock said."""
        return list(accumulate((commit.committed for commit in self.main_line), max))

    def place_at(self, moment: float) -> int:
        """The index in `main_line` of the last commit by that time; -1 if there was none."""
        return bisect_right(self._times, moment) - 1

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
            steps, _ = self._log(f"-{_MOST_VERSIONS}", "HEAD", paths=[path])
            return steps.get(path, [])
        self.prefetch_steps([commit])
        return self._steps.get(path, [])

    def prefetch_steps(self, revisions: Iterable[str]) -> None:
        commits = {self.commit(each) or "" for each in revisions if each} - {"", *self._logged}
        if not commits:
            return
        oldest = [*commits]
        with self.asking():
            if len(oldest) > 1:
                oldest = self.git.text("merge-base", "--octopus", *oldest[:500]).split()
        steps, logged = self._log("HEAD", *(f"^{each}" for each in oldest))
        if not logged <= self._logged:
            self._steps = steps
        self._logged |= commits | logged

    def _log(
        self, *arguments: str, paths: Iterable[str] = ()
    ) -> tuple[dict[str, list[Step]], set[str]]:
        steps: dict[str, list[Step]] = {}
        commits: set[str] = set()
        if not self.head:
            return steps, commits
        with self.asking():
            log = self.history.log("--first-parent", "-m", *arguments, paths=paths)
            for commit, changes in log:
                commits.add(commit.id)
                self._commits |= {each: each for each in (commit.id, *commit.parents[:1])}
                for change in changes if commit.parents else ():
                    step = Step(commit.id, commit.parents[0], change.status == "D")
                    steps.setdefault(change.path, []).append(step)
        return steps, commits

    def prefetch_moves(self, steps: Iterable[tuple[str, str]]) -> None:
        """Between each commit and its parent, by full ids."""
        if not (wanted := [step for step in dict.fromkeys(steps) if step not in self._moves]):
            return
        self._moves |= dict.fromkeys(wanted, _moves_in([]))
        wanted = [step for step in wanted if all(step)]
        # A partial clone lacks the files to compare, and can still tell much else.
        with suppress(GitFailed):
            diffs = self.history.diffs(wanted, *_RENAMES)
            self._moves |= zip(wanted, map(_moves_in, diffs), strict=False)

    def moves(self, before: str, after: str) -> Moves:
        step = (self.commit(before) or "", after if after == INDEX else self.commit(after) or "")
        if step not in self._moves and after == INDEX:
            self._moves[step] = _moves_in([])
            with suppress(GitFailed):
                self._moves[step] = _moves_in(self.history.staged(before, *_RENAMES))
        self.prefetch_moves([step])
        return self._moves[step]

    def versions(self, path: str) -> list[str]:
        """HEAD, then the commit before each recent change to the path, newest first."""
        if path not in self._versions:
            self._versions[path] = []
            with self.asking():
                if self.head:
                    log = self.history.commits(f"-{_MOST_VERSIONS}", "HEAD", "--", path)
                    self._versions[path] = [self.head, *(p for each in log for p in each.parents)]
        return self._versions[path]


def _moves_in(changes: list[Change]) -> Moves:
    renamed = {each.renamed_from: each.path for each in changes if each.status == "R"}
    added = [each.path for each in changes if each.status == "A"]
    votes: dict[str, Counter[str]] = {}
    for old, new in renamed.items():
        was, now = old.split("/"), new.split("/")
        while was and now and was.pop() == now.pop() and was != now:
            votes.setdefault("/".join(was) or ".", Counter())["/".join(now) or "."] += 1
    return Moves(renamed, added, {old: new.most_common(1)[0][0] for old, new in votes.items()})
