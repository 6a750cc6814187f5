"""The one way to read a repository's past: commits, diffs, trees and blobs."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from posixpath import dirname, normpath
from typing import TYPE_CHECKING, Any, NamedTuple

from attic.git.runner import PATTERNS, Git, GitFailed, fields, run_git

if TYPE_CHECKING:
    from attic.git.gitpython import Repo

# Importing GitPython costs as much as some twenty git processes, so the first few questions get a
# process each. That spares a stash, or the judging of a few notes, the import.
_PROCESSES_BEFORE_GITPYTHON = 12
_MOST_NAMED = 100
_WHOLE_TREE_FROM = 1000
_MOST_MOVES = 8
_FORMAT = "--format=%x01%H%x00%aN%x00%at%x00%s%x00%ct%x00%P"
_RAW = ("--raw", "--no-abbrev", "--no-renames")


class Commit(NamedTuple):
    id: str
    author: str
    time: int
    """When it was written, in seconds since 1970."""
    subject: str
    committed: int
    parents: tuple[str, ...]


class Change(NamedTuple):
    path: str
    status: str
    """Git's letter: A, D, M, R or T. In a combined diff, one for each parent."""
    old: str = ""
    new: str = ""
    """Object ids. All zeros where there is no file."""
    mode: str = ""
    renamed_from: str = ""


class Entry(NamedTuple):
    id: str
    type: str
    """blob or tree; commit for a submodule."""
    mode: str = ""


class Version(NamedTuple):
    commit: Commit
    """The first to hold the blob."""
    blob: str


Log = Iterator[tuple[Commit, list[Change]]]


class History:
    """Any method may raise GitFailed. Close it after use."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._processes_left = _PROCESSES_BEFORE_GITPYTHON

    @cached_property
    def _repo(self) -> Repo:
        from attic.git.gitpython import Repo

        self._processes_left = 0
        return Repo(self.git)

    def close(self) -> None:
        if repo := vars(self).pop("_repo", None):
            repo.close()

    def _can_start(self, processes: int) -> bool:
        self._processes_left -= processes
        return self._processes_left >= 0

    def _list(self, command: str, *arguments: str, stdin: bytes = b"", **how: Any) -> bytes:
        if self._can_start(1):
            return self.git.run(command, "-z", *arguments, stdin=stdin, **how)
        return bytes(getattr(self._repo.git, command)("-z", *arguments, istream=stdin, **how))

    def commit_ids(self, revisions: Collection[str]) -> dict[str, str]:
        """The full id of each that this repository has."""
        names = {each: f"{each}^{{commit}}" for each in revisions if _is_name(each)}
        if self._can_start(len(names)):
            ids = {r: self.git.text("rev-parse", "-q", "--verify", n) for r, n in names.items()}
        else:
            ids = {r: (self._repo.git.header(n) or ("",))[0] for r, n in names.items()}
        return {revision: full for revision, full in ids.items() if full}

    def entries(self, commit: str, paths: Collection[str]) -> dict[str, Entry]:
        """Those of these files and folders that the commit holds."""
        plain = {path: normpath(path) for path in paths if _is_inside(path)}
        if len(plain) >= _WHOLE_TREE_FROM:
            # Git searches a folder anew for each name, which is quadratic in a large one.
            held = _entries(self._list("ls-tree", "-r", "-t", commit))
        elif 0 < len(plain) <= _MOST_NAMED and self._can_start(1):
            held = _entries(self.git.run("ls-tree", "-z", "-t", commit, "--", *plain.values()))
        else:
            headers = {p: self._repo.git.header(f"{commit}:{p}") for p in {*plain.values()} - {"."}}
            held = {path: Entry(*found[:2]) for path, found in headers.items() if found}
        if "." in plain.values():
            held["."] = Entry(self.git.text("rev-parse", f"{commit}^{{tree}}"), "tree")
        found = {path: held[name] for path, name in plain.items() if name in held}
        return {path: entry for path, entry in found.items() if entry.type != "commit"}

    def tree(self, commit: str, folder: str = ".") -> dict[str, Entry]:
        """Every file, link and submodule of a commit, by its path."""
        return _entries(self._list("ls-tree", "-r", commit, "--", folder))

    def index(self, folder: str) -> dict[str, Entry]:
        """As `tree`, for what is about to be committed. A hook may be given an index of its own."""
        listed = run_git(self.git.repository.top, "ls-files", "-z", "--stage", "--", folder)
        rows = (row.partition("\t") for row in fields(listed))
        return {
            path: Entry(about.split()[1], "commit" if about[:6] == "160000" else "blob", about[:6])
            for about, _, path in rows
        }

    def size(self, name: str) -> int | None:
        """Of a blob, named by its id or as `commit:path`. None if this clone has no such blob."""
        if not _is_name(name):
            return None
        if self._can_start(1):
            question = ("cat-file", "--batch-check=%(objecttype)%(objectsize)")
            digits = self.git.run(*question, stdin=os.fsencode(f"{name}\n")).removeprefix(b"blob")
            return int(digits) if digits.strip().isdigit() else None
        _, kind, size = self._repo.git.header(name) or ("", "", 0)
        return size if kind == "blob" else None

    def blob(self, name: str, limit: int) -> bytes | None:
        """None if there is no such blob, or it is over `limit` bytes."""
        if not self._can_start(1):
            return self._repo.git.content(name, limit) if _is_name(name) else None
        size = self.size(name)
        return None if size is None or size > limit else self.git.run("cat-file", "blob", name)

    def commits(self, *arguments: str) -> list[Commit]:
        """Newest first. Takes the arguments of `git log`."""
        return [commit for commit, _ in _read(self._list("log", _FORMAT, *arguments))]

    def log(self, *arguments: str, paths: Iterable[str] = ()) -> Log:
        """Newest first, each commit with what it changed. Takes the arguments of `git log`."""
        limits = "".join(f"{path}\n" for path in paths if "\n" not in path)
        asked = os.fsencode(f"--\n{limits}" if limits else "")
        # Without the last `--`, git refuses a revision that is also the name of a file.
        options = (*_RAW, _FORMAT, "--root", *arguments, "--stdin", "--")
        return _read(self._list("log", *options, stdin=asked))

    def diff(self, old: str, new: str) -> list[Change]:
        """Outside the store. Either side is a full id."""
        if (changes := next(self.diffs([(old, new)]), None)) is None:
            raise GitFailed(f"git cannot compare {old[:10]} with {new[:10]}")
        return changes

    def diffs(self, pairs: Iterable[tuple[str, str]], *options: str) -> Iterator[list[Change]]:
        """As `diff`, for many pairs in one process. `-M` finds renames."""
        asked = "".join(f"{new} {old}\n" for old, new in pairs).encode()
        if not asked:
            return iter(())
        command = ("--stdin", "--always", "-r", *_RAW, _FORMAT, "--ignore-submodules=none")
        arguments = (*command, *options, "--", self.git.not_notes)
        output = self._list("diff-tree", *arguments, stdin=asked, env=PATTERNS)
        return (changes for _, changes in _read(output))

    def staged(self, commit: str, *options: str) -> list[Change]:
        """From a commit to git's index, outside the store."""
        rows = iter(
            fields(self.git.outside_notes("diff-index", "--cached", "-z", *_RAW, *options, commit))
        )
        return [_change(row, rows) for row in rows]

    def newest_first(self, ids: Collection[str]) -> list[Commit]:
        asked = "\n".join(ids).encode()
        log = self._list("log", _FORMAT, "--no-walk", "--stdin", stdin=asked) if ids else b""
        return [commit for commit, _ in _read(log)]

    def versions(self, places: set[str], blobs: set[str]) -> dict[str, list[Version]]:
        """For each of these blobs of HEAD, what its file has been, newest first.

        `places` are files and folders that hold them. One log serves them all, and moving a file
        does not make it younger.
        """
        first: dict[str, Commit] = {}
        before: dict[str, str] = {}
        for _ in range(_MOST_MOVES if blobs else 0):
            added = {}
            log = self.log("--topo-order", "--full-history", "-m", "HEAD", paths=places)
            for commit, changes in log:
                for change in changes:
                    if change.status != "D":
                        first[change.new], before[change.new] = commit, change.old
                    if change.new in blobs:
                        added[change.new] = change.status == "A"
            arrivals = {first[blob] for blob in added if added[blob]}
            pairs = [(parent, each.id) for each in arrivals for parent in each.parents]
            gone = (each for diff in self.diffs(pairs, "--diff-filter=D") for each in diff)
            came_from = {dirname(each.path) or each.path for each in gone if each.old in blobs}
            if came_from <= places:
                break
            places = places | came_from
        return {blob: _chain(blob, first, before) for blob in blobs if blob in first}

    @cached_property
    def shallow_edges(self) -> set[str]:
        """Commits whose parents were not fetched: every file looks new in them."""
        with suppress(OSError):
            return set((self.git.repository.common_dir / "shallow").read_text("latin-1").split())
        return set()


def _is_name(name: str) -> bool:
    return not (name.startswith("-") or "\n" in name or "\0" in name)


def _is_inside(path: str) -> bool:
    return _is_name(f"./{path}") and not os.path.isabs(path) and ".." not in path.split("/")


def _chain(blob: str, first: dict[str, Commit], before: dict[str, str]) -> list[Version]:
    found: dict[str, Version] = {}
    while blob in first and blob not in found:
        found[blob], blob = Version(first[blob], blob), before[blob]
    return list(found.values())


# GitPython's `Commit.diff` and `Commit.stats` start a process for each commit, and its commits and
# trees cannot hold a SHA-256 id. So git lists many in one go, and what follows reads those lists.


def _read(output: bytes) -> Log:
    rows = iter(fields(output))
    commit, changes = None, list[Change]()
    for row in rows:
        if (row := row.lstrip("\n")).startswith("\1"):
            if commit:
                yield commit, changes
            author, time, subject, committed, parents = islice(rows, 5)
            about = _legible(author), _seconds(time), _legible(subject), _seconds(committed)
            commit, changes = Commit(row[1:], *about, tuple(parents.split())), []
        elif row:
            changes.append(_change(row, rows))
    if commit:
        yield commit, changes


def _change(row: str, rows: Iterator[str]) -> Change:
    """From `:mode mode id id status`, with a mode and an id for each further parent of a merge."""
    *about, status = row.split()
    sides, path = len(about) // 2, next(rows)
    if status[0] == "R" and sides == 2:
        return Change(next(rows), "R", about[2], about[3], about[1], path)
    return Change(path, status, about[sides], about[-1], about[sides - 1])


def _entries(output: bytes) -> dict[str, Entry]:
    rows = (row.partition("\t") for row in fields(output))
    return {path: Entry(*reversed(about.split())) for about, _, path in rows}


def _legible(text: str) -> str:
    return text if text.isascii() else os.fsencode(text).decode(errors="replace")


def _seconds(text: str) -> int:
    return int(text) if text.isdigit() else 0
