"""Tells whether a file has changed, without opening it. Light enough for a hook to import."""

import os
import time

Stamp = tuple[int, int, int, int]
"""A file's size, modification time, change time (both in nanoseconds) and inode."""

# The coarsest clock a file system keeps (FAT).
_CLOCK_TICK_NS = 2_000_000_000


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def file_stamp(path: str | os.PathLike[str]) -> Stamp | None:
    try:
        return stamp_of(os.lstat(path))
    except (OSError, ValueError):
        return None


def is_settled(stamp: Stamp, read_at_ns: int | None = None) -> bool:
    """Whether an equal stamp proves that the file is as it was when read at that time.

    A file read within a tick of its last write can be written again and keep its stamp.
    """
    return stamp[2] + _CLOCK_TICK_NS < (read_at_ns or time.time_ns())
