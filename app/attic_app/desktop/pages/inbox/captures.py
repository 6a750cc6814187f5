"""The captures that wait, beside the one in hand and a key for each way to clear it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from attic import Attic, Note
from attic.actions.browsing.api import Address, Entry, Found, shown
from attic.text.ages import spelled
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.note.reader.body_view import BodyView
from attic_app.desktop.note.reader.paragraphs import Paragraph, TextRun
from attic_app.desktop.pages.inbox.clearing import Clearing
from attic_app.desktop.pages.inbox.inbox import Inbox
from attic_app.desktop.pages.library.note_list import NoteList
from attic_app.desktop.pages.page import Context
from attic_app.desktop.widgets.basics import column, frame, row
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.key_button import KeyButton
from attic_app.desktop.widgets.splitter import Splitter
from attic_app.desktop.widgets.veil import Veil

_LIST_WIDTH = 340
_EMPTY = "A capture with no #tag, @project or leading word such as decision: waits here."


class Preview(BodyView):
    note: Note | None = None
    address: tuple[str, str] | None = None
    _project = ""

    def show_note(self, attic: Attic, note: Note) -> None:
        self.note, self._project = note, attic.project.name
        self.address = str(attic.project), note.key
        self.show_markdown("" if note.body == note.title else note.body, attic)

    def head(self) -> list[Paragraph]:
        if not (note := self.note):
            return []
        facts = (self._project, spelled(note.date), *note.files[:3], note.source_url or "")
        return [
            Paragraph("title", [TextRun(shown(note.title))]),
            Paragraph("meta", [TextRun(shown("  ·  ".join(filter(None, facts))))]),
        ]


class CaptureList(QStackedWidget):
    def __init__(self, context: Context, inbox: Inbox) -> None:
        super().__init__()
        self._context, self._inbox, services = context, inbox, context.services
        self._leaving: set[Address] = set()
        self._similar: list[str] = []
        self._shown: Entry | None = None
        clearing = Clearing(context, inbox, self._started, self._ended)
        self.list, self.preview = NoteList(services, context.workspace), Preview(services)
        self.list.setAccessibleName("Captures")
        self._veil = Veil(self.preview, services.theme)
        self.preview.begun.connect(self._uncover)
        self.empty = EmptyState(services.theme)
        capture = ("Quick capture", context.actions["capture"].trigger)
        self.empty.set("check-circle", "Nothing to sort", _EMPTY, capture, "good")
        ways: dict[str, tuple[str, Callable[[list[Entry]], object]]] = {
            "F": ("File", clearing.file),
            "T": ("Tag", clearing.tag),
            "M": ("Move", clearing.move),
            "G": ("Merge", lambda entries: clearing.merge(entries, self._similar)),
            "A": ("Archive", clearing.archive),
            "O": ("Open", self._open),
        }
        self.buttons = {
            key: KeyButton(
                services.theme, text, key, partial(self._run, act), "primary" * (key == "F")
            )
            for key, (text, act) in ways.items()
        }
        bar = frame("footer", row(None, *self.buttons.values(), margins=(16, 10, 12, 10)))
        self._work = QWidget()
        panes = Splitter(self.list, self.preview, 0.4)
        panes.prefer(_LIST_WIDTH)
        layout = column(panes, bar, spacing=0)
        layout.setStretch(0, 1)
        self._work.setLayout(layout)
        self.addWidget(self._work)
        self.addWidget(self.empty)
        keys = {key: partial(self._run, act) for key, (_, act) in ways.items()}
        keys |= {"J": partial(self.list.step, 1), "K": partial(self.list.step, -1)}
        for key, act in keys.items():
            shortcut = QShortcut(QKeySequence(key), self._work, autoRepeat=key in "JK")
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(act)
        self.list.picked.connect(self._show_selected)
        self.list.entered.connect(partial(self._run, self._open))
        self.list.doubleClicked.connect(lambda: self._run(self._open))

    def refresh(self) -> None:
        """Once the selected capture has gone, the one that takes its place is selected."""
        entries = [entry for entry in self._inbox.captures if entry.address not in self._leaving]
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        if entries != self.list.rows.entries:
            selected, place = {e.address for e in self.list.selected()}, self.list.current_row
            self.list.show_rows(Found(entries), {}, timeline=False, keep_scroll=True)
            nearest = [min(max(place, 0), len(entries) - 1)] if entries else []
            kept = self.list.rows.rows_of(selected)
            if not kept and selected - self._leaving:
                self._veil.allow_a_glance()
            self.list.select(kept or nearest)
        if self.currentWidget() is not (wanted := self._work if entries else self.empty):
            self.setCurrentWidget(wanted)
            if had_focus:
                self.take_focus()
        self._show_selected()

    def take_focus(self) -> None:
        (self.list if self.list.rows.entries else self.empty).setFocus()

    def _run(self, act: Callable[[list[Entry]], object]) -> None:
        if self._veil.seen and (entries := self.list.selected()):
            act(entries)

    def _open(self, entries: list[Entry]) -> None:
        workspace = self._context.workspace
        if entries[0].project not in workspace.projects:
            workspace.add(Path(entries[0].project))
        self._context.navigator.go(Place(note=entries[0].address))

    def _started(self, entries: Sequence[Entry]) -> None:
        """They leave the list at once, so that a quick second key meets the next one."""
        self._leaving.update(entry.address for entry in entries)
        self.refresh()

    def _ended(self, entry: Entry) -> None:
        self._leaving.discard(entry.address)
        self._inbox.gather()
        self.refresh()

    def _show_selected(self) -> None:
        entry = next(iter(self.list.selected()), None)
        if (
            entry == self._shown
            or not entry
            or not (project := self._inbox.projects.get(entry.project))
        ):
            return
        if entry.address != self.preview.address or self.preview.waiting:
            self._veil.cover()
        self._shown, self._similar = entry, []
        work, done = (
            partial(project.attic.note, entry.key),
            partial(self._read, project.attic),
        )
        self._context.services.background.read(work, done, channel=self)

    def _read(self, attic: Attic, note: Note) -> None:
        self.preview.show_note(attic, note)
        self._context.workspace.related(attic, note, self._take_similar)

    def _uncover(self) -> None:
        if self._shown and self._shown.address == self.preview.address:
            self._veil.lift()

    def _take_similar(self, hits: Sequence[Entry]) -> None:
        self._similar = [hit.key for hit in hits[:3]]
