"""Text that is being edited: keeping it on disk until it is saved, following the file, saving."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from attic import Attic, Change, Note
from attic.actions.editing.api import Form, Saved, Unsaved, begin, caught_up, overlaps, typed_since
from attic.errors import AtticError
from attic.text.plain import printable
from attic_app.desktop.runtime.services import Services


class _Pending(NamedTuple):
    attic: Attic
    unsaved: Unsaved
    is_kept: bool
    """Otherwise its copy is to be removed."""


class _SaveRequest(NamedTuple):
    close: bool
    force: bool


class UnsavedTexts(QObject):
    """The texts that were typed and not saved, each with a copy on disk.

    The copies are not written on the write thread, where they could wait for the store's lock.
    """

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._texts: dict[Path, dict[str, Unsaved]] = {}
        self._pending: dict[str, _Pending] = {}
        self.being_edited: dict[object, str] = {}
        """By pane, the id of the text in its editor, which no other pane may take up."""
        self._loaded: set[Path] = set()
        self._dropped: set[str] = set()
        self._disk = threading.Lock()
        self._warned = False

    def of(self, attic: Attic) -> list[Unsaved]:
        """Newest first."""
        texts = reversed(self._texts.get(attic.project, {}).values())
        return [each for each in texts if each.id not in self.being_edited.values()]

    def to_edit(self, attic: Attic, note: Note) -> Unsaved:
        """The note's unsaved text if it has one, and else the note as it is."""
        return next((each for each in self.of(attic) if each.is_of(note)), None) or begin(note)

    def load(self, attic: Attic) -> None:
        """Take up, once, what a crash or an earlier window left."""
        if attic.project not in self._loaded:
            self._loaded.add(attic.project)
            self._services.background.read(attic.editing.left_unsaved, partial(self._add, attic))

    def put(self, attic: Attic, unsaved: Unsaved) -> None:
        texts = self._texts.setdefault(attic.project, {})
        if not unsaved.changed:
            self.drop(attic, unsaved)
        elif texts.get(unsaved.id) != unsaved:
            texts.pop(unsaved.id, None)
            texts[unsaved.id] = unsaved
            self._write_soon(_Pending(attic, unsaved, is_kept=True))

    def drop(self, attic: Attic, unsaved: Unsaved) -> None:
        if self._texts.get(attic.project, {}).pop(unsaved.id, None):
            self._dropped.add(unsaved.id)
            self._write_soon(_Pending(attic, unsaved, is_kept=False))

    def saved(self, attic: Attic, sent: Unsaved) -> None:
        """On the write thread, because the window may close before it hears of the save."""
        with self._disk, suppress(AtticError):  # the note is saved, whatever happens here
            if self._texts.get(attic.project, {}).get(sent.id, sent).form == sent.form:
                self._pending.pop(sent.id, None)
                attic.editing.forget_unsaved(sent)

    def flush(self) -> None:
        """Write what is pending now, on this thread."""
        try:
            self._write()
        except AtticError as error:
            self._failed(error)

    def _add(self, attic: Attic, found: list[Unsaved]) -> None:
        left = {each.id: each for each in found if each.id not in self._dropped}
        self._texts[attic.project] = left | self._texts.get(attic.project, {})
        self.changed.emit()

    def _write_soon(self, pending: _Pending) -> None:
        self._pending[pending.unsaved.id] = pending
        self._services.background.read(self._write, failed=self._failed)
        self.changed.emit()

    def _write(self) -> None:
        with self._disk:
            for name in list(self._pending):
                attic, unsaved, is_kept = pending = self._pending.pop(name)
                write = attic.editing.keep_unsaved if is_kept else attic.editing.forget_unsaved
                try:
                    write(unsaved)
                except AtticError:
                    self._pending.setdefault(name, pending)
                    raise
            self._warned = False

    def _failed(self, error: Exception) -> None:
        if not self._warned:  # not again at each key press
            self._warned = True
            self._services.report(error)


class EditSession(QObject):
    """The editing of one note. It knows no widget, so a save can end after the editor has left."""

    replaced = Signal()
    """`unsaved` changed other than by typing, and must be shown."""
    saved = Signal(object, bool)
    """The note, and whether the save was asked to close the editor."""
    failed = Signal(object)

    def __init__(
        self, services: Services, texts: UnsavedTexts, attic: Attic, unsaved: Unsaved
    ) -> None:
        super().__init__()
        self.attic, self.unsaved = attic, unsaved
        self.saving = False
        self.typed: Callable[[], Form] | None = None
        """Reads the editor's fields, while they show this note."""
        self._services, self._texts = services, texts
        self._queued: _SaveRequest | None = None
        """A save that was asked for while another was under way."""

    def current(self) -> Unsaved:
        if self.typed:
            self.unsaved = replace(self.unsaved, form=self.typed())
        return self.unsaved

    def keep(self) -> None:
        self._texts.put(self.attic, self.current())

    def change(self, unsaved: Unsaved) -> None:
        self.unsaved = unsaved
        self._texts.put(self.attic, unsaved)
        self.replaced.emit()

    def check_file(self) -> None:
        """Reads the file itself: a note handed to us may be older than our own last save."""
        if self.unsaved.key and not self.saving:
            work = partial(self.attic.editing.current_note, self.unsaved)
            self._services.background.read(work, self._catch_up, lambda _: None, channel=self)

    def save(self, *, close: bool, force: bool = False) -> None:
        if self.saving:
            self._queued = _SaveRequest(close, force)
            return
        self.keep()
        sent, self.saving = self.unsaved, True
        self._services.background.cancel(self)
        work = partial(self._write, sent, force)
        self._services.background.write(work, partial(self._written, sent, close), self._refused)

    def _write(self, sent: Unsaved, force: bool) -> Saved:
        saved = self.attic.editing.save(sent, force=force)
        if saved.change:
            self._texts.saved(self.attic, sent)
        return saved

    def _written(self, sent: Unsaved, close: bool, saved: Saved) -> None:
        self.saving = False
        self.change(typed_since(sent, self.current().form, saved))
        queued, self._queued = self._queued, None
        if not saved.change:
            if not self.typed:
                words = f"“{sent.form.label()[:60]}” was not saved: its file changed meanwhile."
                self._services.toast(words, "warning")
            return
        self._services.announce(self.attic, [saved.change])
        self._remark_on(saved.change)
        if queued and self.unsaved.changed:
            self.save(close=queued.close, force=queued.force)
        self.saved.emit(saved.change.note, close or bool(queued and queued.close))

    def _remark_on(self, change: Change) -> None:
        services, note, before = self._services, change.note, change.previous
        if before and change.cited:
            services.toast(f"Now also cites {printable(', '.join(change.cited))}", "good")
        if before and before.title != note.title and (slug := note.title_name):
            work = partial(self.attic.organising.rename, note.key, slug)
            rename = partial(services.write, self.attic, work, f"Renamed to attic:{slug}")
            said = f"Its handle is still {printable(note.handle)}."
            services.toast(said, action=("Rename it to match", rename))
        for warning in change.warnings:
            services.toast(warning, "warning")

    def _refused(self, error: Exception) -> None:
        self.saving, self._queued = False, None
        if not (self.typed and isinstance(error, AtticError)):
            self._services.report(error)
        self.failed.emit(error)

    def _catch_up(self, note: Note | None) -> None:
        old = self.unsaved
        if self.typed and note and (note.version, note.key) != (old.version, old.key):
            before = self.current()
            self.change(merged := caught_up(before, note))
            quiet = not (merged.clashes or any(overlaps(merged.form.body)))
            if quiet and before.changed and merged.form.body != before.form.body:
                self._services.toast("The file changed meanwhile. Its changes are in your text.")
