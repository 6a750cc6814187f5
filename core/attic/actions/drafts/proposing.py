"""Turn any write into a draft, by rehearsing it with all its checks and keeping the outcome."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace

from attic.actions.drafts.evidence import evidence_of
from attic.actions.drafts.pending import Draft, as_draft
from attic.errors import InvalidInput, storage_errors
from attic.project import Attic, attic_of
from attic.store import history
from attic.store.fields import check_text
from attic.store.layout import Rehearsal, Store
from attic.text.plain import one_line

MOST_DRAFTS = 1000
REASON_LENGTH = 2000


def propose(
    store: Store, write: Callable[[Attic], object], *, author: str = "", reason: str = ""
) -> Draft:
    """`write` makes one write through the Attic it is given. The live store is not touched."""
    settings = replace(store.settings, author=author or store.settings.author)
    rehearsal = Rehearsal(store.project, settings)
    write(attic_of(rehearsal))
    return keep_draft(rehearsal, reason)


def keep_draft(rehearsal: Rehearsal, reason: str = "") -> Draft:
    """Proposing the same thing twice gives the same draft."""
    if rehearsal.outcome is None:
        raise InvalidInput("That would change nothing, so there is nothing to propose.")
    check_text({"reason": reason}, force=False)
    event = rehearsal.outcome._replace(
        reason=one_line(reason)[:REASON_LENGTH],
        evidence=evidence_of(rehearsal, rehearsal.outcome.steps),
    )
    waiting = [each for _, each in history.events(rehearsal, history.DRAFTS)]
    for each in waiting:
        if (each.steps, each.evidence) == (event.steps, event.evidence):
            return as_draft(each)
    if len(waiting) >= MOST_DRAFTS:
        raise InvalidInput(f"{MOST_DRAFTS:,} drafts are waiting. Apply or reject some first.")
    rehearsal.claim_data_dir()  # a move is on record before the draft is dated
    event = event._replace(id=str(time.time_ns()))
    with storage_errors("keep the draft"):
        history.record(rehearsal, event, history.DRAFTS)
    return as_draft(event)
