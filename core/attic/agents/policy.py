"""Applies an agent's write, or keeps it as a draft, as the user has chosen.

A write is rehearsed and judged by what it would do, not by what it is called. So whatever would
quieten an alarm (dropping one, archiving) counts as verifying.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from attic.actions.drafts import Draft, keep_draft
from attic.agents.choices import APPEND, ARCHIVE, EDIT, NEW, OPERATIONS, VERIFY, load_choices
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.judge import judge_in
from attic.freshness.verdict import URGENCY, Verdict
from attic.store.layout import DryRunStore, Store
from attic.store.note import Note
from attic.store.transaction import Change

_ALARM = "it would clear or lower the note's alarm, and only the user verifies"


@dataclass(frozen=True, slots=True)
class AgentWrite:
    change: Change
    """What was done or, with a draft, what would be."""
    draft: Draft | None = None
    held_because: str = ""


def write_as_agent(store: Store, write: Callable[[Store], Change], reason: str = "") -> AgentWrite:
    """`write` makes one write to the store that it is given, and may be called twice."""
    at_once = load_choices(store.settings).at_once
    rehearsal = DryRunStore(store.project, store.settings)
    change = write(rehearsal)
    if rehearsal.outcome is None:
        return AgentWrite(change)
    if waiting := [each for each in _operations(change) if each not in at_once]:
        held = f"{OPERATIONS[waiting[0]].lower()} wait for the user"
    elif (
        VERIFY not in at_once and change.previous and quietens(store, change.previous, change.note)
    ):
        held = _ALARM
    else:
        return AgentWrite(write(store))
    return AgentWrite(change, keep_draft(rehearsal, reason), held)


def _operations(change: Change) -> list[str]:
    old, new = change.previous, change.note
    if not old:
        return [NEW]
    appends = change.action == "stash"
    found = {
        APPEND: appends,
        VERIFY: change.action in ("verify", "flag"),
        ARCHIVE: old.archived != new.archived,
    }
    # An append can also replace the kind, and the words that the index shows.
    reworded = old.kind != new.kind or (old.hook != new.hook and not old.archived)
    found[EDIT] = reworded if appends else not any(found.values())
    return [operation for operation, applies in found.items() if applies]


def quietens(store: Store, before: Note, after: Note) -> bool:
    """Whether an alarm on the note, or a doubt about any one citation, would be lower after."""
    with Workspace(store, frozen=True) as workspace:
        old, new = judge_in(workspace, [before, after], archived_too=True)
    if old.needs_attention and new.urgency > old.urgency:
        return True
    if before.type == "workaround" != after.type:
        return True
    left = _worst_states(new)
    return any(
        citation not in left or left[citation] > urgency
        for citation, urgency in _worst_states(old).items()
    )


def _worst_states(verdict: Verdict) -> dict[str, int]:
    doubted = sorted(verdict.evidence, key=lambda each: -URGENCY[each.state])
    return {str(each.citation): URGENCY[each.state] for each in doubted if not each.intact}
