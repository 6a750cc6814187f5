"""The one path by which a note is written.

An operation opens notes under the lock and stages what should become of them. The commit then
logs the write, changes each note in one step, and last updates the two listing files, which can
always be rebuilt. A crash at any point leaves each note whole, old or new.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attic.errors import AtticError, InvalidInput, StaleEdit, describe_os_error, storage_errors
from attic.files import (
    MEGABYTE,
    NOTE_LIMIT,
    patiently,
    read_bytes,
    remove,
    sync_folder,
    text_errors,
    write_atomic,
)
from attic.store import history
from attic.store.derived import is_behind
from attic.store.document import Document
from attic.store.events import Event, FileChange, Version
from attic.store.header_values import Value
from attic.store.hook_writes import (
    reasons_reworded,
    with_hook_following,
    with_hook_recorded,
    with_reasons,
)
from attic.store.index_files import (
    decision_ending,
    index_line,
    listed_hook,
    listed_hooks,
    read_decisions,
    unlogged_decisions,
    with_successors,
)
from attic.store.layout import ARCHIVE, DECISIONS, DOCUMENT, INDEX, ITEMS, DryRunStore, Store
from attic.store.listing_writes import HEADINGS, regenerate, rewrite, with_appended, with_lines
from attic.store.locking import StoreLock, store_lock
from attic.store.note import Note, slug_of
from attic.store.reading import FolderNames, find_key, parse_note, read_data, require_key
from attic.text.dates import day_of
from attic.text.plain import encode

if TYPE_CHECKING:
    from attic.store.attachments import Attachment


@dataclass(frozen=True, slots=True)
class Change:
    """What a write did to one note. Views refresh from this."""

    action: str
    note: Note
    previous: Note | None
    """None if the write made the note."""
    event: str | None
    """The id to give `undo`; None if the note was already as asked."""
    warnings: tuple[str, ...] = ()
    decision_line: str | None = None
    cited: tuple[str, ...] = ()
    """Citations that were found in the text, not given."""
    gone: bool = False
    """The note has left the store, and `note` is its last text."""


class Opened(NamedTuple):
    """A note read under the lock. `document` already holds the hook from its index line."""

    note: Note
    document: Document
    data: bytes


class Transaction:
    def __init__(self, store: Store, lock: StoreLock | None, action: str) -> None:
        """Without a lock it is a rehearsal, and can write nothing."""
        self.store = store
        self._lock = lock
        self.action = action
        self.warnings: list[str] = []
        self.decision: str | None = None
        """A line to add to DECISIONS.md."""
        self.follows_failure = False
        """The write before this one was killed before it changed anything."""
        self._steps: list[FileChange] = []
        self._staged: list[tuple[Note | None, Note]] = []
        self._hooks: dict[str, str] | None = None
        self._attachments: dict[str, bytes] = {}
        self._removed: list[str] = []

    def open(self, name: str) -> Opened:
        return self.open_key(require_key(self.store, name))

    def open_all(self, names: Iterable[str], *, adopt_hook: bool = True) -> list[Opened]:
        store, listed = self.store, FolderNames()
        keys = dict.fromkeys(
            find_key(store, name, listed=listed) or require_key(store, name) for name in names
        )
        self.expect_many(len(keys))
        return [self.open_key(key, adopt_hook=adopt_hook) for key in keys]

    def expect_many(self, count: int) -> None:
        """Read the index once for this many notes, not once for each."""
        if count > 1:
            self._hooks = listed_hooks(self.store)

    def open_key(self, key: str, *, adopt_hook: bool = True) -> Opened:
        """`adopt_hook=False` refreshes a `hook:` key that is there, but adds none."""
        data = read_data(self.store, key)
        with text_errors(self.store.path_of(key)):
            note = parse_note(key, data, self._listed_hook(key))
        document = Document.from_bytes(data)
        # Between conflict markers there is no safe place for a new line.
        if not note.conflicted and not note.is_document and (note.text("hook") or adopt_hook):
            document = with_hook_recorded(note, document, renew=adopt_hook)
        return Opened(note, document, data)

    def stage(self, opened: Opened | None, document: Document, key: str | None = None) -> Note:
        """Plan to write `document` over the opened note, moving it if `key` differs."""
        if self.store.holds_documents or (opened and opened.note.is_document):
            raise InvalidInput(
                f"Cannot {self.action} a project document, which has no header of ours and stays "
                "where it is. Edit its text, or import it as a note."
            )
        if opened and document.has_header and not opened.note.meta:
            document = with_required_keys(self.store, opened.note, document)
        if opened:
            document = with_hook_following(opened.note, opened.document, document)
        return self.stage_bytes(opened, document.to_bytes(), key)

    def stage_text(self, opened: Opened, text: str) -> Note:
        """Plan to write exactly this, in the file's own encoding."""
        return self.stage_bytes(opened, encode(text, opened.document.encoding))

    def stage_bytes(
        self, opened: Opened | None, data: bytes, key: str | None = None, hook: str | None = None
    ) -> Note:
        """`hook` is for the index line of a text that has none. By default the line stays."""
        old_hook = opened.note.listed_hook if opened else ""
        key = key or (opened.note.key if opened else "")
        if len(data) > NOTE_LIMIT:
            raise InvalidInput(
                f"The note would be over the limit of {NOTE_LIMIT // MEGABYTE} MB. "
                "Shorten it, or start another note."
            )
        note = parse_note(key, data)
        if note.conflicted and not (opened and opened.note.conflicted):
            self.warnings.append(
                "The text holds conflict markers, so the note needs review and takes no "
                "additions. If they are an example, put them in a code fence."
            )
        if not note.text("hook") and key.startswith(ITEMS):
            kept = old_hook if opened and opened.note.stated_hooks else ""
            note = replace(note, listed_hook=kept if hook is None else hook)
        before = Version(opened.note.key, opened.data) if opened else None
        if before != (after := Version(key, data)):
            self._steps.append(FileChange(before, after, old_hook))
        self._staged.append((opened.note if opened else None, note))
        return note

    def stage_removal(self, opened: Opened, by_way_of: str) -> None:
        """For a note whose text is safe elsewhere. `by_way_of` is a free key in the archive.

        It goes there first, so that the write is logged and a crash loses nothing.
        """
        self.stage_bytes(opened, opened.data, by_way_of)
        self._removed.append(by_way_of)

    def attach(self, attachment: Attachment) -> str:
        """Plan to put it in the store. Returns the address by which a note links to it."""
        self._attachments[attachment.name] = attachment.data
        return attachment.link

    def log_decisions(self, notes: Iterable[Note]) -> None:
        """Plan a line in DECISIONS.md for each of these whose reason is not there yet."""
        self.decision = "\n".join(unlogged_decisions(read_decisions(self.store), notes)) or None

    def commit(self, *, list_last: bool = False, **remarks: str) -> list[Change]:
        """Apply what was staged. `list_last` marks the notes as the most recently written.

        `remarks` are further fields of the event that the history keeps.
        """
        settings = self.store.settings
        remarks = {"author": settings.author, "decision": self.decision or "", **remarks}
        remarks["removed"] = "\n".join(self._removed)
        origin = (settings.via, self.action, str(self.store.project))
        event = Event(str(time.time_ns()), tuple(self._steps), *origin, **remarks)
        event_id = None
        if isinstance(self.store, DryRunStore):
            self.store.outcome = event if event.steps else None
        else:
            if settings.approve and event.steps:
                staged = [Change(self.action, new, old, None) for old, new in self._staged]
                settings.approve(self.store, event, staged)
            # They come first, so that no crash leaves a note that links to nothing.
            event = event._replace(attached="\n".join(self._bring_in_attachments()))
            if event.steps:
                event_id = self._apply(event)
            self._update_listings(list_last and event_id is not None)
        warnings = tuple(self.warnings)
        return [
            Change(
                action=self.action,
                note=note,
                previous=previous,
                event=event_id,
                warnings=warnings,
                decision_line=self.decision,
                gone=note.key in self._removed,
            )
            for previous, note in self._staged
        ]

    @property
    def lock(self) -> StoreLock:
        if self._lock is None:
            raise InvalidInput(f"A {self.action} cannot be a draft. Ask the user to do it.")
        return self._lock

    def rewrite(self, name: str, change: Callable[[str], str]) -> None:
        """Change INDEX.md or DECISIONS.md now."""
        rewrite(self.store, self.lock, name, change)

    def refuse_stale(self, slug: str, data: bytes) -> StaleEdit:
        """Keeps the text that cannot be saved, and gives the error to raise."""
        kept = history.keep_aside(self.store, slug, data)
        return StaleEdit(
            f"{slug} changed after it was read, so it was left as it is. "
            f"Your text is kept in {kept}: merge the two and save again.",
            str(kept),
        )

    def _bring_in_attachments(self) -> list[str]:
        """Those that were staged, and those that wait for a note to link to them."""
        notes = (note for _, note in self._staged if note.key.startswith((ITEMS, ARCHIVE)))
        linked = [name for note in notes for name in note.attachments]
        if not linked and not self._attachments:
            return []
        from attic.store.attachments import bring_in

        return bring_in(self.store, self._attachments, linked)

    def _listed_hook(self, key: str) -> str:
        if not key.startswith(ITEMS):
            return ""
        slug = slug_of(key)
        return listed_hook(self.store, slug) if self._hooks is None else self._hooks.get(slug, "")

    def _apply(self, event: Event) -> str:
        if not all(step.after.key.startswith(DOCUMENT) for step in event.steps):
            with self.lock.legacy(INDEX):
                pass  # if 1.6 is in the way, fail now, while nothing is written
        logged, event = history.begin(self.store, event)
        try:
            for step in event.steps:
                self._apply_step(step)
        except Exception:
            with suppress(OSError):
                history.settle(logged, event)
            raise
        history.finish(logged)
        for key in self._removed:
            remove(self.store.root / key)
            with suppress(OSError):
                (self.store.root / ARCHIVE).rmdir()
        # Once for all the moves: other writers wait for as long as a large prune takes.
        if any(before and before.key != after.key for before, after, _ in event.steps):
            for folder in (ARCHIVE, ITEMS):
                sync_folder(self.store.root / folder)
        return event.id

    def _apply_step(self, step: FileChange) -> None:
        before, after, _ = step
        source, target = (Path(self.store.path_of(each.key)) for each in (before or after, after))
        if after.key.startswith(DOCUMENT) and (source != target or target.resolve() != target):
            raise InvalidInput(f"{target} is behind a symbolic link, so it is left as it is.")

        def check_untouched() -> None:
            # Editors, git and Attic 1.6 write notes without our lock.
            taken = (not before or before.key != after.key) and os.path.lexists(target)
            if taken or (before and not holds(self.store, before)):
                raise self.refuse_stale(slug_of(after.key), after.data)

        target.parent.mkdir(exist_ok=True)
        if not before or before.data != after.data:
            write_atomic(source, after.data, before_rename=check_untouched)
        else:
            check_untouched()
        if source != target:
            patiently(os.rename, source, target)

    def _update_listings(self, last: bool) -> None:
        lines: dict[str, str | None] = {}
        for previous, note in self._staged:
            if previous and not previous.in_archive and previous.key != note.key:
                lines[previous.slug] = None
            if note.key.startswith(ITEMS):
                lines[note.slug] = index_line(note)
        # The notes are safe by now. Failing here would invite a retry that appends twice.
        try:
            if lines:
                self.rewrite(INDEX, lambda old: with_lines(old, lines, last=last))
            if line := self.decision:
                self.rewrite(DECISIONS, lambda old: with_appended(old, line))
            elif reasons := reasons_reworded(self._staged):
                self.rewrite(DECISIONS, lambda old: with_reasons(old, reasons))
            self._follow_succession()
        except (OSError, AtticError) as error:
            cause = describe_os_error(error) if isinstance(error, OSError) else str(error)
            self.warnings.append(
                f"The note is saved, but the index was not updated: {cause.rstrip('.')}. "
                "`attic rebuild` brings it up to date."
            )

    def _follow_succession(self) -> None:
        """DECISIONS.md says what is superseded, and `renamed/` where old slugs lead."""
        changed = [
            new for old, new in self._staged if old and decision_ending(old) != decision_ending(new)
        ]
        if changed:
            self.rewrite(DECISIONS, lambda old: with_successors(old, changed))
        before = [old for old, _ in self._staged if old and old.former_slugs]
        after = [
            new for _, new in self._staged if new.former_slugs and new.key not in self._removed
        ]
        if before or after:
            from attic.store.renames import point_to

            point_to(self.store, after, before)


def holds(store: Store, version: Version) -> bool:
    return read_bytes(store.path_of(version.key)) == version.data


def took_effect(store: Store, step: FileChange) -> bool:
    """False where the note is as it was before the step, as on another branch."""
    if step.before:
        return not holds(store, step.before)
    return os.path.lexists(store.path_of(step.after.key))


def with_required_keys(store: Store, note: Note, document: Document) -> Document:
    """Give a note the four keys that Attic 1.6 expects, where it lacks them."""
    modified = time.time()
    with suppress(OSError):
        modified = os.lstat(store.root / note.key).st_mtime
    date = day_of(modified)
    required: dict[str, Value] = {"title": note.title, "kind": note.kind, "date": date}
    required["tags"] = note.tags
    present = document.values()
    return document.with_values({k: v for k, v in required.items() if not present.get(k)})


@contextmanager
def writing(store: Store, action: str, *, create: bool = False) -> Iterator[Transaction]:
    """Hold the store's lock for one read-modify-write. Nothing is written before `commit`."""
    create = create and not store.holds_documents
    if create:
        store.check()
    else:
        store.require()
    with storage_errors(f"write to {store.root}"):
        if isinstance(store, DryRunStore):
            yield Transaction(store, None, action)
            return
        if create:
            (store.root / ITEMS).mkdir(parents=True, exist_ok=True)
        store.claim_data_dir()  # a move is on record before the write is dated
        with store_lock(store) as lock:
            write = Transaction(store, lock, action)
            write.follows_failure = history.settle_killed(store)
            if is_behind(store):
                regenerate(store, lock)
            for name in HEADINGS:
                if create and not (store.root / name).exists():
                    rewrite(store, lock, name, lambda heading: heading)
            yield write
