"""Applies an agent's write, or keeps it as a draft, as the user has chosen.

A write is rehearsed and judged by what it would do, not by what it is called. So whatever would
quieten an alarm (dropping one, archiving) counts as verifying.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from attic.actions.drafts import Draft, keep_draft
from attic.agents.choices import APPEND, ARCHIVE, EDIT, NEW, OPERATIONS, VERIFY, load_choices
from attic.errors import HeldForUser, InvalidInput
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.judge import judge_in
from attic.freshness.verdict import URGENCY, Verdict
from attic.store.events import Event
from attic.store.layout import DryRunStore, Store
from attic.store.note import Note
from attic.store.transaction import Change
from attic.text.plain import counted

_UPKEEP = ("rebuild", "repair", "derive")
"""These only bring a note's line in the index in step with it."""
_ALARM = "it would clear or lower the note's alarm, and only the user verifies"


@dataclass(frozen=True, slots=True)
class AgentWrite:
    change: Change
    """What was done or, with a draft, what would be."""
    draft: Draft | None = None
    held_because: str = ""

    @property
    def held_message(self) -> str:
        return _held_message(self.draft, self.held_because) if self.draft else ""


def write_as_agent(store: Store, write: Callable[[Store], Change], reason: str = "") -> AgentWrite:
    """`write` makes one write to the store that it is given, and may be called twice."""
    at_once = load_choices(store.settings).at_once
    rehearsal = DryRunStore(store.project, store.settings)
    change = write(rehearsal)
    if rehearsal.outcome is None:
        return AgentWrite(change)
    if held := _why_held(store, at_once, [change]):
        return AgentWrite(change, keep_draft(rehearsal, reason), held)
    return AgentWrite(write(store))


def approve(store: Store, event: Event, changes: list[Change]) -> None:
    """For `Settings.approve`, which binds every command. Raises unless the write may be made."""
    if event.action in _UPKEEP:
        return
    at_once = load_choices(store.settings).at_once
    written = {step.after.key for step in event.steps}
    changes = [each for each in changes if each.note.key in written]
    # Half of a move must not be made if the other half has to wait.
    is_half = event.pair and at_once != OPERATIONS.keys()
    held = "a move waits for the user" if is_half else _why_held(store, at_once, changes)
    if not held:
        return
    is_plain = not (event.draft or event.undoes or event.pair or event.removed)
    if not is_plain or store.holds_documents or event.action in ("redact", "attach"):
        raise InvalidInput(
            f"Nothing was changed: this is an agent's shell, where {held}. "
            "The user can run the same command in a terminal of their own."
        )
    rehearsal = DryRunStore(store.project, store.settings)
    rehearsal.outcome = event
    draft = keep_draft(rehearsal)
    raise HeldForUser(_held_message(draft, held), draft.id, changes[0].note.slug)


def _held_message(draft: Draft, held_because: str) -> str:
    others = len(draft.changes) - 1
    about = f"attic:{draft.changes[0].slug}" + f" and {counted(others, 'other')}" * bool(others)
    return (
        f"Draft {draft.id} for {about} is saved and not yet applied: {held_because}. "
        "The user finds it in the Inbox, or with `attic drafts list`."
    )


def _why_held(store: Store, at_once: frozenset[str], changes: list[Change]) -> str:
    operations = (operation for change in changes for operation in _operations(change))
    if waiting := next((each for each in operations if each not in at_once), None):
        return f"{OPERATIONS[waiting].lower()} wait for the user"
    pairs = ((c.previous, c.note) for c in changes if c.previous and not c.note.is_document)
    return _ALARM if VERIFY not in at_once and any(quietens(store, *p) for p in pairs) else ""


def _operations(change: Change) -> list[str]:
    old, new = change.previous, change.note
    verifies = change.action in ("verify", "flag", "record")
    if new.is_document:  # whose text an agent can edit like that of any file
        return [VERIFY] if verifies else []
    if not old:
        return [NEW]
    appends = change.action == "stash"
    found = {APPEND: appends, VERIFY: verifies, ARCHIVE: old.archived != new.archived}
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
    if before.type == "workaround" and after.type != "workaround":  # which is always in review
        return True
    left = _worst_states(new)
    return any(
        citation not in left or left[citation] > urgency
        for citation, urgency in _worst_states(old).items()
    )


def _worst_states(verdict: Verdict) -> dict[str, int]:
    doubted = sorted(verdict.evidence, key=lambda each: -URGENCY[each.state])
    return {str(each.citation): URGENCY[each.state] for each in doubted if not each.intact}
