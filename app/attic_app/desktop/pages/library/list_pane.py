"""The middle pane: the search field, the list of notes, and the strips around it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QProgressBar, QSizePolicy, QWidget

from attic_app.desktop.model.search_model import SearchModel
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.pages.library.note_list import NoteList
from attic_app.desktop.pages.library.search_field import SearchField
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import ElidedLabel, button, frame, header, icon_button, label
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import Stretch, clear, column, holder, row, split, stack


class ListPane(QWidget):
    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__()
        theme = services.theme
        self.search = SearchField(services)
        self.new = icon_button(theme, "plus", "New note")
        self.list = NoteList(services, workspace)
        self.empty = EmptyState(theme)
        self.heading = ElidedLabel(role="section")
        self.summary = ElidedLabel(role="small")
        self.sort = icon_button(theme, "sort", "Sort by")
        self.sort.setProperty("role", "quiet")
        self.sort.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.sorts = QMenu(self.sort)
        self.sort.setMenu(self.sorts)
        self.correction = ElidedLabel(role="small")
        self.correction.setProperty("tone", "accent")
        self.correction.setContentsMargins(20, 0, 12, 4)
        self.correction.hide()
        self._body = stack(self.list, self.empty)
        self._chips = row(margins=(12, 8, 12, 8), spacing=4)
        self.facets = frame("footer", self._chips)
        self.facets.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.facets.hide()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Indexing")
        self.progress = label(role="small")
        self._building = frame("footer", column(self.progress, self._bar, margins=(20, 8, 20, 12)))
        self._building.hide()
        model = SearchModel.of(services)
        self.offer = frame(
            "footer",
            row(
                button(f"Search by meaning too ({model.size} download)", model.install, "link"),
                margins=(12, 8, 12, 8),
            ),
        )
        self.offer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.offer.hide()
        self._under_way: dict[str, tuple[int, int]] = {}
        model.changed.connect(self.offer.hide)
        model.progressed.connect(self._show_download)
        workspace.indexing.embedded.connect(self._show_embedding)
        above = row(self.heading, self.summary, None, self.sort, margins=(20, 6, 12, 4), spacing=6)
        parts = (self.correction, Stretch(self._body), self.facets, self.offer, self._building)
        self.notices = column(spacing=0)
        self.stacked = split(holder(column(self.notices, above, *parts, spacing=0)))
        """The Code view puts its tree on top."""
        self.stacked.setOrientation(Qt.Orientation.Vertical)
        self.setLayout(column(header(self.search, self.new), Stretch(self.stacked), spacing=0))
        self.setMinimumWidth(260)

    def show_list(self, shown: bool) -> None:
        had_focus = any(part.hasFocus() for part in (self, self.list, self.empty.button))
        self._body.setCurrentWidget(self.list if shown else self.empty)
        if had_focus:
            self.focus_list()

    def focus_list(self) -> None:
        # The pane itself holds the focus for an empty list, so that letters stay commands.
        (self.list if self._body.currentWidget() is self.list else self).setFocus()

    def show_correction(self, corrected: str | None) -> None:
        self.correction.setText(f"Showing results for “{corrected}”" if corrected else "")
        self.correction.setVisible(bool(corrected))

    def show_progress(self, done: int, total: int) -> None:
        self._show_work("Indexing {:,} of {:,} notes", done, total)

    def _show_embedding(self, done: int, total: int) -> None:
        self._show_work("Reading {:,} of {:,} notes for meaning", done, total)

    def _show_download(self, done: int, total: int) -> None:
        self._show_work("Downloading the model: {} of {} MB", round(done / 1e6), round(total / 1e6))

    def _show_work(self, words: str, done: int, total: int) -> None:
        """Of several things under way, the one that began first."""
        self._under_way[words] = done, total
        if not total:
            del self._under_way[words]
        self._building.setVisible(bool(self._under_way))
        if self._under_way:
            words, (done, total) = next(iter(self._under_way.items()))
            self._bar.setRange(0, total)
            self._bar.setValue(done)
            self.progress.setText(words.format(done, total))

    def show_facets(
        self, facets: Sequence[tuple[str, str]], narrow: Callable[[str], object]
    ) -> None:
        """Each is a chip's words and the search term it adds. As many as fit are shown."""
        clear(self._chips)
        room = self.width() - 24
        for words, term in facets:
            chip = button(words, partial(narrow, term), "chip")
            chip.setAccessibleName(f"Narrow to {words}")
            chip.ensurePolished()
            room -= chip.sizeHint().width() + 4
            if room < 0:
                chip.deleteLater()
                break
            self._chips.addWidget(chip)
        self._chips.addStretch(1)
        self.facets.setVisible(bool(facets))
