"""The right of the list: the selected note, or what can be done with several."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget, QWidget

from attic import Attic, Note
from attic.actions.browsing.api import Address, Entry, Found, Spans, has_note
from attic.errors import AtticError, NotFound
from attic.freshness.verdict import Verdict
from attic.text.ages import spelled
from attic_app.desktop.model.workspace import OpenProject
from attic_app.desktop.pages.page import Context
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, header, label
from attic_app.desktop.widgets.layouts import column, holder, row
from attic_app.desktop.widgets.veil import Veil

if TYPE_CHECKING:
    from attic_app.desktop.note.pane import NotePane

_Read = tuple[Note, Verdict | None]
_BULK = ("tag", "pin", "archive")


class Detail(QStackedWidget):
    """The note pane is slow to import and to build, so the list is painted before it is."""

    pane_made = Signal(object)
    asked = Signal()
    """A command needs the pane to show the selection, with no more delay."""

    def __init__(self, context: Context, more: QMenu) -> None:
        super().__init__()
        self._context, self._more = context, more
        self._background = context.services.background
        self.pane: NotePane | None = None
        self._shown: tuple[object, ...] | None = None
        self._waiting: list[Callable[[NotePane], object]] | None = None
        self._offered: set[str] = set()
        self._several = _Several(context)
        self.addWidget(holder(column(header(), None)))
        self.addWidget(self._several)
        self.veil = Veil(self, context.services.theme)
        self.currentChanged.connect(self.veil.raise_)
        context.workspace.switched.connect(self._switched)

    @property
    def is_editing(self) -> bool:
        return self.pane is not None and self.pane.is_editing

    def shows(self, entries: Sequence[Entry]) -> bool:
        """Whether these are the notes on the screen, so that a key can be meant for them."""
        if self.currentWidget() is self._several:
            return self.veil.seen and len(entries) > 1
        return self.veil.seen and [entry.address for entry in entries] == [self._on_screen()]

    def awaits(self, call: Callable[[NotePane], object]) -> bool:
        return call in (self._waiting or ())

    def made_pane(self) -> NotePane:
        if not self.pane:
            from attic_app.desktop.note.pane import NotePane

            self.pane = NotePane(self._context.services, self._context.workspace)
            actions = self._context.actions
            for name, icon in (("back", "arrow-left"), ("forward", "arrow-right"), ("pin", "pin")):
                self._context.services.theme.set_icon(actions[name], icon)
            moves = (actions["back"], actions["forward"])
            self.pane.reader.set_actions(moves, (actions["pin"],), self._more)
            self.addWidget(self.pane)
            self.pane.reader.page.begun.connect(self._uncover)
            self.pane.mode_changed.connect(self._uncover)
            self.pane_made.emit(self.pane)
        return self.pane

    def with_pane(self, call: Callable[[NotePane], object]) -> None:
        """Waits for a note that is still being read, so that `j` then `e` edits the right one."""
        self.asked.emit()
        if self._waiting is not None:
            self._waiting.append(call)
        elif self.pane:
            call(self.pane)

    def flush(self) -> None:
        if self.pane:
            self.pane.flush()

    def forget(self) -> None:
        """The next `show_note` reads the note again."""
        self._shown = None

    def new_note(self, attic: Attic, title: str) -> None:
        self._abandon()
        self._raised_pane().new_note(attic, title)
        self.veil.lift()

    def show_note(self, attic: Attic, entry: Entry, query: str, found: Found) -> None:
        """Does nothing if the pane already shows this very version and verdict."""
        if not has_note(entry):
            why = f"Because {entry.why}. " if entry.why else ""
            when = f" on {spelled(entry.date)}" if entry.date else ""
            self.show_nothing(entry.title, f"{why}Logged{when}; no note has this title now.")
            return
        workspace = self._context.workspace
        highlights = found.ranking.highlights if found.ranking else None
        now = workspace.note_or_document(entry.address) or entry
        project = workspace.projects.get(entry.project)
        head = project and project.snapshot.head
        wanted = (entry.address, now.version, now.verdict, now.moved_to, head, highlights and query)
        if wanted != self._shown:
            same = self._shown and self._shown[0] == entry.address
            self._shown, self._waiting = wanted, (self._waiting if same else None) or []
            if entry.address != self._on_screen():
                self._cover()
            work, done = (
                partial(read_note, attic, entry, project),
                partial(self._present, attic, highlights),
            )
            self._background.read(work, done, self._unreadable, channel=self)

    def show_nothing(self, title: str, detail: str = "") -> None:
        if self._shown != (title, detail):
            self._shown, self._waiting = (title, detail), None
            if self.pane and not self.is_editing:
                self._say(title, detail)
            else:
                self._background.read(
                    _import_pane, lambda _: self._say(title, detail), channel=self
                )

    def show_several(self, entries: Sequence[Entry]) -> None:
        self._abandon()
        self._several.describe(entries)
        self.setCurrentWidget(self._several)
        self.veil.lift()

    def _on_screen(self) -> Address | None:
        return self.pane.showing if self.pane and self.currentWidget() is self.pane else None

    def _cover(self, *, at_once: bool = False) -> None:
        if self.currentIndex():  # the first page is blank
            self.veil.cover(at_once=at_once)

    def _uncover(self) -> None:
        pane = self.pane
        if pane and self._waiting is None and self._shown:
            typesetting = pane.currentWidget() is pane.reader and pane.showing != self._shown[0]
            if not (typesetting and pane.reader.page.waiting):
                self.veil.lift()

    def _say(self, title: str, detail: str) -> None:
        self._background.cancel(self)
        self._raised_pane().show_nothing(title, detail)
        self.veil.lift()

    def _switched(self) -> None:
        self._offered.clear()
        shown = self._on_screen()
        if not (shown and shown[0] in self._context.workspace.projects):
            self._abandon()
            if self.pane:
                self.pane.leave_project()
            self._cover(at_once=True)

    def _abandon(self) -> None:
        self._background.cancel(self)
        self._shown = self._waiting = None

    def _raised_pane(self) -> NotePane:
        pane = self.made_pane()
        self.setCurrentWidget(pane)
        for folder, project in self._context.workspace.projects.items():
            if folder not in self._offered:
                self._offered.add(folder)
                pane.offer_unsaved(project.attic)
        return pane

    def _present(
        self, attic: Attic, highlights: Callable[[str], Spans] | None, found: _Read
    ) -> None:
        if not self.pane:  # making it is enough for one turn of the event loop
            self.made_pane()
            self._background.read(
                lambda: found, partial(self._present, attic, highlights), channel=self
            )
            return
        self._raised_pane().show_note(attic, *found, highlights)
        waiting, self._waiting = self._waiting or [], None
        self._uncover()
        for call in waiting:
            call(self._raised_pane())

    def _unreadable(self, error: Exception) -> None:
        if isinstance(error, AtticError):
            self.show_nothing(*why_unreadable(error))
        else:
            self._context.services.report(error)


class _Several(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._count = label(role="heading")
        hint = self._hint = label(
            "Each of these is one step, which you can undo.", "muted", wrap=True
        )
        self.buttons: dict[str, QPushButton] = {}
        for name in _BULK:
            self.buttons[name] = button("", context.actions[name].trigger)
            context.services.theme.set_icon(self.buttons[name], name)
        for words in (self._count, hint):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        glyph = row(Glyph(context.services.theme, "stack", "accent", 32))
        offered = row(None, *self.buttons.values(), None)
        middle = column(None, glyph, 4, self._count, hint, 8, offered, None, 48, margins=24)
        self.setLayout(column(header(), middle))

    def describe(self, entries: Sequence[Entry]) -> None:
        has_notes = not all(entry.is_document for entry in entries)
        self._count.setText(f"{len(entries):,} {'notes' if has_notes else 'documents'} selected")
        for part in (self._hint, *self.buttons.values()):
            part.setVisible(has_notes)
        self.buttons["tag"].setText("Tag…")
        self.buttons["pin"].setText("Unpin" if all(e.pinned for e in entries) else "Pin")
        self.buttons["archive"].setText(
            "Restore" if all(e.archived for e in entries) else "Archive"
        )


def why_unreadable(error: Exception) -> tuple[str, str]:
    """A title and a detail, to show in the note's place."""
    if isinstance(error, NotFound):
        return "This note is gone", "Its file was moved or deleted."
    return "This note cannot be read", str(error)


def _import_pane() -> None:
    import_module("attic_app.desktop.note.pane")


def read_note(attic: Attic, entry: Entry, project: OpenProject | None) -> _Read:
    _import_pane()
    note = attic.browsing.read(entry)
    return note, project.follower.verdicts([note.key]).get(note.key) if project else None
