"""The window's unsaved texts: in memory at once, and on disk a moment later."""

from __future__ import annotations

import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from attic import Attic, Note
from attic.actions.editing.api import Unsaved
from attic.errors import AtticError
from attic.text.plain import printable
from attic_app.desktop.note.reader.notice import Notice
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.theme import Theme


class UnsavedTexts(QObject):
    """Not written on the write thread, where a wait for the store's lock would hold them up."""

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._texts: dict[Path, dict[str, Unsaved]] = {}
        self._pending: dict[str, tuple[Attic, Unsaved, bool]] = {}
        self._loaded: set[Path] = set()
        self._dropped: set[str] = set()
        self._disk = threading.Lock()
        self._warned = False

    def of(self, attic: Attic) -> list[Unsaved]:
        """Newest first."""
        return list(self._texts.get(attic.project, {}).values())[::-1]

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
