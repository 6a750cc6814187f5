"""The files as they are now. Nothing outside the code root is ever read."""

from __future__ import annotations

import errno
import hashlib
import os
import stat
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from attic.errors import AtticError, describe_os_error
from attic.files import MEGABYTE, open_to_read
from attic.freshness.anchors.mentions import ends_with
from attic.freshness.citation import folders_of
from attic.freshness.code.grounds import Grounds
from attic.freshness.code.source import TEXT_LIMIT, Source
from attic.git.repository import find_repository
from attic.git.runner import PATTERNS, Git, GitFailed, fields
from attic.stamps import Stamp, file_stamp
from attic.store.layout import FOLDER

FILE, DIRECTORY = "file", "folder"
UNTRACKED, SPARSE, SUBMODULE = "?", "S", "/"
"""Marks in a listing. The first two are git's own, and SPARSE is left out of a sparse checkout."""
MOST_FILES = 50_000
"""In a folder that git does not list for us."""
_MOST_SEARCHED = 5000
_UNLISTED = frozenset({".git", FOLDER, "__pycache__", ".DS_Store"})
_GITLINK = "160000"


class CannotRead(AtticError):
    """The message completes "... cannot be judged: "."""


class Recent:
    """The sources used last, up to a total size."""

    def __init__(self, budget: float = 8 * MEGABYTE) -> None:
        self._room = budget
        self._sources: OrderedDict[Hashable, Source] = OrderedDict()

    def get(self, key: Hashable) -> Source | None:
        if source := self._sources.get(key):
            self._sources.move_to_end(key)
        return source

    def add(self, key: Hashable, source: Source) -> Source:
        self._sources[key] = source
        self._room -= len(source.data or b"")
        while self._room < 0 and len(self._sources) > 1:
            self._room += len(self._sources.popitem(last=False)[1].data or b"")
        return source


class Worktree:
    def __init__(self, root: Path, git: Git | None, recent: Recent) -> None:
        self.root = root
        self.grounds = Grounds()
        self.stamps: dict[str, Stamp | None] = {}
        """Of each path that was looked at, from before it was read."""
        self._git = git
        self._recent = recent
        self._found: dict[str, tuple[str, str | None]] = {}
        self._real_folders: dict[str, str] = {}
        self._ignored: dict[str, bool] = {}
        self._compact: dict[str, bytes] = {}
        self._compact_room = 32 * MEGABYTE

    def kind(self, path: str) -> str | None:
        """FILE, DIRECTORY, or None if nothing is there. Raises CannotRead."""
        return self._find(path)[1]

    def resolved(self, path: str) -> str:
        """The path once links are followed, which is where git keeps the content."""
        return self._find(path)[0]

    def _find(self, path: str) -> tuple[str, str | None]:
        if path not in self._found:
            found = self._stat(path)
            for each in {path, found[0]} - self.stamps.keys():
                self.stamps[each] = file_stamp(f"{self.root}/{each}")
            self._found[path] = found
        self.grounds.paths.update((path, self._found[path][0]))
        return self._found[path]

    @contextmanager
    def noting(self, grounds: Grounds) -> Iterator[Grounds]:
        """What is looked at meanwhile is added to these grounds."""
        outer, self.grounds = self.grounds, grounds
        try:
            yield grounds
        finally:
            self.grounds = outer

    def _stat(self, path: str) -> tuple[str, str | None]:
        if os.path.isabs(path) or os.path.splitdrive(path)[0] or ".." in path.split("/"):
            raise CannotRead("it lies outside the project")
        try:
            folder, _, name = path.rpartition("/")
            if folder not in self._real_folders:
                self._real_folders[folder] = os.path.realpath(os.path.join(self.root, folder))
            real = os.path.join(self._real_folders[folder], name)
            may_be_junction = os.name == "nt" and os.path.isdir(real)
            if name == "." or may_be_junction or os.path.islink(real):
                real = os.path.realpath(real)
            inside = self.relative(real)
            if inside is None or ".git" in inside.lower().split("/"):
                raise CannotRead("it leads outside the project's files")
            mode = os.stat(real).st_mode
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return path, None
        except OSError as error:
            if error.errno == errno.EINVAL:  # Windows has no such name as `a?b`
                return path, None
            raise CannotRead(describe_os_error(error)) from None
        if not stat.S_ISREG(mode) and not stat.S_ISDIR(mode):
            raise CannotRead("it is not a regular file")
        if os.path.normcase(inside) == os.path.normcase(path):
            inside = path  # Windows answers in the disk's letter case, which need not be git's
        return inside, DIRECTORY if stat.S_ISDIR(mode) else FILE

    def relative(self, absolute: str) -> str | None:
        root = os.path.join(self.root, "")
        if not os.path.normcase(os.path.join(absolute, "")).startswith(os.path.normcase(root)):
            return None
        return absolute[len(root) :].replace(os.sep, "/") or "."

    def read(self, path: str) -> Source | None:
        """None unless it is a file. Raises CannotRead."""
        if self.kind(path) != FILE:
            return None
        if source := self._recent.get(path):
            return source
        try:
            with open_to_read(os.path.join(self.root, self.resolved(path))) as file:
                if (size := os.fstat(file.fileno()).st_size) <= TEXT_LIMIT:
                    return self._recent.add(path, self.source(path, file.read()))
                digest = hashlib.file_digest(file, lambda: self._hasher(size))
        except OSError as error:
            raise CannotRead(describe_os_error(error)) from None
        return self._recent.add(path, Source(path, None, digest.hexdigest()))

    def peek(self, path: str) -> Source | None:
        """For a search, which passes over what cannot be read."""
        with suppress(CannotRead):
            return self.read(path)
        return None

    def compact(self, path: str) -> bytes:
        """Far smaller than a source, so that many searches need not each read every file."""
        if (compact := self._compact.get(path)) is None:
            with self.noting(Grounds()):
                source = self.peek(path)
            compact = source.compact if source else b""
            self._compact_room -= len(compact)
            if self._compact_room > 0:
                self._compact[path] = compact
        return compact

    def source(self, path: str, data: bytes) -> Source:
        """With the id git gives it, once line ends are as autocrlf would store them."""
        stored = data.replace(b"\r\n", b"\n") if b"\r" in data and b"\0" not in data else data
        hasher = self._hasher(len(stored))
        hasher.update(stored)
        return Source(path, stored, hasher.hexdigest())

    def _hasher(self, size: int) -> hashlib._Hash:
        start = hashlib.sha256 if self._uses_sha256 else hashlib.sha1
        return start(b"blob %d\0" % size, usedforsecurity=False)

    @cached_property
    def _uses_sha256(self) -> bool:
        with suppress(OSError):
            config = (self._git.repository.common_dir / "config").read_bytes() if self._git else b""
            return b"objectformat = sha256" in config.lower()
        return False

    @cached_property
    def listing(self) -> dict[str, str]:
        """Each path that git does not ignore, with its mark. Raises GitFailed or CannotRead."""
        if not self._git:
            return dict.fromkeys(self._walk("."), UNTRACKED)
        marks = {}
        options = ("-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
        for entry in fields(self._git.outside_notes("ls-files", *options)):
            if entry[0] == UNTRACKED:
                marks[entry[2:].rstrip("/")] = SUBMODULE if entry.endswith("/") else UNTRACKED
            else:
                marks[entry.partition("\t")[2]] = SUBMODULE if entry[2:8] == _GITLINK else entry[0]
        return {path: mark for path, mark in marks.items() if FOLDER not in path.split("/")}

    @cached_property
    def paths(self) -> list[str]:
        """The listing, sorted, with the files of submodules in place of the submodules."""
        found = []
        for path, mark in self.listing.items():
            found += self._files_of_submodule(path) if mark == SUBMODULE else [path]
        return sorted(found)

    def _files_of_submodule(self, path: str) -> list[str]:
        repository = find_repository(self.root / path)
        if not repository or repository.top.resolve() != self.root / path:
            return []
        if self._git and repository.common_dir == self._git.repository.common_dir:
            return []  # another worktree of this project, which holds some other version of it
        inner = Worktree(repository.top, Git(repository), Recent())
        return [f"{path}/{each}" for each in inner.paths]

    def paths_ending(self, written: str) -> list[str]:
        return [path for path in self.paths if ends_with(path, written)]

    def lines_holding(self, words: Iterable[str], *, whole_words: bool) -> dict[str, list[bytes]]:
        wanted = [word.encode(errors="replace") for word in dict.fromkeys(words)]
        hits: dict[str, list[bytes]] = {}
        if not wanted:
            return hits
        if not self._git:
            paths = self.paths if len(self.paths) <= _MOST_SEARCHED else []
            for source in filter(None, map(self.peek, paths)):
                if present := [word for word in wanted if word in source.text]:
                    hits[source.path] = [n for n in source.lines if any(w in n for w in present)]
            return hits
        output = self._git.outside_notes(
            *("grep", "-z", "-I", "-F", "--untracked", "--no-textconv", "--no-line-number"),
            *("--no-column", *(["-w"] if whole_words else []), "--no-color", "-f", "-"),
            stdin=b"\n".join(wanted) + b"\n",
        )
        for row in output.split(b"\n"):
            name, _, line = row.partition(b"\0")
            if line and FOLDER not in (path := os.fsdecode(name)).split("/"):
                hits.setdefault(path, []).append(line)
        return hits

    def files_holding(self, words: Iterable[bytes]) -> set[str] | None:
        """In any letter case. None if there is no git to ask. Raises GitFailed."""
        if not self._git:
            return None
        options = ("-z", "-l", "-i", "-I", "-F", "--untracked", "--no-textconv", "--no-color")
        asked = b"".join(word + b"\n" for word in words)
        found = self._git.outside_notes("grep", *options, "-f", "-", stdin=asked) if asked else b""
        return set(fields(found))

    def files_in(self, folder: str) -> list[str]:
        """Sorted. Of a folder that git ignores altogether, all that it holds."""
        return self.listed_in(folder) or sorted(self._walk(self.resolved(folder)))

    def listed_in(self, folder: str) -> list[str]:
        folder, paths = self.resolved(folder), self.paths if self._git else []
        if folder == ".":
            return paths
        return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]

    @cached_property
    def submodules(self) -> list[str]:
        return [path for path, mark in self.listing.items() if mark == SUBMODULE]

    def _walk(self, folder: str) -> list[str]:
        found: list[str] = []
        for place, folders, files in os.walk(os.path.normpath(self.root / folder)):
            folders[:] = [name for name in folders if name not in _UNLISTED]
            prefix = f"{self.relative(place)}/".removeprefix("./")
            found += [prefix + name for name in files if name not in _UNLISTED]
            if len(found) > MOST_FILES:
                raise CannotRead(f"it holds over {MOST_FILES:,} files")
        return found

    def is_ignored(self, path: str) -> bool:
        """Whether git would leave it out, be it there or not. Raises GitFailed."""
        if not self._git:
            return False
        if (path := self.resolved(path)) not in self._ignored:
            top = find_repository((self.root / path).parent)
            if top and top.top != self.root and (inner := self.relative(str(top.top))):
                return Worktree(top.top, Git(top), Recent()).is_ignored(path[len(inner) + 1 :])
            # A pattern such as `build/` matches what is gone only if we ask about a file in it.
            # With a bare slash instead, a blank line that ends in CR would match everything.
            spellings = [f"./{path}", *([] if self.kind(path) else [f"./{path}/0"])]
            self._ignored[path] = bool(
                self._git.run(
                    *("check-ignore", "-z", "--stdin"),
                    stdin=os.fsencode("\0".join(spellings) + "\0"),
                    accept=(0, 1),
                    env=PATTERNS,
                )
            )
        return self._ignored[path]

    def is_there(self, path: str) -> bool:
        """For a path of the listing, which git keeps until its removal is staged."""
        return self.listing.get(path) == SPARSE or os.path.lexists(f"{self.root}/{path}")

    def is_left_out(self, path: str) -> bool:
        """Whether it is absent only because this checkout is sparse or lacks a submodule."""
        if not self._git:
            return False
        try:
            listing = self.listing
        except GitFailed:
            return False
        for owner in (*folders_of(path), path):
            if listing.get(owner) == SUBMODULE:
                return not os.path.lexists(self.root / owner / ".git")
        return path in self._sparse

    @cached_property
    def _sparse(self) -> set[str]:
        absent = [path for path, mark in self.listing.items() if mark == SPARSE]
        return {each for path in absent for each in (*folders_of(path), path)}
