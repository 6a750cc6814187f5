"""One user's "not now". It lives in their own data, never in the shared store."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from attic.catalog.snoozes import FILE, FORMAT, holding, running, state_of
from attic.errors import AtticError, InvalidInput, storage_errors
from attic.freshness.verdict import Verdict
from attic.store.layout import Store
from attic.store.locking import os_lock
from attic.store.note import Note
from attic.user.private import make_private_folder
from attic.user.tables import write_table

_DAY = 86400


def snooze(store: Store, items: Iterable[tuple[Note, Verdict]], days: float = 7) -> None:
    """Until the time is up, or the evidence changes again."""
    if not 0 < days <= 3650:
        raise InvalidInput("A snooze lasts from a moment to ten years. Give a time in between.")
    until = time.time() + days * _DAY
    added = {note.key: [until, state_of(verdict)] for note, verdict in items}
    _change(store, lambda entries: entries | added)


def wake(store: Store, notes: Iterable[Note]) -> None:
    keys = {note.key for note in notes}
    _change(store, lambda entries: {k: entry for k, entry in entries.items() if k not in keys})


def carry_over(store: Store, old: str, new: str) -> None:
    """To the key of a renamed note. The old key keeps it too, for an undo and other worktrees."""
    with suppress(AtticError):  # the note is renamed all the same
        if snooze := running(store).get(old):
            _change(store, lambda entries: entries | {new: snooze})


def snoozed(store: Store, items: Iterable[tuple[Note, Verdict]]) -> dict[str, float]:
    """By note key, when each snooze that still holds will end, in seconds since 1970."""
    verdicts = {note.key: verdict for note, verdict in items}
    return holding(store, verdicts.get)


def _change(store: Store, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    with storage_errors(f"write {store.data_dir / FILE}"):
        make_private_folder(store.data_dir)
        with os_lock(store.data_dir / "snoozed.lock", store.settings.lock_timeout):
            write_table(store.data_dir / FILE, FORMAT, change(running(store)))
