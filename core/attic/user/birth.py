"""Tells one directory from every other, through renames and though inodes are used again."""

from __future__ import annotations

import os
import sys
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_MOST_SEARCHED = 2000
_DEEPEST = 4


class Birth(NamedTuple):
    """Without the device, whose number can change at each boot."""

    inode: int
    time: int
    """In nanoseconds; 0 where the file system keeps none."""


def inode_of(folder: str | Path) -> int:
    try:
        return os.stat(folder).st_ino
    except (OSError, ValueError):
        return 0


def birth_of(folder: str | Path) -> Birth:
    try:
        status = os.stat(folder)
    except (OSError, ValueError):
        return Birth(0, 0)
    if sys.platform == "linux":
        return Birth(status.st_ino, _statx_birth(folder))
    # Until Python 3.12, Windows gives the time of creation as st_ctime.
    seconds = getattr(status, "st_birthtime", status.st_ctime if os.name == "nt" else 0)
    return Birth(status.st_ino, int(seconds * 1e9))


def find_near(old_path: Path, birth: Birth) -> Path | None:
    """Where that directory is now, if it stayed or did not go far. The trash does not count."""
    if not birth.time:
        return None
    if birth_of(old_path) == birth:
        return old_path
    waiting = deque([(str(next(filter(os.path.isdir, old_path.parents), old_path)), 1)])
    for _ in range(_MOST_SEARCHED):
        if not waiting:
            break
        folder, depth = waiting.popleft()
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    continue
                if entry.inode() == birth.inode and birth_of(entry.path) == birth:
                    return Path(entry.path)
                if depth < _DEEPEST and entry.name[0] != ".":
                    waiting.append((entry.path, depth + 1))
    return None


def _statx_birth(folder: str | Path) -> int:
    """`os.stat` does not give it on Linux. `struct statx` is the same on every architecture."""
    import ctypes
    import struct

    at_cwd, statx_btime, btime_offset = -100, 0x800, 80
    result = ctypes.create_string_buffer(256)
    statx = getattr(ctypes.CDLL(None), "statx", None)
    if not statx or statx(at_cwd, os.fsencode(folder), 0, statx_btime, result):
        return 0
    (filled,) = struct.unpack_from("I", result)
    seconds, nanoseconds = struct.unpack_from("qI", result, btime_offset)
    return int(seconds * 10**9 + nanoseconds) if filled & statx_btime else 0
