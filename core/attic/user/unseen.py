"""Failures that happened with no window to show them, kept until one has."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from attic.user.settings import Settings, data_home
from attic.user.tables import read_table, write_table

FORMAT = 1
MOST_KEPT = 20


def unseen_failures(settings: Settings) -> list[str]:
    return list(read_table(_path(settings), FORMAT))


def keep_failures(settings: Settings, messages: list[str]) -> None:
    """In place of those kept before. Best effort, since a full disk may be the failure."""
    with suppress(OSError):
        if messages:
            write_table(_path(settings), FORMAT, dict.fromkeys(messages[-MOST_KEPT:]), durable=True)
        else:
            _path(settings).unlink(missing_ok=True)


def _path(settings: Settings) -> Path:
    return data_home(settings) / "unseen-failures.json"
