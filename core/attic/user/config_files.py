"""The TOML files that hold the user's settings, and that they may edit."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attic.errors import InvalidInput, StorageError, storage_errors
from attic.files import read_text, write_atomic
from attic.user.settings import Settings, config_home


def read_config(path: Path) -> dict[str, Any]:
    """Raises StorageError for broken TOML."""
    try:
        # People keep their settings in a dotfiles repository and link to it.
        return tomllib.loads(read_text(path.resolve()))
    except tomllib.TOMLDecodeError as error:
        raise mistake_in(path, error) from None


def mistake_in(path: Path, error: Exception) -> StorageError:
    cause = str(error).rstrip(".")
    return StorageError(f"Cannot read {path.resolve()}: {cause}. Mend that line, or remove it.")


@contextmanager
def editing_config(settings: Settings, path: Path, version: int = 1) -> Iterator[dict[str, Any]]:
    """Under a lock. What the caller changes is written, and comments and other keys stay.

    `version` is the format that a new file is marked with.
    """
    import tomlkit

    from attic.store.locking import os_lock

    path = path.resolve()
    with storage_errors(f"write {path}"):
        config_home(settings).mkdir(parents=True, exist_ok=True)
        with os_lock(config_home(settings) / "settings.lock", settings.lock_timeout):
            read_config(path)
            document = tomlkit.parse(read_text(path))
            document.setdefault("format", version)
            before = tomlkit.dumps(document)
            yield document
            if (after := tomlkit.dumps(document)) != before:
                write_atomic(path, _encoded(after))


def _encoded(settings: str) -> bytes:
    try:
        return settings.encode()
    except UnicodeEncodeError:
        raise InvalidInput(
            "The settings cannot hold a path whose name is not UTF-8. Rename that folder."
        ) from None
