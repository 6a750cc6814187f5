"""Reading that never follows a link, and writing that is never seen half done."""

from __future__ import annotations

import errno
import os
import stat
from _thread import get_ident
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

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


def digest(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()[:16]


def read_bytes(path: str | Path, limit: int = NOTE_LIMIT) -> bytes | None:
    """The content of a regular file, or None if nothing is there. Raises StorageError."""
    try:
        if os.name == "nt" and os.path.islink(path):
            raise OSError(errno.ELOOP, "link")
        descriptor = os.open(path, _READ_FLAGS)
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
    try:
        temporary.unlink(missing_ok=True)
        with open(temporary, "xb", opener=partial(os.open, mode=mode or 0o666)) as file:
            with suppress(OSError):
                if mode is None and stat.S_ISREG(present := path.lstat().st_mode):
                    os.chmod(temporary, stat.S_IMODE(present))
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if before_rename:
            before_rename()
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    if durable:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows and some network mounts cannot, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
