"""Fills the list for a view and a search, and says why when it is empty."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from attic.actions.browsing.api import (
    ALL,
    DOCUMENTS,
    SORTS,
    Address,
    Entry,
    Found,
    Match,
    Snapshot,
    View,
    citing,
    documents_of,
    find_by_title,
    listed,
    shown,
    timeline,
)
from attic.text.plain import counted
from attic_app.desktop.model.checkouts import UNCOMMITTED
from attic_app.desktop.model.indexing import Indexing
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.search_model import SearchModel
from attic_app.desktop.pages.library.list_pane import ListPane
from attic_app.desktop.pages.page import Context
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.messages import Choice

_EMPTY = {
    "pinned": ("pin", "Nothing is pinned", "Press P on a note to keep it at the top of the list."),
    "uncommitted": ("commit", "Every note is committed", "New and changed ones are listed here."),
    "code": ("code", "No note cites this", ""),
    "archive": ("archive", "The archive is empty", "Notes that no longer hold are kept here."),
}
_FACETS_AFTER_MS = 250
_MEANING_AFTER_MS = 120
_Answer = tuple[Found, dict[Address, Match]]


class Listing(QObject):
    filling = Signal()
    filled = Signal(bool)
    """Whether these rows answer a new question, and are not the old ones brought up to date."""

    def __init__(self, context: Context, pane: ListPane) -> None:
        super().__init__(pane)
        self._context, self._pane = context, pane
        self.view, self.query, self.sort = ALL, "", SORTS[0]
        self.pending = False
        self._answered: object = None
        self._facets_soon = Soon(self, self._show_facets, _FACETS_AFTER_MS)
        self._meaning_soon = Soon(self, self._refine, _MEANING_AFTER_MS)
        self._model = SearchModel.of(context.services)

    @property
    def _indexing(self) -> Indexing:
        workspace = self._context.workspace
        is_documents = self.view.name == DOCUMENTS.name
        return workspace.document_indexing if is_documents else workspace.indexing

    def forget(self) -> None:
        """The next rows start at the top, whatever they answer."""
        self._answered = None

    def fill(self) -> None:
        workspace, background = self._context.workspace, self._context.services.background
        snapshots, searcher = self._snapshots(), self._indexing.searcher
        asked = (self.query, self.view, self.sort, snapshots)
        background.cancel(self)
        self._meaning_soon.stop()
        if not self.query.strip():
            is_timeline = self.view.name == "decisions"
            rows = timeline(snapshots) if is_timeline else listed(self.view, self.sort, snapshots)
            self._take((Found(rows if workspace.loaded else self._first_rows(rows)), {}))
        elif searcher:
            self.pending = True
            is_same = self._answered == (self.view, self.query, self.sort)
            if is_same and self._pane.list.rows.found.by_meaning:
                self._refine()  # or the rows would jump to the order of words and back
            else:
                background.read(self._search(meaning=False), self._take_words, channel=self)
        else:
            self._take((find_by_title(*asked), {}))

    def _snapshots(self) -> dict[str, Snapshot]:
        context = self._context
        return (
            context.checkouts.snapshots()
            if self.view == UNCOMMITTED
            else context.workspace.snapshots
        )

    def _first_rows(self, rows: list[Entry]) -> list[Entry]:
        """While a large store is read: the top of its list, if that is where the window opens."""
        snapshot = self._context.workspace.snapshots.get(self._context.workspace.choice)
        if not snapshot or (self.view, self.sort) != (ALL, SORTS[0]):
            return rows
        in_hand = self._context.navigator.place.note
        is_in_sight = not in_hand or any(e.address == in_hand for e in snapshot.first_rows)
        return list(snapshot.first_rows) if is_in_sight else rows

    def _search(self, *, meaning: bool) -> Callable[[], _Answer]:
        workspace, in_sight = self._context.workspace, self._pane.list.rows_in_sight()
        searcher, snapshots = self._indexing.searcher, self._snapshots()
        asked, documents = (self.query, self.view, self.sort), documents_of(snapshots)
        snapshots = documents if self.view.name == DOCUMENTS.name else snapshots
        further = workspace.document_indexing.searcher if self.view == ALL else None

        def search() -> _Answer:
            assert searcher
            found = searcher.find(*asked, snapshots, meaning=meaning)
            if further:
                found = found.followed_by(further.find(*asked, documents, meaning=meaning))
            return found, found.matches(found.entries[:in_sight])

        return search

    def _take_words(self, answer: _Answer) -> None:
        has_model = self._context.workspace.indexing.has_model
        if has_model:
            self._meaning_soon.start()
        # Enter would start a new note, when meaning may yet find one.
        self._take(answer, pending=has_model and not answer[0].entries)

    def _refine(self) -> None:
        """In a pause of the typing. The same question's rows keep their selection and scroll."""

        def take(answer: _Answer) -> None:
            if answer[0].by_meaning or self.pending:
                self._take(answer)

        if self._indexing.searcher:
            self._context.services.background.infer(self._search(meaning=True), take, channel=self)

    def _take(self, answer: _Answer, *, pending: bool = False) -> None:
        (found, matches), pane = answer, self._pane
        question = (self.view, self.query, self.sort)
        new, self._answered, self.pending = question != self._answered, question, pending
        searching = bool(self.query.strip())
        is_timeline = self.view.name == "decisions" and not searching
        self.filling.emit()
        pane.list.show_rows(found, matches, timeline=is_timeline, keep_scroll=not new)
        pane.heading.setText(title_of(self.view))
        summary = f"{len(found.entries):,}"
        if searching:
            summary = counted(len(found.entries), "result") + ("" if found.ranking else " by title")
        elif self.view.name == "code" and self.view.value:
            inside, around = citing(self.view.value, found.entries)
            summary = f"{len(inside):,}" + f" · {len(around):,} on a folder above" * bool(around)
        pane.summary.setText(summary if self._context.workspace.loaded else "")
        pane.sort.setText("Date" if is_timeline else self.sort.capitalize())
        pane.sort.setEnabled(not is_timeline)
        pane.show_correction(found.correction)
        if not found.entries:
            self._explain(found)
        pane.show_list(bool(found.entries))
        found_nothing = bool(found.ranking) and not (found.entries or found.elsewhere)
        pane.offer.setVisible(found_nothing and not (self._model.busy or self._model.installed))
        if searching and found.entries:
            self._facets_soon.start()
        else:
            self._facets_soon.stop()
            pane.facets.hide()
        self.filled.emit(new)

    def _explain(self, found: Found) -> None:
        context, empty = self._context, self._pane.empty
        new_note = ("New note", context.actions["new"].trigger)
        everywhere = partial(context.navigator.go, Place(ALL, self.query))
        if not context.workspace.loaded:
            empty.set("clock", "Reading the notes…")
        elif self.view.name == DOCUMENTS.name:
            self._explain_documents(everywhere)
        elif (elsewhere := context.checkouts.elsewhere) and not self.query.strip():
            action: Choice = ("New note here", new_note[1])
            if there := next((each.checked_out for each in elsewhere if each.checked_out), None):
                action = (f"Open {there.name}", partial(context.workspace.add, there))
            empty.set(
                "branch", "No notes on this branch", context.checkouts.where_notes_are(), action
            )
        elif found.elsewhere:
            detail = f"{counted(found.elsewhere, 'note')} found outside {title_of(self.view)}."
            empty.set("search", "No match here", detail, ("Search all notes", everywhere))
        elif self.query.strip():
            start = ("Start this note", self._pane.search.returnPressed.emit)
            empty.set(
                "search", "No note matches", "Press Enter to start one with this title.", start
            )
        elif self.view.name == "decisions":
            detail = "A note of the kind “decision” goes on this timeline, with its reason."
            empty.set("decision", "No decisions yet", detail, new_note)
        elif self.view != ALL:
            why = _EMPTY.get(self.view.name, ("note", "No such notes now", ""))
            empty.set(*why, ("Show all notes", everywhere))
        elif context.workspace.awaits_documents and context.workspace.figures.documents:
            empty.set("refresh", "Checking the project's documents…", "", new_note)
        elif context.workspace.attics:
            detail = "Write down what you would not want to work out twice."
            empty.set("note", "No notes yet", detail, new_note)
        else:
            detail = "The first note makes a .attic folder here, to commit with the code."
            empty.set("attic", "No attic here yet", detail, new_note)

    def _explain_documents(self, everywhere: Callable[[], object]) -> None:
        workspace, empty = self._context.workspace, self._pane.empty
        problems = [s.problem for s in documents_of(workspace.snapshots).values() if s.problem]
        if problems:
            again = ("Try again", workspace.refresh)
            empty.set("alert", "The documents cannot be listed", problems[0], again, "danger")
        elif self.query.strip():
            empty.set("search", "No document matches", "", ("Search everything", everywhere))
        elif workspace.awaits_documents:
            empty.set("clock", "Reading the documents…")
        else:
            detail = "CLAUDE.md, AGENTS.md, rules, decision records and READMEs are checked here."
            empty.set("file", "No such documents", detail, ("Show all notes", everywhere))

    def _show_facets(self) -> None:
        def show(facets: list[tuple[str, int]]) -> None:
            chips = [
                (f"{term.replace('tag:', '#', 1).removeprefix('kind:')}  {number:,}", term)
                for term, number in facets
            ]
            self._pane.show_facets(chips if self.query.strip() else [], self._narrow)

        work = self._pane.list.rows.found.facets
        self._context.services.background.read(work, show, channel=(self, "facets"))

    def _narrow(self, term: str) -> None:
        self._context.navigator.go(Place(self.view, f"{self.query.rstrip()} {term} "))


def title_of(view: View) -> str:
    named = {"tag": f"#{view.value}", "kind": f"{view.value.capitalize()}s", "badge": view.value}
    named |= {"code": shown(view.value) or "All cited code", "uncommitted": "Not committed"}
    named[DOCUMENTS.name] = " · ".join(filter(None, ("Project docs", view.value)))
    return named.get(view.name) or ("All notes" if view.name == "all" else view.name.capitalize())
