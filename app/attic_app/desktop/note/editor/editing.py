"""One note being edited: keeping its text, following the file, and saving."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from attic import Attic, Note
from attic.actions.editing.api import (
    Form,
    Saved,
    Unsaved,
    caught_up,
    overlaps,
    typed_since,
)
from attic.errors import AtticError
from attic_app.desktop.note.editor.unsaved_texts import UnsavedTexts
from attic_app.desktop.runtime.services import Services


class EditSession(QObject):
    """It knows no widget, so a save that ends after the editor moved on still ends well."""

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
        self._queued: tuple[bool, bool] | None = None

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
            self._queued = close, force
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
        for warning in saved.change.warnings:
            self._services.toast(warning, "warning")
        if queued and self.unsaved.changed:
            self.save(close=queued[0], force=queued[1])
        self.saved.emit(saved.change.note, close or bool(queued and queued[0]))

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
