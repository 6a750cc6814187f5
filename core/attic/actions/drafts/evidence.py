from __future__ import annotations

from collections.abc import Sequence

from attic.files import digest
from attic.freshness.judging.judge import judge
from attic.store.events import Step
from attic.store.layout import ITEMS, Store
from attic.store.reading import parse_note


def evidence_of(store: Store, steps: Sequence[Step]) -> str:
    """Changes when any code does that the notes cite, before the write or after it."""
    versions = (version for step in steps for version in (step.before, step.after) if version)
    notes = [parse_note(*version) for version in versions if version.key.startswith(ITEMS)]
    # One at a time: a batch would be remembered as the store's latest verdicts.
    prints = [judge(store, [note])[0].fingerprint for note in notes if note.files]
    return digest(" ".join(prints).encode())
