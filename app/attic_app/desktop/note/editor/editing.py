"""Text that is being edited: keeping it on disk until it is saved, following the file, saving."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from attic import Attic, Change, Note
from attic.actions.editing.api import Form, Saved, Unsaved, caught_up, overlaps, typed_since
from attic.errors import AtticError
from attic.text.plain import printable
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.messages import Notice


class UnsavedTexts(QObject):
    """Not written on the write thread, where a wait for the store's lock would hold them up."""

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._texts: dict[Path, dict[str, Unsaved]] = {}
        self._pending: dict[str, tuple[Attic, Unsaved, bool]] = {}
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
            self._write_soon(attic, unsaved, True)

    def drop(self, attic: Attic, unsaved: Unsaved) -> None:
        if self._texts.get(attic.project, {}).pop(unsaved.id, None):
            self._dropped.add(unsaved.id)
            self._write_soon(attic, unsaved, False)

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

    def _write_soon(self, attic: Attic, unsaved: Unsaved, wanted: bool) -> None:
        self._pending[unsaved.id] = attic, unsaved, wanted
        self._services.background.read(self._write, failed=self._failed)
        self.changed.emit()

    def _write(self) -> None:
        with self._disk:
            for name in list(self._pending):
                attic, unsaved, wanted = entry = self._pending.pop(name)
                try:
                    (attic.editing.keep_unsaved if wanted else attic.editing.forget_unsaved)(
                        unsaved
                    )
                except AtticError:
                    self._pending.setdefault(name, entry)
                    raise
            self._warned = False

    def _failed(self, error: Exception) -> None:
        if not self._warned:  # not again at each key press
            self._warned = True
            self._services.report(error)


class UnsavedBanner(Notice):
    continued = Signal(object, object)
    """(attic, Unsaved)"""
    discarded = Signal(object, object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "edit", "accent")

    def offer(self, attic: Attic, kept: list[Unsaved], shown: Note | None) -> None:
        """The text of the note that is shown, if it has one; else the first."""
        if not kept:
            self.hide()
            return
        own = next((each for each in kept if each.is_of(shown)), None)
        unsaved = own or kept[0]
        name = "this note" if own else f"“{printable(unsaved.form.label()[:60])}”"
        what = f"changes to {name}" if unsaved.key else f"note {name}"
        more = f", and {len(kept) - 1} more" if kept[1:] else ""
        choices = {"Continue": self.continued, "Discard": self.discarded}
        actions = [(words, partial(asked.emit, attic, unsaved)) for words, asked in choices.items()]
        self.say(f"Unsaved {what}{more}", actions)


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
        self._remark_on(saved.change)
        if queued and self.unsaved.changed:
            self.save(close=queued[0], force=queued[1])
        self.saved.emit(saved.change.note, close or bool(queued and queued[0]))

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
