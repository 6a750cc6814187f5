"""The text of a capture that was put aside, kept in user data so that it outlives the program."""

from __future__ import annotations

from pathlib import Path

from attic.errors import StorageError, storage_errors
from attic.files import read_text, write_atomic
from attic.store import credentials
from attic.user.settings import Settings, data_home


def keep_text(settings: Settings, text: str) -> None:
    """A credential in it never reaches the disk."""
    path = _path(settings)
    with storage_errors("keep the text of the capture"):
        if not text.strip():
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        safe = credentials.redact(text.replace("\0", "\ufffd"))
        write_atomic(path, safe.encode(errors="replace"))


def kept_text(settings: Settings) -> str:
    try:
        return read_text(_path(settings))
    except StorageError:
        return ""


def _path(settings: Settings) -> Path:
    return data_home(settings) / "capture.txt"
