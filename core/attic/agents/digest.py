"""All that hooks say about a store, worked out ahead, and the checks that it is still true.

Writes by Attic, git and most editors replace a file, which shows in its folder's stamp. A note
saved in place shows only in its own: a `thorough` look, once a prompt, finds those.
"""

from __future__ import annotations

import marshal
import os
import time
import zlib
from contextlib import suppress

from attic.agents import scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from attic.agents.site import Site

FILE = "hooks.digest"
BUCKETS = 256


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
    def __init__(self, site: Site, *, thorough: bool = False) -> None:
        self._site = site
        self._stored = scratch.load(os.path.join(site.cache_dir, FILE))
        if not self._is_current(thorough):
            self._rebuild()

    def briefing(self, level: str) -> str:
        return str(self._stored["briefings"][level])

    def citers(self, path: str) -> list[Citer]:
        """Of the file and of the folders above it, in the order in which to name them."""
        found = self._citers(path)
        root = self._stored["root"]
        if any(scratch.stamp(f"{root}/{each.key}") != each.stamp for each in found[:50]):
            self._rebuild()
            return self._citers(path)
        return found

    def _citers(self, path: str) -> list[Citer]:
        parts, found = path.split("/"), {}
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
        if any(scratch.stamp(path) != stamp for path, stamp in stored["watched"]):
            return False
        return not thorough or sum_of_stamps(stored["items"]) == stored["sum"]

    def _rebuild(self) -> None:
        from attic.agents.digesting import build_digest

        self._stored = build_digest(self._site.project)


def bucket_of(path: str) -> int:
    """A hook unpacks only the buckets of the paths it asks about."""
    return zlib.crc32(path.encode(errors="replace")) % BUCKETS


def sum_of_stamps(folder: str) -> int:
    """Changes when any file in the folder is written."""
    total = 0
    with suppress(OSError):
        # By descriptor, the system does not walk the whole path again for each file.
        opened = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
        try:
            with os.scandir(folder if opened is None else opened) as entries:
                for entry in entries:
                    status = entry.stat(follow_symlinks=False)
                    total += status.st_mtime_ns + status.st_ctime_ns + status.st_size
        finally:
            if opened is not None:
                os.close(opened)
    return total
