"""The drafts that are waiting."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from attic.errors import NotFound, StorageError
from attic.store import history
from attic.store.events import Event, Step
from attic.store.layout import Store
from attic.store.reading import parse_note
from attic.text.plain import plain_text


@dataclass(frozen=True, slots=True)
class DraftChange:
    slug: str
    key: str
    title: str
    before: str
    """The whole file; empty for a new note."""
    after: str
    old_key: str | None

    def diff(self) -> list[str]:
        """As a unified diff, in which a move is a change of name."""
        old, new = self.old_key or "/dev/null", self.key
        hunks = list(unified_diff(self.before.splitlines(), self.after.splitlines(), lineterm=""))
        return [f"--- {old}", f"+++ {new}", *hunks[2:]]


@dataclass(frozen=True, slots=True)
class Draft:
    id: str
    time: float
    author: str
    via: str
    reason: str
    action: str
    worktree: str
    changes: tuple[DraftChange, ...]


@dataclass(frozen=True, slots=True)
class DamagedDraft:
    id: str
    time: float
    file: Path

    @property
    def message(self) -> str:
        return history.damaged_draft_message(self.file)


def pending(store: Store) -> list[Draft]:
    """Oldest first, from every worktree."""
    drafts = (as_draft(event) for _, event in history.events(store, history.DRAFTS))
    return [draft for draft in drafts if draft.changes][::-1]


def damaged(store: Store) -> list[DamagedDraft]:
    """Those that `pending` cannot read, oldest first."""
    return [
        DamagedDraft(path.name[:19], int(path.name[:19]) / 1e9, path)
        for path, event in history.entries(store, history.DRAFTS)
        if not (event and as_draft(event).changes)
    ][::-1]


def find_damaged(store: Store, draft_id: str) -> DamagedDraft | None:
    return next((each for each in damaged(store) if each.id == draft_id), None)


def find_draft(store: Store, draft_id: str) -> tuple[Path, Event]:
    for path, event in history.events(store, history.DRAFTS):
        if event.id == draft_id and as_draft(event).changes:
            return path, event
    if broken := find_damaged(store, draft_id):
        raise StorageError(f"{broken.message} It can only be rejected.")
    raise NotFound(
        f"There is no draft {draft_id!r}: it may have been applied or rejected. "
        "`attic drafts list` shows those that wait."
    )


def as_draft(event: Event) -> Draft:
    try:
        changes = tuple(map(_change, event.steps))
    except ValueError:
        changes = ()  # not text, so not one that we wrote
    origin = (event.author, event.via, event.reason, event.action, event.project)
    return Draft(event.id, event.time, *origin, changes)


def _change(step: Step) -> DraftChange:
    note, old = parse_note(*step.after), step.before
    texts = (plain_text(old.data) if old else "", plain_text(step.after.data))
    return DraftChange(note.slug, note.key, note.title, *texts, old.key if old else None)
