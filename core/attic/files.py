"""Reading that never follows a link, and writing that is never seen half done.

Windows refuses to replace a file that any program has open, be it only to index or scan it. So
there our reads leave others free to rename and delete, and our writes wait for the reader. If it
keeps the file open, we write in place, with copies to fall back on.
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


def refuse_link(path: Path) -> None:
    if os.path.islink(path):
        raise StorageError(
            f"{path} is a symbolic link, which Attic never follows. Replace it with the real thing."
        )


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
    before_rename: Callable[[], None] = lambda: None,
) -> None:
    """Replace `path` in one step, keeping its permissions unless given a `mode`. Raises OSError.

    A cache may pass `durable=False` to skip the waits for the disk. `before_rename` is the last
    chance to back out, after the slow part.
    """
    temporary = path.with_name(f"{path.name[:50]}{TEMPORARY_MARK}{os.getpid()}-{get_ident():x}")

    def replace() -> None:
        before_rename()
        os.replace(temporary, path)

    try:
        temporary.unlink(missing_ok=True)
        _create(temporary, data, like=path, mode=mode, durable=durable)
        try:
            patiently(replace)
        except PermissionError:
            if not OPEN_FILES_BLOCK or path.is_symlink() or not path.is_file():
                raise
            _write_in_place(path, data, mode, before_rename)
            _discard(temporary)
    except BaseException:
        _discard(temporary)
        raise
    if durable:
        sync_folder(path.parent)


def _create(path: Path, data: bytes, *, like: Path, mode: int | None, durable: bool = True) -> None:
    """A new file with that `mode`, or else with the permissions of the file `like`."""
    with open(path, "xb", opener=partial(os.open, mode=mode or 0o666)) as file:
        # The one mode that Windows has, read-only, would keep us from removing it.
        if mode is None and os.name != "nt":
            with suppress(OSError):
                if stat.S_ISREG(present := like.lstat().st_mode):
                    os.chmod(path, stat.S_IMODE(present))
        file.write(data)
        file.flush()
        if durable:
            os.fsync(file.fileno())


def _write_in_place(path: Path, data: bytes, mode: int | None, check: Callable[[], None]) -> None:
    """As editors on Windows save. A reader that keeps the file open allows nothing else.

    Until the file is whole again, its old and new text lie beside it. After a crash they stay,
    under names that no later write or repair removes.
    """
    with open_to_read(path) as file:
        old = file.read()
    name = f"{path.name[:50]}.{time.time_ns()}-{os.getpid()}"
    copies = {path.with_name(f"{name}.old.bak"): old, path.with_name(f"{name}.new.bak"): data}
    try:
        for copy, content in copies.items():
            _create(copy, content, like=path, mode=mode)
        check()
    except BaseException:
        _discard(*copies)
        raise
    try:
        _fill(path, data)
    except BaseException as error:
        if not _put_back(path, old):
            cause = "it was left half written, with its old and new text beside it in .bak files"
            raise OSError(errno.EIO, cause, str(path)) from error
        _discard(*copies)
        raise
    _discard(*copies)


def _fill(path: Path, data: bytes) -> None:
    with open(path, "r+b") as file:
        # A full disk then refuses before any of the old text is gone.
        file.truncate(max(len(data), os.fstat(file.fileno()).st_size))
        file.write(data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def _put_back(path: Path, old: bytes) -> bool:
    """Whether the file now has its old content."""
    with suppress(OSError):
        with open_to_read(path) as file:
            is_untouched = file.read() == old
        if not is_untouched:
            _fill(path, old)
        return True
    return False


def _discard(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):
            remove(path)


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
