"""Tells whether a file has changed, without opening it. Light enough for a hook to import."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress

Stamp = tuple[int, int, int, int]
"""A file's size, modification time, change time (both in nanoseconds) and inode."""

# The coarsest clock a file system keeps (FAT).
COARSEST_TICK_NS = 2_000_000_000
_FINE_TICK_NS = 20_000_000
UNSETTLED, _ABSENT = 0, 1


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def file_stamp(path: str | os.PathLike[str]) -> Stamp | None:
    try:
        return stamp_of(os.lstat(path))
    except (OSError, ValueError):
        return None


def times_in(folder: str) -> Iterator[tuple[str, int, int]]:
    """The name, modification time and change time of each entry; none if it cannot be listed.

    Not stamps: on Windows a listing has no inodes, so they would never equal a `file_stamp`.
    """
    with suppress(OSError), ExitStack() as stack:
        where: str | int = folder
        if os.scandir in os.supports_fd:  # then the system does not walk the path for each file
            where = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, where)
        for entry in stack.enter_context(os.scandir(where)):
            try:
                status = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            yield entry.name, status.st_mtime_ns, status.st_ctime_ns


def changed_at(stamp: Stamp) -> int:
    """In place of the change time, Windows gives the time at which the file was made."""
    return max(stamp[1:3]) if os.name == "nt" else stamp[2]


def is_settled(stamp: Stamp, read_at_ns: int | None = None) -> bool:
    """Whether an equal stamp proves that the file is as it was when read at that time.

    A file read within a tick of its last write can be written again and keep its stamp.
    """
    tick = _FINE_TICK_NS if stamp[2] % _FINE_TICK_NS else COARSEST_TICK_NS
    return changed_at(stamp) + tick < (read_at_ns or time.time_ns())


def proof_of(stamp: Stamp | None, read_at_ns: int = 0) -> int:
    """A stamp as one number. With the time of reading, UNSETTLED unless it can be trusted."""
    if not stamp:
        return _ABSENT
    return hash(stamp) if not read_at_ns or is_settled(stamp, read_at_ns) else UNSETTLED
