"""Writes as a person looks them over: the drafts that wait, and the log of what was done."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from attic.actions import drafts as drafting
from attic.actions.drafts import (
    REASON_LENGTH,
    DamagedDraft,
    as_draft,
    damaged,
    find_damaged,
    find_draft,
)
from attic.actions.group import Bound, Group
from attic.actions.history import log
from attic.agents.policy import quietens
from attic.catalog.entry import shown
from attic.errors import NotFound, storage_errors
from attic.freshness.explain.diffs import FileDiff
from attic.freshness.explain.showing import show
from attic.freshness.judging.judge import judge
from attic.search.sources import sibling_worktrees
from attic.store import history
from attic.store.events import Event, FileChange
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import parse_note
from attic.text.plain import counted, printable
from attic.user.settings import Settings

MOST_LOGGED = 500
MOST_NOTES_SHOWN = 20
_DAMAGED = "damaged"
_NAMES = {"flag": "Flag as untrue", "cite": "Citations", "recover": "Earlier version"}
_WAYS_IN = {"cli": "command line", "mcp": "MCP"}


@dataclass(frozen=True, slots=True)
class Write:
    id: str
    project: Path
    """The worktree where it was made, if that is still there."""
    time: float
    action: str
    what: str
    title: str
    key: str
    who: str
    reason: str
    place: str
    """The branch of another worktree, or the project's name where several are listed."""
    undone: bool = False
    from_draft: bool = False
    can_undo: bool = False


@dataclass(frozen=True, slots=True)
class WriteDetail:
    notes: tuple[tuple[Note | None, Note], ...]
    """Each note before and after."""
    more: int = 0
    obstacle: str = ""
    clears_alarm: bool = False
    code: tuple[FileDiff, ...] = ()
    """How the cited code changed, where a draft would clear the alarm about that."""


def waiting(settings: Settings, projects: Sequence[Path]) -> list[Write]:
    """Oldest first."""
    stores = [Store(project, settings) for project in projects]
    found = {
        write.id: write
        for store in stores
        for _, write in _writes(store, history.DRAFTS, None, named=len(stores) > 1)
    }
    found |= {each.id: _damaged(store, each) for store in stores for each in damaged(store)}
    return sorted(found.values(), key=lambda write: write.id)


def activity(settings: Settings, projects: Sequence[Path]) -> list[Write]:
    """The latest writes, newest first."""
    found = {}
    for store in (Store(project, settings) for project in projects):
        undone = {entry.id for entry in log(store, MOST_LOGGED) if entry.undone}
        for event, write in _writes(store, history.HISTORY, MOST_LOGGED, named=len(projects) > 1):
            stands = event.id not in undone and event.project == str(write.project)
            can_undo = stands and event.action != "redact"
            found[write.id] = replace(write, undone=event.id in undone, can_undo=can_undo)
    return sorted(found.values(), key=lambda write: write.id, reverse=True)[:MOST_LOGGED]


def draft_detail(store: Store, write: Write) -> WriteDetail:
    if write.action == _DAMAGED and (broken := find_damaged(store, write.id)):
        return WriteDetail((), obstacle=broken.message)
    event = find_draft(store, write.id)[1]
    detail = _texts(event)
    if obstacle := drafting.obstacle(store, as_draft(event)):
        return replace(detail, obstacle=obstacle)
    cleared = [old for old, new in detail.notes if old and quietens(store, old, new)]
    parts = (each for old in cleared for each in show(store, judge(store, [old])[0], history=False))
    code = tuple(diff for each in parts for diff in each.diffs)
    return replace(detail, clears_alarm=bool(cleared), code=code)


def logged_detail(store: Store, write: Write) -> WriteDetail:
    for _, event in history.events(store):
        if event.id == write.id:
            return _texts(event)
    raise NotFound("That write is no longer in the log.")


def reject(store: Store, write: Write) -> Callable[[], None] | None:
    """Returns what puts the draft back, or None for a damaged one."""
    if write.action == _DAMAGED and (broken := find_damaged(store, write.id)):
        drafting.set_aside(broken)
        return None
    event = find_draft(store, write.id)[1]
    drafting.reject(store, write.id)
    return partial(_put_back, store, event)


def _put_back(store: Store, rejected: Event) -> None:
    with storage_errors("keep the draft"):
        history.record(store, rejected, history.DRAFTS)


def _writes(
    store: Store, kind: str, limit: int | None, *, named: bool
) -> Iterator[tuple[Event, Write]]:
    # An event can come with a clone, so the folder it names counts only if git knows it too.
    siblings = {str(each.store.project): each for each in sibling_worktrees(store)}
    for _, event in islice(history.events(store, kind), limit):
        with suppress(ValueError):
            note, sibling = parse_note(*event.steps[0].after), siblings.get(event.project)
            others = len(event.steps) - 1
            title = note.title + (f", and {counted(others, 'other')}" if others else "")
            place = (sibling and sibling.branch) or (store.project.name if named else "")
            who = event.author or _WAYS_IN.get(event.via, event.via)
            write = Write(
                id=event.id,
                project=(sibling.store if sibling else store).project,
                time=event.time,
                action=event.action,
                what=shown(_what(event)),
                title=shown(title),
                key=note.key,
                who=shown(who),
                reason=printable(event.reason[:REASON_LENGTH]),
                place=shown(place),
                from_draft=bool(event.draft),
            )
            yield event, write


def _damaged(store: Store, draft: DamagedDraft) -> Write:
    return Write(
        id=draft.id,
        project=store.project,
        time=draft.time,
        action=_DAMAGED,
        what="Draft",
        title="A damaged draft",
        key="",
        who="unknown author",
        reason="",
        place="",
    )


def _what(event: Event) -> str:
    if event.action == "stash":
        return "Addition" if event.steps[0].before else "New note"
    return _NAMES.get(event.action, event.action.capitalize())


def _texts(event: Event) -> WriteDetail:
    notes = []
    for step in event.steps[:MOST_NOTES_SHOWN]:
        with suppress(ValueError):
            notes.append(_pair(step))
    return WriteDetail(tuple(notes), len(event.steps) - len(notes))


def _pair(step: FileChange) -> tuple[Note | None, Note]:
    before = parse_note(*step.before, step.hook) if step.before else None
    return before, parse_note(*step.after)


class Oversight(Group):
    """Of the project that a `Write` names."""

    draft_detail = Bound(draft_detail)
    logged_detail = Bound(logged_detail)
    reject = Bound(reject)
