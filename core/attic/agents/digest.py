"""All that hooks say about a store, worked out ahead, and the checks that it is still true.

A `thorough` check, once a prompt, stamps every note. The hook after each tool has no time for
that, nor for a new digest after each write. It stamps the notes that it names, and the folder,
which Attic, git and most editors change when they write; and it takes a new digest only if a note
written since may be about the file in hand.

A `hurried` hook does not wait for the digest of a large store: it leaves that to a process of its
own, and makes do until then.
"""

from __future__ import annotations

import marshal
import os
import re
import time
import zlib
from contextlib import suppress

from attic.agents import scratch
from attic.stamps import file_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from attic.agents.site import Site

FILE = "hooks.digest"
LOCK = "hooks.lock"
BUCKETS = 256
LARGE = 2000
"""Notes. With fewer, the exact answer is worth the wait."""
_NEWER = "hooks.newer"
_MOST_CHECKED = 50
_HEAD_BYTES = 64 * 1024


class Citer:
    """One note, as it cites one file or folder."""

    def __init__(self, path: str, fields: tuple[Any, ...]) -> None:
        self.path = path
        self.rank: int = fields[0]
        self.key: str = fields[1]
        self.stamp: tuple[int, ...] = fields[2]
        self.slug: str = fields[3]
        self.line: str = fields[4]
        self.anchors: tuple[str, ...] = fields[5]
        """Of its spans and symbols there. Empty if it cites the whole."""


class Digest:
    def __init__(self, site: Site, *, thorough: bool = False, hurried: bool = False) -> None:
        self._site = site
        self._stored = scratch.load(os.path.join(site.cache_dir, FILE))
        self._newer: list[str] = []
        """Notes written since the digest was made."""
        self._root = os.path.join(site.project, ".attic")
        self._items = os.path.join(self._root, "items")
        self._behind = False
        if not self._is_current(thorough):
            self._behind = hurried and (thorough or not self._stored) and self._renew_detached()
            if not self._behind:
                self._rebuild()

    def briefing(self, level: str) -> str:
        if not self._behind:
            return str(self._stored["briefings"][level])
        from attic.agents import stopgap

        if not self._stored:
            names = os.listdir(self._items)
            return stopgap.briefing(level, self._root, names, set(names), {})
        times = {name: status.st_ctime_ns for name, status in _statuses(self._items)}
        newest = self._stored["newest"]
        written = {name for name, changed in times.items() if changed > newest}
        return stopgap.briefing(level, self._root, times, written, self._stored["outline"])

    def citers(self, path: str) -> list[Citer]:
        """Of the file and of the folders above it, in the order in which to name them."""
        if not self._stored:
            return []
        found = self._citers(path)
        root = self._stored["root"]
        changed = (file_stamp(f"{root}/{c.key}") != c.stamp for c in found[:_MOST_CHECKED])
        if any(changed) or any(_may_cite(file, path) for file in self._newer):
            self._rebuild()
            return self._citers(path)
        return found

    def _citers(self, path: str) -> list[Citer]:
        parts = path.split("/")
        found: dict[str, Citer] = {}
        for cited in (".", *("/".join(parts[:end]) for end in range(1, len(parts) + 1))):
            bucket = marshal.loads(self._stored["buckets"][bucket_of(cited)])
            found |= {fields[1]: Citer(cited, fields) for fields in bucket.get(cited, ())}
        return sorted(
            found.values(), key=lambda each: (each.rank >= 0, each.path != path, each.rank)
        )

    def _is_current(self, thorough: bool) -> bool:
        stored = self._stored
        if not stored or 0 < stored["expires"] < time.time_ns():
            return False
        if thorough:
            same = all(file_stamp(path) == stamp for path, stamp in stored["watched"])
            statuses = (status for _, status in _statuses(stored["items"]))
            sizes = (each.st_size + each.st_mtime_ns + each.st_ctime_ns for each in statuses)
            return same and sum(sizes) == stored["sum"]
        now = file_stamp(stored["items"])
        if (stored["items"], now) in stored["watched"]:
            return True
        if not now or os.path.islink(stored["items"]):
            return False
        self._newer = self._written_since(stored["newest"], now)
        return len(self._newer) <= _MOST_CHECKED

    def _written_since(self, newest: int, folder_stamp: object) -> list[str]:
        memory, items = os.path.join(self._site.cache_dir, _NEWER), self._stored["items"]
        asked, names = scratch.load(memory) or (None, [])
        if asked != (newest, folder_stamp):
            clock = "st_mtime_ns" if os.name == "nt" else "st_ctime_ns"
            names = [name for name, status in _statuses(items) if getattr(status, clock) > newest]
            scratch.save(memory, ((newest, folder_stamp), names))
        return [os.path.join(items, name) for name in names]

    def _renew_detached(self) -> bool:
        from attic.agents import detached

        if any(map(os.path.islink, (self._root, self._items))) or not os.path.isdir(self._items):
            return False
        count = self._stored["count"] if self._stored else len(os.listdir(self._items))
        lock = os.path.join(self._site.cache_dir, LOCK)
        return count >= LARGE and detached.start(self._rebuild, lock)

    def _rebuild(self) -> None:
        from attic.agents.digesting import build_digest

        self._stored, self._newer = build_digest(self._site.project), []


def bucket_of(path: str) -> int:
    """A hook unpacks only the buckets of the paths it asks about."""
    return zlib.crc32(path.encode(errors="replace")) % BUCKETS


def _statuses(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    with suppress(OSError):
        # By descriptor, the system does not walk the whole path again for each file.
        opened = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
        try:
            with os.scandir(folder if opened is None else opened) as entries:
                for entry in entries:
                    try:
                        yield entry.name, entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
        finally:
            if opened is not None:
                os.close(opened)


def _may_cite(note: str, path: str) -> bool:
    """A sieve, not a reader: whether the name of the file, or of a folder above it, ends a word."""
    if os.path.islink(note) or not os.path.isfile(note):
        return False
    with suppress(OSError), open(note, "rb") as file:
        head = file.read(_HEAD_BYTES).partition(b"\n---")[0].decode("latin-1")
        if not re.fullmatch(r"[\w./-]+", path, re.ASCII) or "\0" in head:
            return True  # it may be quoted, escaped or in another encoding
        words = {word.rstrip("/\\") for word in re.split(r"""[\s\[\],"']+""", head)}
        ends = {word.replace("\\", "/").rpartition("/")[2] for word in words}
        return not ends.isdisjoint((".", *path.split("/")))
    return False
