"""The Inbox: the user's own unrouted captures, and the drafts that agents left for approval."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut

from attic import Attic, Note
from attic.actions.browsing.api import Address, Entry, Found, shown
from attic.text.ages import spelled
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.note.reader.body_view import BodyView
from attic_app.desktop.note.reader.paragraphs import Paragraph, TextRun
from attic_app.desktop.pages.agents.drafts_view import DraftsView
from attic_app.desktop.pages.inbox.clearing import Clearing
from attic_app.desktop.pages.inbox.inbox import Inbox
from attic_app.desktop.pages.library.note_list import NoteList
from attic_app.desktop.pages.page import Context, Page
from attic_app.desktop.pages.triage import TriageView
from attic_app.desktop.widgets.basics import button, header, label, segments
from attic_app.desktop.widgets.layouts import column, stack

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


class CaptureList(TriageView):
    def __init__(self, context: Context, inbox: Inbox) -> None:
        notes, preview = NoteList(context.services, context.workspace), Preview(context.services)
        super().__init__(context.services.theme, notes, preview, notes.step)
        self.list, self.preview = notes, preview
        self._context, self._inbox = context, inbox
        self._leaving: set[Address] = set()
        self._similar: list[str] = []
        self._shown: Entry | None = None
        clearing = Clearing(context, inbox, self._started, self._ended)
        self.list.setAccessibleName("Captures")
        self.preview.begun.connect(self._uncover)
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
        for key, (text, act) in ways.items():
            self.add_button(text, key, partial(self._run, act), "primary" if key == "F" else "")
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
                self.veil.allow_a_glance()
            self.list.select(kept or nearest)
        if self.currentWidget() is not (wanted := self.work if entries else self.empty):
            self.setCurrentWidget(wanted)
            if had_focus:
                self.take_focus()
        self._show_selected()

    def take_focus(self) -> None:
        (self.list if self.list.rows.entries else self.empty).setFocus()

    def _run(self, act: Callable[[list[Entry]], object]) -> None:
        if self.veil.seen and (entries := self.list.selected()):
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
            self.veil.cover()
        self._shown, self._similar = entry, []
        work = partial(project.attic.note, entry.key)
        self._context.services.background.read(
            work, partial(self._read, project.attic), channel=self
        )

    def _read(self, attic: Attic, note: Note) -> None:
        self.preview.show_note(attic, note)
        self._context.workspace.related(attic, note, self._take_similar)

    def _uncover(self) -> None:
        if self._shown and self._shown.address == self.preview.address:
            self.veil.lift()

    def _take_similar(self, hits: Sequence[Entry]) -> None:
        self._similar = [hit.key for hit in hits[:3]]


class InboxPage(Page):
    def __init__(
        self, context: Context, inbox: Inbox, open_note: Callable[[Attic, str], object]
    ) -> None:
        super().__init__(context)
        self._inbox, self._open_note = inbox, open_note
        self.captures = CaptureList(context, inbox)
        self.drafts: DraftsView | None = None
        self._attics: list[Attic] = []
        self._stack = stack(self.captures)
        self.tabs = (button("", role="segment"), button("", role="segment"))
        tabs = segments(*self.tabs)
        for tab, key in zip(self.tabs, "CD", strict=True):
            tab.setToolTip(f"Key {key}")
            QShortcut(QKeySequence(key), self).activated.connect(tab.click)
        self.tabs[0].setChecked(True)
        self.tabs[1].toggled.connect(self._switched)
        top = header(8, label("Inbox", "strong"), None, column(None, tabs, None, spacing=0))
        self.setLayout(column(top, self._stack, spacing=0))
        inbox.changed.connect(self._changed)

    def enter(self, place: Place) -> None:
        self.tabs[bool(self._inbox.drafts and not self._inbox.captures)].setChecked(True)
        self.refresh()

    def refresh(self) -> None:
        counts = {"Captures": len(self._inbox.captures), "Drafts": self._inbox.drafts}
        for tab, (name, count) in zip(self.tabs, counts.items(), strict=True):
            tab.setText(f"{name}  {count:,}" if count else name)
        self.captures.refresh()
        if self.drafts and self.tabs[1].isChecked():
            if (attics := self.context.workspace.attics) != self._attics:
                self._attics = attics
                self.drafts.set_attics(attics)
            else:
                self.drafts.refresh()

    def take_focus(self) -> None:
        if self.drafts and self.tabs[1].isChecked():
            self.drafts.setFocus()
        else:
            self.captures.take_focus()

    def _changed(self) -> None:
        if self.isVisible():
            self.refresh()

    def _switched(self, to_drafts: bool) -> None:
        if to_drafts and not self.drafts:
            self.drafts = DraftsView(self.context.services)
            self.drafts.count_changed.connect(lambda _: self._inbox.count_drafts())
            self.drafts.note_requested.connect(self._open_note)
            self._stack.addWidget(self.drafts)
        self._stack.setCurrentIndex(to_drafts)
        self.refresh()
        self.take_focus()
