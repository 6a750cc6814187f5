"""Which snoozes hold. They live in the user's own data, never in the shared store."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from attic.freshness.verdict import Verdict
from attic.store.layout import Store
from attic.user.tables import read_table

FILE = "snoozed.json"
FORMAT = 1


def holding(store: Store, verdict_of: Callable[[str], Verdict | None]) -> dict[str, float]:
    """By note key, when each will end, in seconds since 1970. New evidence ends one early."""
    snoozes = running(store).items()
    return {key: end for key, (end, state) in snoozes if state == state_of(verdict_of(key))}


def state_of(verdict: Verdict | None) -> str | None:
    return f"{verdict.cause} {verdict.seen}" if verdict else None


def running(store: Store) -> dict[str, Any]:
    now, found = time.time(), {}
    for key, entry in read_table(store.data_dir / FILE, FORMAT).items():
        match entry:
            case [float() | int() as until, str()] if until > now:
                found[key] = entry
    return found
