"""Keeps writers apart: our own lock around a whole write, and Attic 1.6's around its two files."""

from __future__ import annotations

import errno
import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from attic.errors import StoreBusy
from attic.files import patiently, write_atomic
from attic.store.layout import LOCAL, Store
from attic.user.private import make_private_folder

LEGACY_LOCK_SECONDS = 10


if sys.platform == "win32":
    import msvcrt

    def _lock_now(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _unlock(descriptor: int) -> None:
        """Windows may take its time over a lock whose file was only closed."""
        os.lseek(descriptor, 0, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
else:
    import fcntl

    def _lock_now(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _unlock(descriptor: int) -> None:
        """Closing the file does that."""


def wait_for(attempt: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not attempt():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.002)
    return True


@contextmanager
def os_lock(path: Path, seconds: float) -> Iterator[int]:
    """An exclusive lock that dies with its process, as the descriptor of the locked file.

    Raises StoreBusy after `seconds`, and OSError if the file cannot be made.
    """
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)

    def attempt() -> bool:
        try:
            _lock_now(descriptor)
        except OSError as error:
            if error.errno in (errno.EAGAIN, errno.EACCES, errno.EDEADLK):
                return False
            raise
        return True

    try:
        if not wait_for(attempt, seconds):
            raise _busy(path, seconds, "Try again once it has finished")
        yield descriptor
    finally:
        with suppress(OSError):
            _unlock(descriptor)
        os.close(descriptor)


def local_folder(store: Store) -> Path:
    """`.attic/.local`, made on first use, which tells git to ignore it."""
    local = store.root / LOCAL
    local.mkdir(exist_ok=True)
    if not os.path.lexists(local / ".gitignore"):
        write_atomic(local / ".gitignore", b"*\n", durable=False)
    return local


class StoreLock:
    """Our lock, held. Only its holder may take 1.6's lock directories."""

    def __init__(self, store: Store, descriptor: int) -> None:
        self._store = store
        self._descriptor = descriptor

    @contextmanager
    def legacy(self, name: str) -> Iterator[None]:
        """Hold `<name>.lock`, the directory with which 1.6 guards a rewrite of that file."""
        folder = self._store.root / f"{name}.lock"
        seconds = self._store.settings.lock_timeout
        if not wait_for(lambda: self._claim(folder), seconds):
            raise _busy(folder, seconds, "If no Attic 1.6 is running, remove it")
        try:
            yield
        finally:
            with suppress(OSError):
                patiently(folder.rmdir)

    def _claim(self, folder: Path) -> bool:
        try:
            patiently(folder.mkdir)  # Windows refuses while the last one is still being deleted
        except FileExistsError:
            with suppress(OSError):
                status = folder.lstat()
                abandoned = abs(time.time() - status.st_mtime) > LEGACY_LOCK_SECONDS
                # We hold our lock, so a directory that it names was left by a writer that died.
                if abandoned or self._rewound().read(64) == _identity(status):
                    folder.rmdir()
            return False
        with suppress(OSError):
            self._rewound().write(_identity(folder.lstat()))
        return True

    def _rewound(self) -> io.FileIO:
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        return io.FileIO(self._descriptor, "r+", closefd=False)


@contextmanager
def store_lock(store: Store) -> Iterator[StoreLock]:
    if store.holds_documents and not store.exists():
        make_private_folder(folder := store.data_dir)
    else:
        folder = local_folder(store)
    with os_lock(folder / "lock", store.settings.lock_timeout) as descriptor:
        yield StoreLock(store, descriptor)


def _identity(status: os.stat_result) -> bytes:
    return f"{status.st_ino} {status.st_mtime_ns}".ljust(64).encode()


def _busy(lock: Path, seconds: float, way_out: str) -> StoreBusy:
    return StoreBusy(
        f"Another writer has held the lock {lock} for {seconds:g} s, so nothing was written. "
        f"{way_out}."
    )
