"""The list beside the note: every view that is a list of notes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from attic import Attic, Change
from attic.actions.browsing.api import ALL, DOCUMENTS, ROOT, SORTS, Address, Entry, View
from attic_app.desktop.model.checkouts import UNCOMMITTED
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import name_of
from attic_app.desktop.pages.code.file_completion import FileCompletion
from attic_app.desktop.pages.code.index_offer import IndexOffer
from attic_app.desktop.pages.library.detail import Detail
from attic_app.desktop.pages.library.list_pane import ListPane
from attic_app.desktop.pages.library.listing import Listing
from attic_app.desktop.pages.page import Context, Page
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.layouts import Splitter, row
from attic_app.desktop.widgets.picker import Choice, by_name

if TYPE_CHECKING:
    from attic_app.desktop.note.pane import NotePane
    from attic_app.desktop.pages.code.tree import CodePane

# While typing, the note waits for a pause: drawing it takes longer than a keystroke may.
_PAUSE_MS = 250


class NotesPage(Page):
    def __init__(self, context: Context, note_menu: QMenu) -> None:
        super().__init__(context)
        self.list_pane = ListPane(context.services, context.workspace)
        self.list, self.search = self.list_pane.list, self.list_pane.search
        self.detail = Detail(context, note_menu)
        self.listing = Listing(context, self.list_pane)
        self.splitter = Splitter(self.list_pane, self.detail, 0.42)
        self.setLayout(row(self.splitter))
        self.selection: list[Entry] = []
        self._targets: list[Entry] | None = None
        self._note_menu = note_menu
        self._wanted: Address | None = None
        self._acted_on: set[Address] = set()
        self._last_row = -1
        self._enter_waits = self._narrow = False
        self.in_note = False
        """Where there is room for one pane only: whether it is the note, and not the list."""
        self._show_soon = Soon(self, self._show_selection)
        self.code: CodePane | None = None
        self.completion = FileCompletion(context, self.search)
        self.index_offer = IndexOffer(context)
        self.list_pane.notices.addWidget(self.index_offer)
        self._connect()

    @property
    def targets(self) -> list[Entry]:
        """The selected notes that a command can change: not a sibling worktree's."""
        if self._targets is None:
            addresses = dict.fromkeys(entry.address for entry in self.selection)
            self._targets = list(filter(None, map(self.context.workspace.entry, addresses)))
        return self._targets

    @property
    def document(self) -> Entry | None:
        """The one that is selected. It is no target: it has no header, and stays where it is."""
        only = self.selection[0] if len(self.selection) == 1 else None
        return only if only and only.is_document else None

    def act_on_shown(self, act: Callable[[list[Entry]], object]) -> None:
        """The one way in for a key or button that writes. Before the note is shown, nothing."""
        self._show_selection_now()
        if (
            (self.targets or self.document)
            and self.isVisible()
            and self.detail.shows(self.selection)
        ):
            self._acted_on = {entry.address for entry in self.targets}
            act(self.targets)

    def enter(self, place: Place) -> None:
        if place.view.name == "code":
            self._made_tree().enter(place.view.value)
        if self.code:
            self.code.setVisible(place.view.name == "code")
        self.index_offer.consider(wanted=place.view == UNCOMMITTED)
        self._fill_list(place)

    def _fill_list(self, place: Place) -> None:
        self.listing.view, self.listing.query = place.view, place.query
        self._wanted, self.selection, self._targets = place.note, [], None
        if self.search.text() != place.query:
            self.search.setText(place.query)
        self._show_pane(in_note=place.note is not None)
        self._show_soon.stop()
        self.listing.forget()
        self.listing.fill()

    def refresh(self) -> None:
        self.listing.fill()
        if self.code and not self.code.isHidden():
            self.code.refresh()
        if self.detail.pane:
            self.detail.pane.refresh_links()

    def take_focus(self) -> None:
        if self.list_pane.isHidden():
            self.detail.setFocus()
            self.detail.with_pane(lambda pane: pane.focus_content())
        elif self.code and not self.code.isHidden() and not self.listing.query:
            self.code.setFocus()
        else:
            self.list_pane.focus_list()

    def show_list(self) -> None:
        if self._narrow and self.detail.pane and self.detail.is_editing:
            self.detail.pane.close_editor()  # or typing would go on in it, unseen
        self._show_pane(in_note=False)
        self.list_pane.focus_list()

    def set_narrow(self, narrow: bool) -> None:
        if narrow != self._narrow:
            self._narrow = narrow
            self._show_pane(
                in_note=self.detail.is_editing
                or self.detail.isAncestorOf(self.focusWidget() or self)
            )

    def _show_pane(self, *, in_note: bool) -> None:
        was, self.in_note = self.in_note, in_note
        self.detail.setVisible(in_note or not self._narrow)
        self.list_pane.setVisible(not (in_note and self._narrow))
        if self._narrow and was != in_note:
            self.state_changed.emit()

    def sort_by(self, sort: str) -> None:
        self.listing.sort = sort
        self._wanted = self.context.navigator.place.note
        self.listing.fill()

    def new_note(self, title: str = "", attic: Attic | None = None) -> None:
        projects = self.context.workspace.projects
        if not attic and len(projects) > 1:
            choices = [
                Choice(name_of(folder), "folder", partial(self.new_note, title, each.attic), folder)
                for folder, each in projects.items()
            ]
            self.context.picker.open("New note in which project?", by_name(choices))
            return
        if not self.isVisible():
            self.context.navigator.show_view(ALL)
        self._show_soon.stop()
        self._select([])
        self.detail.new_note(attic or next(iter(projects.values())).attic, title)

    def open_note(self, attic: Attic, key: str) -> None:
        """Stays in this view if the note is in it."""
        address, navigator = (str(attic.project), key), self.context.navigator
        if self.isVisible() and self.list.rows.rows_of({address}):
            navigator.go(navigator.place._replace(note=address))
        elif entry := self.context.workspace.note_or_document(address):
            navigator.show_note(entry)

    def _connect(self) -> None:
        context = self.context
        self.search.textChanged.connect(self._typed)
        self.search.returnPressed.connect(self._entered)
        self.search.stepped.connect(self.list.step)
        self.search.escaped.connect(self._escaped)
        self.list.picked.connect(self._picked)
        self.list.entered.connect(self._focus_note)
        self.list.clicked.connect(self._clicked)
        self.list.left_upwards.connect(self.search.setFocus)
        self.list.doubleClicked.connect(context.actions["edit"].trigger)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        self.list_pane.new.clicked.connect(context.actions["new"].trigger)
        self.list_pane.sorts.addActions([context.actions[f"sort_{sort}"] for sort in SORTS])
        self.listing.filling.connect(self._remember_row)
        self.listing.filled.connect(self._reselect)
        self.detail.asked.connect(self._show_selection_now)
        self.detail.pane_made.connect(self._connect_pane)
        context.workspace.indexing.progressed.connect(self.list_pane.show_progress)
        context.workspace.indexing.changed.connect(self._index_changed)
        context.workspace.document_indexing.changed.connect(self._index_changed)
        context.workspace.switched.connect(self.detail.forget)
        context.checkouts.changed.connect(self._checkout_changed)
        context.services.written.connect(self._wrote)
        context.services.undone.connect(self._undid)

    def _made_tree(self) -> CodePane:
        if not self.code:
            from attic_app.desktop.pages.code.tree import CodePane

            self.code = CodePane(self.context)
            self.code.list.picked.connect(self._path_picked)
            self.code.list.entered.connect(self.list_pane.focus_list)
            self.list_pane.stacked.insertWidget(0, self.code)
            self.list_pane.stacked.setSizes([4800, 5200])
        return self.code

    def _path_picked(self, path: str) -> None:
        place = Place(View("code", "" if path == ROOT else path), self.listing.query)
        self.context.navigator.record(place, step=True)
        self._fill_list(place)

    def _checkout_changed(self) -> None:
        is_about_git = self.listing.view == UNCOMMITTED
        self.index_offer.consider(wanted=is_about_git)
        if self.isVisible() and (is_about_git or not self.list.rows.entries):
            self.listing.fill()

    def _connect_pane(self, pane: NotePane) -> None:
        pane.note_requested.connect(self.open_note)
        pane.search_requested.connect(lambda text: self.context.navigator.go(Place(ALL, text)))
        pane.new_requested.connect(self.context.actions["new"].trigger)
        pane.left.connect(self.show_list)
        pane.mode_changed.connect(self._mode_changed)

    def _mode_changed(self) -> None:
        if not self.selection and not self.detail.is_editing:
            self._show_soon.start(0)  # a new note was saved or given up
        if self._narrow and self.detail.is_editing and not self.in_note:
            self._show_pane(in_note=True)
            self.detail.with_pane(lambda pane: pane.resume_typing())
        self.state_changed.emit()

    def _typed(self, text: str) -> None:
        if text != self.listing.query:
            # Clearing the search keeps the note that it found.
            self._wanted = None if text.strip() else self.context.navigator.place.note
            place = Place(self.listing.view, text, self.context.navigator.place.note)
            self.context.navigator.record(place, step=not self.listing.query)
            self.listing.query, self._enter_waits = text, False
            self.listing.fill()

    def _entered(self) -> None:
        """Enter opens the match, or starts the note that is missing."""
        query = self.listing.query.strip()
        found = self.list.rows.found
        unsure = query and not found.entries and not found.ranking and self.context.workspace.attics
        self._enter_waits = bool(self.listing.pending or unsure)
        if self._enter_waits:
            return
        if found.entries:
            self._picked() if self.selection else self.list.step(1)
            self.list.setFocus()
        elif found.elsewhere or (query and self.listing.view.name == DOCUMENTS.name):
            self.context.navigator.go(Place(ALL, self.listing.query))
        elif query:
            self.new_note(query)

    def _escaped(self) -> None:
        self.take_focus()
        self.search.clear()

    def _index_changed(self) -> None:
        if self.isVisible() and self.listing.query.strip():
            self.listing.fill()
        elif self.detail.pane:
            self.detail.pane.refresh_links()

    def _remember_row(self) -> None:
        self._last_row = self.list.current_row if self.selection else -1

    def _reselect(self, new: bool) -> None:
        rows, editing = self.list.rows, self.detail.is_editing
        wanted = rows.rows_of({self._wanted})[:1] if self._wanted else []
        if wanted or (rows.entries and self.context.workspace.loaded):
            self._wanted = None
        kept = [] if new else rows.rows_of({entry.address for entry in self.selection})
        if len(self.selection) == 1 and len(kept) > 1:  # one note, logged as several decisions
            kept = [min(kept, key=lambda place: abs(place - self._last_row))]
        chosen = wanted or kept
        if not chosen and rows.entries and (new or not editing):
            chosen = [0 if new else min(max(self._last_row, 0), len(rows.entries) - 1)]
        lost = {entry.address for entry in self.selection} - self._acted_on
        if lost and not (new or wanted or kept):
            self.detail.veil.allow_a_glance()  # another program took the note away
        self._select(chosen, scroll=new or bool(wanted))
        if new and self.search.hasFocus():
            self._show_soon.start(_PAUSE_MS)
        elif not self.detail.pane:
            self._show_soon.start(0)  # the rows are painted before the pane is imported
        elif not self._show_soon.isActive():
            self._show_selection()
        if self._enter_waits:
            self._entered()

    def _select(self, rows: list[int], *, scroll: bool = False) -> None:
        self.list.select(rows, current=self._last_row, scroll=scroll)
        self.selection = self.list.selected()
        self._record(step=False)

    def _picked(self) -> None:
        self.selection, self._wanted, self._acted_on = self.list.selected(), None, set()
        self.detail.veil.expect()
        self._record(step=len(self.selection) == 1)
        self._show_selection()

    def _record(self, step: bool) -> None:
        navigator, self._targets = self.context.navigator, None
        if len(self.selection) == 1 and navigator.place.view == self.listing.view:
            navigator.record(navigator.place._replace(note=self.selection[0].address), step=step)
        self.state_changed.emit()

    def _show_selection_now(self) -> None:
        if self._show_soon.isActive():
            self._show_selection()

    def _show_selection(self) -> None:
        self._show_soon.stop()
        found, projects = self.list.rows.found, self.context.workspace.projects
        if len(self.selection) > 1:
            self.detail.show_several(self.selection)
        elif self.selection:
            entry = self.selection[0]
            if project := projects.get(entry.project):
                self.detail.show_note(project.attic, entry, self.listing.query, found)
            elif entry.project in found.borrowed:
                sibling = Attic(entry.project, self.context.services.settings)
                self.detail.show_note(sibling, entry, self.listing.query, found)
        elif not self.detail.is_editing and self.context.workspace.loaded:
            self.detail.show_nothing("No note selected")

    def _focus_note(self) -> None:
        if len(self.selection) == 1:
            self._show_pane(in_note=True)
            self.detail.with_pane(lambda pane: pane.focus_content())

    def _clicked(self) -> None:
        if self._narrow and not QGuiApplication.keyboardModifiers():
            self._focus_note()

    def _offer_menu(self, point: QPoint) -> None:
        if self.selection:
            self._note_menu.popup(self.list.viewport().mapToGlobal(point))

    def _wrote(self, attic: Attic, changes: list[Change]) -> None:
        if str(attic.project) in self.list.rows.found.borrowed:
            self.detail.forget()  # no catalog follows a sibling worktree
        elif changes and changes[0].action in ("rename", "merge") and self.isVisible():
            was = {(str(attic.project), each.previous.key) for each in changes[:2] if each.previous}
            if any(entry.address in was for entry in self.selection):
                self._wanted = (str(attic.project), changes[0].note.key)

    def _undid(self, attic: Attic, changes: list[Change]) -> None:
        if changes and self.isVisible():
            self._wanted = (str(attic.project), changes[0].note.key)
