"""How often, and how lately, each note was put to use. Kept for this user, never in the store.

Recording is one append to `usage.log`, which is folded into `usage.totals` when it grows. A line
of either is `1 TIME HOW COUNT SLUG`, where 1 is the format. Hooks call this on every file an
agent reads, so it imports nothing that Python has not loaded already.
"""

from __future__ import annotations

import os
import time
from collections import namedtuple
from contextlib import suppress

from attic.user.appending import append
from attic.user.private import make_private_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Protocol

    class HasDataDir(Protocol):
        @property
        def data_dir(self) -> str | os.PathLike[str]: ...


RECALLED = "recalled"
"""Its text was asked for."""
CITED = "cited"
"""An agent was told that it cites a file in hand."""

_FORMAT = "1"
_LOG, _FOLDING, _TOTALS = "usage.log", "usage.folding", "usage.totals"
_FOLD_AT_BYTES = 256 * 1024


class Usage(namedtuple("Usage", "recalled cited last")):
    """`last` is the time of the latest use of either kind, in seconds since the epoch."""

    __slots__ = ()

    @property
    def total(self) -> int:
        return int(self.recalled + self.cited)


def record(store: HasDataDir, slugs: Iterable[str], how: str) -> None:
    """Never fails and never waits: a count is not worth either."""
    now = int(time.time())
    lines = b"".join(_line(now, how, 1, slug) for slug in slugs if slug.isprintable())
    if not lines:
        return
    with suppress(OSError):
        make_private_folder(store.data_dir)
        if append(os.path.join(store.data_dir, _LOG), lines) > _FOLD_AT_BYTES:
            _fold(store.data_dir)


def counts(store: HasDataDir, heirs: dict[str, str] | None = None) -> dict[str, Usage]:
    """By slug, over every worktree. A note that was never used is absent.

    `heirs` gives, for the slug of a note that was renamed or merged, the one that it counts for.
    """
    found: dict[str, Usage] = {}
    for (slug, how), (count, last) in _summed(store.data_dir, _TOTALS, _FOLDING, _LOG).items():
        if how in (RECALLED, CITED):
            old = found.get(heir := (heirs or {}).get(slug, slug), Usage(0, 0, 0))
            found[heir] = old._replace(**{how: getattr(old, how) + count}, last=max(last, old.last))
    return found


def _line(last: int, how: str, count: int, slug: str) -> bytes:
    return f"{_FORMAT} {last} {how} {count} {slug}\n".encode()


def _summed(folder: str | os.PathLike[str], *names: str) -> dict[tuple[str, str], tuple[int, int]]:
    sums: dict[tuple[str, str], tuple[int, int]] = {}
    for name in names:
        with suppress(OSError), open(os.path.join(folder, name), "rb") as file:
            for line in file:
                with suppress(ValueError):  # cut short by a full disk, say
                    version, last, how, count, slug = line.decode().split(" ", 4)
                    if version == _FORMAT and slug.endswith("\n"):
                        key = slug.rstrip("\r\n"), how
                        old = sums.get(key, (0, 0))
                        sums[key] = old[0] + int(count), max(old[1], int(last))
    return sums


def _fold(data_dir: str | os.PathLike[str]) -> None:
    from pathlib import Path

    from attic.errors import StoreBusy
    from attic.files import write_atomic
    from attic.store.locking import os_lock

    folder = Path(data_dir)
    with suppress(StoreBusy), os_lock(folder / "usage.lock", 0):
        if not (folder / _FOLDING).exists():  # else a crash left it, and it goes first
            os.replace(folder / _LOG, folder / _FOLDING)
        sums = _summed(folder, _TOTALS, _FOLDING).items()
        lines = (_line(last, how, count, slug) for (slug, how), (count, last) in sums)
        write_atomic(folder / _TOTALS, b"".join(lines), durable=False)
        (folder / _FOLDING).unlink()
