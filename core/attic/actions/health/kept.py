"""Damage to what is kept for this user outside the store."""

from __future__ import annotations

from collections.abc import Iterator

from attic.actions.health.problem import Problem
from attic.store import history
from attic.store.layout import Store


def kept_problems(store: Store) -> Iterator[Problem]:
    for path, event in history.entries(store, history.DRAFTS):
        if not event:
            message = f"{history.damaged_draft_message(path)} Rejecting it sets that aside."
            yield Problem("warning", "damaged-draft", "", message)
