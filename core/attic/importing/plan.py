"""What an import would do, as a value that can be shown, sent between processes and applied."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from attic.errors import StaleEdit
from attic.files import MEGABYTE
from attic.freshness.code import snapshots
from attic.freshness.code.workspace import Workspace
from attic.freshness.verdict import Verdict
from attic.importing import dating, formats
from attic.importing.attaching import NewAttachment
from attic.importing.walking import Skipped
from attic.store.index_files import listed_hooks
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.transaction import Change, Opened, Transaction, writing
from attic.text.plain import counted

ADDED = "added"
UPDATED = "updated"
RESTORED = "restored"
"""Out of the archive, where undoing an earlier import had put it."""
UNCHANGED = "unchanged"

_BASELINES = {
    dating.EDITED: "Changed since last committed ({}): judged from that commit.",
    dating.TIME: "Not in this repository's history ({}): judged from the last commit before the "
    "time of writing.",
    dating.SHALLOW: "Older than this shallow clone ({}): the cited code cannot be judged. "
    "Run `git fetch --unshallow` and import again.",
    dating.UNKNOWN: "Of unknown age ({}): the cited code cannot be judged until you verify it.",
}


class Planned(NamedTuple):
    source: str
    """The path from the folder that was imported."""
    format: str
    outcome: str
    note: Note
    data: bytes = b""
    """Empty if there is nothing to write."""
    previous: Note | None = None
    baseline: str = ""
    clean: bool = True
    """False if both sides changed one passage, and the note now holds both."""
    original: bytes = b""
    """The source, where git does not hold it: the next merge starts from it."""
    unclear_date: str = ""
    verdict: Verdict | None = None

    @property
    def first_reason(self) -> str:
        """One sentence of why it has its badge."""
        if not (verdict := self.verdict):
            return ""
        worst = (each.summary for each in verdict.evidence if each.state == verdict.cause)
        return next(worst, verdict.reason)


class Plan(NamedTuple):
    path: Path
    notes: tuple[Planned, ...]
    skipped: tuple[Skipped, ...]
    attachments: tuple[NewAttachment, ...] = ()
    """Those to copy into the store."""

    @property
    def writes(self) -> list[Planned]:
        return [each for each in self.notes if each.outcome != UNCHANGED]

    @property
    def stale(self) -> list[Planned]:
        """Those that need attention, the most urgent first."""
        judged = [(each.verdict, each) for each in self.notes if each.verdict]
        judged.sort(key=lambda pair: (pair[0].urgency, pair[1].note.key))
        return [each for verdict, each in judged if verdict.needs_attention]

    @property
    def tally(self) -> list[tuple[str, str, int]]:
        """Each badge's words, tone and number of notes, the most urgent first."""
        verdicts = sorted((e.verdict for e in self.notes if e.verdict), key=lambda v: v.urgency)
        numbers = Counter((verdict.label, verdict.tone) for verdict in verdicts)
        return [(*badge, number) for badge, number in numbers.items()]

    @property
    def label(self) -> str:
        """Of the format that most of the files have."""
        common = Counter(each.format for each in self.notes).most_common(1)
        return formats.LABELS[common[0][0] if common else formats.MARKDOWN]

    def number(self, outcome: str) -> int:
        return sum(each.outcome == outcome for each in self.notes)

    @property
    def warnings(self) -> tuple[str, ...]:
        writes = self.writes
        baselines = Counter(each.baseline for each in writes if each.note.files)
        found = [
            wording.format(counted(baselines[how], "note"))
            for how, wording in _BASELINES.items()
            if baselines[how]
        ]
        found += [
            f"{each.note.slug} was changed both here and in {each.source}. Your text stands, "
            "and the source's follows it under its own heading."
            for each in writes
            if not each.clean
        ]
        if unclear := [each for each in writes if each.unclear_date]:
            found.append(
                f"With a date that could be two days ({counted(len(unclear), 'note')}, such as "
                f"{unclear[0].unclear_date} in {unclear[0].source}): dated by when the file was "
                "written. Spell it as YYYY-MM-DD and import again."
            )
        if self.attachments:
            size = max(sum(each.size for each in self.attachments) / MEGABYTE, 0.1)
            found.append(
                f"With {counted(len(self.attachments), 'attachment')} from outside the project "
                f"({size:,.1f} MB), copied to .attic/attachments."
            )
        private = (each for each in writes if each.baseline != dating.COMMIT)
        if any(each.format == formats.CLAUDE and each.outcome == ADDED for each in private):
            found.append(
                "This is a private memory, and an attic is shared: read before you commit."
            )
        return tuple(found)


def apply_import(store: Store, plan: Plan) -> list[Change]:
    """One write, so that one undo takes it back. Raises StaleEdit if a note has changed since."""
    writes = sorted(plan.writes, key=lambda each: each.note.date)
    unlisted = _left_unlisted(store, plan)
    if not (writes or unlisted or plan.attachments):
        return []
    with writing(store, "import", create=True) as write, Workspace(store) as workspace:
        write.expect_many(len(writes) + len(unlisted))
        notes = [write.stage_bytes(each, each.data) for each in map(write.open_key, unlisted)]
        for each in writes:
            notes.append(write.stage_bytes(_open(write, each), each.data, each.note.key))
            if each.original:
                snapshots.keep(store, workspace.tree.source("", each.original))
        for brought in plan.attachments:
            write.attach(brought.read())
        write.log_decisions(notes)
        return write.commit()[len(unlisted) :]


def _left_unlisted(store: Store, plan: Plan) -> list[str]:
    """The keys of notes that an earlier import wrote, and was stopped before it could list."""
    kept = [each.note for each in plan.notes if each.outcome == UNCHANGED]
    listed = listed_hooks(store) if kept else {}
    return [note.key for note in kept if not note.archived and note.slug not in listed]


def _open(write: Transaction, planned: Planned) -> Opened | None:
    previous, root = planned.previous, write.store.root
    opened = write.open_key(previous.key) if previous else None
    moves = not previous or previous.key != planned.note.key
    changed = opened and previous and opened.note.version != previous.version
    if changed or (moves and os.path.lexists(root / planned.note.key)):
        raise StaleEdit(
            f"{planned.note.slug} changed while the import was being prepared, so nothing was "
            "written. Import again."
        )
    return opened
