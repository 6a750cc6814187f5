"""The reading side of the note pane: its header, find bar, outline and page."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QToolButton, QWidget

from attic import Attic, Note
from attic.actions.browsing.api import Entry
from attic.freshness.verdict import Verdict
from attic.text.naming import title_for
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.note.evidence.evidence_panel import EvidencePanel
from attic_app.desktop.note.reader.body_view import ScrollPlace
from attic_app.desktop.note.reader.find_bar import MOST_MATCHES, FindBar
from attic_app.desktop.note.reader.marks import PageMarks
from attic_app.desktop.note.reader.note_page import NotePage
from attic_app.desktop.note.reader.outline import OutlineList
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.basics import ElidedLabel, button, header, icon_button, restyle
from attic_app.desktop.widgets.layouts import Stretch, column, row
from attic_app.desktop.widgets.text_views import (
    Span,
    qt_spans,
    reveal,
)

Highlights = Callable[[str], Iterable[Span]]
_REMEMBERED = 100
_SIDE_BY_SIDE = 640


class Reader(QWidget):
    edit_requested = Signal()
    note_requested = Signal(object, str)
    create_requested = Signal(object, str)
    left = Signal()

    def __init__(self, services: Services, workspace: Workspace, banner: QWidget) -> None:
        super().__init__()
        self._services, self._workspace, theme = services, workspace, services.theme
        self.card = EvidencePanel(services)
        self.page = NotePage(services, self.card, workspace)
        self.marks = PageMarks(self.page)
        self.find_bar = FindBar(theme, self.page, lambda: self.page.cut_short)
        self.outline = OutlineList(self.page)
        self._highlights: Highlights | None = None
        self._verdict: Verdict | None = None
        self._found: list[Span] = []
        self._seek_match = False
        self._places: dict[tuple[object, str], ScrollPlace | str] = {}
        self._asking = Soon(self, self._ask_related, 120)  # not while j is held down

        self.handle = ElidedLabel(role="mono")
        self._before, self._after = row(spacing=0), row(spacing=2)
        self.copy_button = icon_button(theme, "copy", "Copy handle", self.copy_handle)
        self.outline_button = icon_button(theme, "list", "Outline", self.toggle_outline)
        self.outline_button.setCheckable(True)
        self.edit_button = button("Edit", self.edit_requested.emit, "flat")
        theme.set_icon(self.edit_button, "edit")
        names = (self._before, 4, self.handle, self.copy_button)
        top = header(*names, None, self.edit_button, self.outline_button, self._after)
        self._split = row(self.page, self.outline, spacing=0)
        self.setLayout(column(top, self.find_bar, banner, Stretch(self._split), spacing=0))
        self.setFocusProxy(self.page)

        self.card.edit_requested.connect(self.edit_requested)
        self.card.marked.connect(self.marks.set)
        self.card.revealed.connect(self.marks.reveal)
        self.page.begun.connect(self._show_card)
        self.page.loaded.connect(self._loaded)
        self.page.note_clicked.connect(self._follow)
        self.page.key_clicked.connect(self._open)
        self.page.task_clicked.connect(self._tick)
        self.find_bar.changed.connect(self._mark)

    def set_actions(self, before: Sequence[QAction], after: Sequence[QAction], more: QMenu) -> None:
        for box, actions in ((self._before, before), (self._after, after)):
            for action in actions:
                box.addWidget(made := QToolButton())
                made.setDefaultAction(action)
                made.setAccessibleName(action.iconText())
                made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._after.addWidget(made_more := icon_button(self._services.theme, "more", "More"))
        made_more.setMenu(more)

    def show_note(
        self, attic: Attic, note: Note, verdict: Verdict | None, highlights: Highlights | None
    ) -> None:
        page, old = self.page, self.page.note
        old_name = (page.attic.project, old.slug) if old and page.attic else None
        same = old_name == (attic.project, note.slug)
        searched, self._highlights = highlights != self._highlights, highlights
        self.handle.setText(_name_of(note))
        self._verdict = verdict
        if same and highlights:
            page.unfold()
        if same and old and (old.key, old.version) == (note.key, note.version):
            self._show_card()
            if searched and not page.loading:
                self._seek_match = True
                self._ask_highlights()
            return
        if old_name:
            self._remember(old_name, page.place())
        at = self._places.get((attic.project, note.slug))
        self._seek_match = not same and not isinstance(at, str)
        self._services.background.cancel((self, "highlights"))
        if not same:
            page.toggled = None if highlights or not self.find_bar.isHidden() else frozenset()
        page.show_note(attic, note, at)

    def refresh_links(self) -> None:
        self.page.refresh_links()
        self._asking.start()

    def toggle_outline(self) -> None:
        opening = self.outline.isHidden()
        self.outline.setVisible(opening)
        self.outline_button.setChecked(opening)
        self.outline.refresh()
        self._fit_outline()
        (self.outline if opening else self.page).setFocus()

    def copy_handle(self) -> None:
        if note := self.page.note:
            self._services.copy(_name_of(note), f"Copied {_name_of(note)}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif not self.find_bar.isHidden():
            self.find_bar.finish()
        elif self.outline.hasFocus():
            self.toggle_outline()
        else:
            self.left.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_outline()

    def _fit_outline(self) -> None:
        ways, outline = QBoxLayout.Direction, self.outline
        beside = self.width() >= _SIDE_BY_SIDE
        self._split.setDirection(ways.LeftToRight if beside else ways.BottomToTop)
        rows = min(outline.count(), 5) * outline.sizeHintForRow(0) + 18
        outline.setMaximumSize(*((200, 16_777_215) if beside else (16_777_215, rows)))
        restyle(outline, side="right" if beside else "top")

    def _remember(self, name: tuple[object, str], place: ScrollPlace | str) -> None:
        self._places.pop(name, None)
        self._places[name] = place
        if len(self._places) > _REMEMBERED:
            del self._places[next(iter(self._places))]

    def _show_card(self) -> None:
        """Not before the text is there, or it would sit on the page of the note before."""
        if self.page.attic and self.page.note and not self.page.waiting:
            self.card.show_note(self.page.attic, self.page.note, self._verdict)
            self.page.references.judged(self.page.attic, self.page.note, self._verdict)

    def _loaded(self) -> None:
        self._found = []
        self.page.refresh_links()  # other notes may have changed while it loaded
        self.find_bar.refresh()
        self._ask_highlights()
        self._asking.start()
        self._fit_outline()

    def _ask_highlights(self) -> None:
        if highlights := self._highlights:
            text = self.page.toPlainText()
            work = partial(_matches, highlights, text)
            self._services.background.read(work, self._show_found, channel=(self, "highlights"))
        else:
            self._services.background.cancel((self, "highlights"))
            self._show_found([])

    def _show_found(self, spans: list[Span]) -> None:
        self._found = spans
        self._mark()
        if spans and self._seek_match:
            reveal(self.page, spans[0][0])
        self._seek_match = False

    def _mark(self) -> None:
        finding = not self.find_bar.isHidden()
        if finding:
            self.page.unfold()
        self.page.marks = self.find_bar.matches if finding else self._found
        self.page.current_mark = self.find_bar.current
        self.page.viewport().update()

    def _ask_related(self) -> None:
        attic, note = self.page.attic, self.page.note
        if attic and note:
            self._workspace.related(attic, note, partial(self._show_related, note))

    def _show_related(self, note: Note, related: Sequence[Entry]) -> None:
        if self.page.note is note:
            self.page.set_related(related)

    def _follow(self, slug: str, heading: str) -> None:
        attic, note = self.page.attic, self.page.note
        if not (attic and note):
            return
        if not (entry := self._workspace.find(attic, slug)):
            create = partial(self.create_requested.emit, attic, title_for(slug))
            self._services.toast(f"There is no note called {slug}.", action=("Write it", create))
        elif entry.key == note.key:
            self.page.show_heading(heading)
        else:
            if heading:
                self._remember((attic.project, entry.slug), heading)
            self._open(entry.key)

    def _open(self, key: str) -> None:
        self.note_requested.emit(self.page.attic, key)

    def _tick(self, line: int, done: bool) -> None:
        attic, note = self.page.attic, self.page.note
        if attic and note:
            self.page.show_task(line, done)
            self._services.write(
                attic, partial(attic.editing.tick, note, line, done), failed=self._untick
            )

    def _untick(self, error: Exception) -> None:
        self.page.show_again()
        self._services.report(error)


def _name_of(note: Note) -> str:
    return note.file if note.is_document else note.handle


def _matches(highlights: Highlights, text: str) -> list[Span]:
    return qt_spans(text, islice(highlights(text), MOST_MATCHES))
