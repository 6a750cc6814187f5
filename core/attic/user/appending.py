"""Adds to a log that other processes add to at the same time. Light enough for a hook to import."""

import os
import sys
import time
from contextlib import suppress
from io import FileIO

_LOCKED_BYTE = 2**30
"""Far past the end of any log, since Windows keeps readers from a locked byte."""
_ATTEMPTS = 500


def append(path: str, data: bytes) -> int:
    """Returns the size of the file with it. Raises OSError."""
    with FileIO(path, "a") as file:
        # Windows seeks to the end and then writes, so two writers can choose the same place.
        is_locked = sys.platform == "win32" and _lock(file)
        try:
            file.write(data)
            return file.tell()
        finally:
            if is_locked:
                _set_lock(file, held=False)


def _lock(file: FileIO) -> bool:
    for _ in range(_ATTEMPTS):
        with suppress(OSError):
            _set_lock(file, held=True)
            return True
        time.sleep(0.001)
    return False


def _set_lock(file: FileIO, *, held: bool) -> None:
    if sys.platform == "win32":
        import msvcrt

        os.lseek(file.fileno(), _LOCKED_BYTE, os.SEEK_SET)
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)
