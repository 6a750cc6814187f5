"""Reading that never follows a link, and writing that is never seen half done.

Windows refuses to replace a file that any program has open, be it only to index or scan it. So
there our reads leave others free to rename and delete, and our writes wait for the reader.
"""

from __future__ import annotations

import errno
import os
import stat
import sys
import time
from _thread import get_ident
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import TypeVar

from attic.errors import StorageError, describe_os_error
from attic.text.plain import plain_text

MEGABYTE = 1024 * 1024
NOTE_LIMIT = 5 * MEGABYTE
INDEX_LIMIT = 100 * MEGABYTE
TEMPORARY_MARK = ".tmp-"

# O_NONBLOCK keeps a named pipe from hanging us before we can see what it is.
_READ_FLAGS = os.O_RDONLY | sum(
    getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY")
)

OPEN_FILES_BLOCK = sys.platform == "win32"
PATIENCE = 2.0
"""Seconds to wait for another program to close a file."""
_T = TypeVar("_T")


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.argtypes = (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE)
    _create_file.restype = HANDLE
    _GENERIC_READ, _SHARE_EVERYTHING, _OPEN_EXISTING, _FOLDERS_TOO = 0x80000000, 7, 3, 0x02000000

    def _open_shared(path: str | Path, flags: int) -> int:
        """`os.open` cannot ask for FILE_SHARE_DELETE."""
        if "\0" in (name := os.fspath(path)):
            raise ValueError("embedded null character")
        how = (_GENERIC_READ, _SHARE_EVERYTHING, None, _OPEN_EXISTING, _FOLDERS_TOO, None)
        if (handle := _create_file(name, *how)) == HANDLE(-1).value:
            code = ctypes.get_last_error()
            raise OSError(None, ctypes.FormatError(code).rstrip(". "), name, code)
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
else:
    _open_shared = os.open


def patiently(operation: Callable[..., _T], *arguments: object) -> _T:
    """Tries again while Windows may be refusing only because a file is open elsewhere."""
    deadline, pause = time.monotonic() + PATIENCE, 0.001
    while True:
        try:
            return operation(*arguments)
        except PermissionError:
            if not OPEN_FILES_BLOCK or time.monotonic() > deadline:
                raise
        time.sleep(pause)
        pause = min(pause * 1.5, 0.02)


def open_to_read(path: str | Path) -> BufferedReader:
    """While it is open, the file can still be renamed or deleted. Raises OSError."""
    return open(path, "rb", opener=partial(patiently, _open_shared))


def digest(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()[:16]


def read_bytes(path: str | Path, limit: int = NOTE_LIMIT) -> bytes | None:
    """The content of a regular file, or None if nothing is there. Raises StorageError."""
    try:
        if os.name == "nt" and os.path.islink(path):
            raise OSError(errno.ELOOP, "link")
        descriptor = patiently(_open_shared, path, _READ_FLAGS)
        try:
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode) and status.st_size <= limit:
                with open(descriptor, "rb", buffering=0, closefd=False) as file:
                    return file.readall()
        finally:
            os.close(descriptor)
        cause = "it is not a regular file. Move it out of the way"
        if stat.S_ISREG(status.st_mode):
            cause = f"it is over the limit of {limit / MEGABYTE:g} MB. Split or shorten it"
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        cause = describe_os_error(error)
    raise StorageError(f"Cannot read {path}: {cause}.")


@contextmanager
def text_errors(path: str | Path) -> Iterator[None]:
    """Report bytes that cannot be decoded as a fault of that file."""
    try:
        yield
    except ValueError as error:
        raise StorageError(f"Cannot read {path}: {error}. Save it as UTF-8 text.") from None


def read_text(path: str | Path, limit: int = INDEX_LIMIT) -> str:
    """Clean text in any usual encoding; empty if nothing is there. Raises StorageError."""
    with text_errors(path):
        return plain_text(read_bytes(path, limit) or b"")


def write_atomic(
    path: Path,
    data: bytes,
    *,
    durable: bool = True,
    mode: int | None = None,
    before_rename: Callable[[], None] | None = None,
) -> None:
    """Replace `path` in one step, keeping its permissions unless given a `mode`. Raises OSError.

    A cache may pass `durable=False` to skip the waits for the disk. `before_rename` is the last
    chance to back out, after the slow part.
    """
    temporary = path.with_name(f"{path.name[:50]}{TEMPORARY_MARK}{os.getpid()}-{get_ident():x}")

    def put_in_place(how: Callable[[], object]) -> None:
        if before_rename:
            before_rename()
        how()

    try:
        temporary.unlink(missing_ok=True)
        with open(temporary, "xb", opener=partial(os.open, mode=mode or 0o666)) as file:
            with suppress(OSError):
                # The one mode that Windows has, read-only, would keep us from removing it.
                if (
                    mode is None
                    and os.name != "nt"
                    and stat.S_ISREG(present := path.lstat().st_mode)
                ):
                    os.chmod(temporary, stat.S_IMODE(present))
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        try:
            patiently(put_in_place, partial(os.replace, temporary, path))
        except PermissionError:
            if not OPEN_FILES_BLOCK or path.is_symlink() or not path.is_file():
                raise
            put_in_place(partial(_write_over, path, data))
            with suppress(OSError):
                remove(temporary)
    except BaseException:
        with suppress(OSError):
            remove(temporary)
        raise
    if durable:
        sync_folder(path.parent)


def _write_over(path: Path, data: bytes) -> None:
    """As editors on Windows save. A reader that keeps the file open allows nothing else."""
    with open(path, "r+b") as file:
        # A full disk then refuses before any of the old text is gone.
        file.truncate(max(len(data), os.fstat(file.fileno()).st_size))
        file.write(data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def remove(path: str | Path) -> None:
    """The file, if it is there. Raises OSError."""
    with suppress(FileNotFoundError):
        patiently(os.unlink, path)


def remove_folder(folder: Path) -> None:
    """With all that it holds, as far as that can be done."""
    from shutil import rmtree

    def attempt() -> None:
        rmtree(folder, ignore_errors=True)
        if OPEN_FILES_BLOCK and os.path.lexists(folder):
            # Nor does Windows delete a read-only file, such as any object of git's.
            for path in folder.rglob("*"):
                if not os.access(path, os.W_OK) and not path.is_symlink():
                    path.chmod(stat.S_IREAD | stat.S_IWRITE)
            raise PermissionError

    with suppress(OSError):
        patiently(attempt)


def sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows and some network mounts cannot, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
