"""Every failure the library reports. A message names the cause and the way out."""

from __future__ import annotations

import errno
from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class AtticError(Exception):
    """The base of everything the library raises on purpose."""


class InvalidInput(AtticError):
    """An argument cannot be used as given."""


class NotFound(AtticError):
    """No such folder, store or note. `candidates` holds the slugs that come close."""

    def __init__(self, message: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)


class CredentialRefused(AtticError):
    """The text holds something that looks like a secret. Nothing was written."""


class StaleEdit(AtticError):
    """The note changed after it was read. `kept_at` is the file holding the refused text."""

    def __init__(self, message: str, kept_at: str | None = None) -> None:
        super().__init__(message)
        self.kept_at = kept_at


class EvidenceChanged(AtticError):
    """The cited code is no longer what was shown. Nothing was written."""

    def __init__(self, message: str, slugs: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.slugs = tuple(slugs)


class HeldForUser(AtticError):
    """An agent's write was kept as the draft with that id, and is not applied."""

    def __init__(self, message: str, draft: str, slug: str) -> None:
        super().__init__(message)
        self.draft, self.slug = draft, slug


class StoreBusy(AtticError):
    """Another writer held the lock for too long. Nothing was written."""


class StorageError(AtticError):
    """A file or folder cannot be read or written safely."""


_OF_THE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)
_OPEN_ELSEWHERE = (32, 33)  # ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION of Windows
_WAYS_OUT = {
    errno.EADDRINUSE: "address already in use",
    errno.ENOSPC: "the disk is full. Free some space and try again",
    errno.EDQUOT: "your disk quota is used up. Free some space and try again",
    errno.EROFS: "the file system is read-only. Work in a writable copy",
    errno.EACCES: "permission denied. Check its owner and permissions",
    errno.EPERM: "permission denied. Check its owner and permissions",
    errno.ELOOP: "it is a symbolic link, which Attic never follows. Replace it with a copy",
    errno.ENAMETOOLONG: "the name is too long. Choose a shorter one",
}


def describe_os_error(error: OSError) -> str:
    if getattr(error, "winerror", None) in _OPEN_ELSEWHERE:
        return "another program has it open. Close it there and try again"
    return _WAYS_OUT.get(error.errno or 0) or (error.strerror or str(error)).lower()


@contextmanager
def storage_errors(doing: str) -> Iterator[None]:
    """Report what the operating system refuses as "Cannot <doing>: <cause>"."""
    try:
        yield
    except OSError as error:
        # The file at fault may be one of many, such as a lock that `sudo attic` left.
        is_news = error.errno not in _OF_THE_DISK and str(error.filename or "") not in doing
        place = f"{error.filename}: " if is_news else ""
        raise StorageError(f"Cannot {doing}: {place}{describe_os_error(error)}.") from error
