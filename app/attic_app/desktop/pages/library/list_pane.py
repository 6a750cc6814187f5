"""The middle pane: the search field, the list, and the lines that say what is in it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QLineEdit,
    QMenu,
    QProgressBar,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.pages.library.note_list import NoteList
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import (
    ElidedLabel,
    button,
    clear,
    column,
    frame,
    header,
    icon_button,
    label,
    row,
)
from attic_app.desktop.widgets.empty_state import EmptyState


class SearchField(QLineEdit):
    stepped = Signal(int)
    escaped = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.setProperty("role", "search")
        self.setPlaceholderText("Search or create…")
        self.setAccessibleName("Search notes")
        self.setMaxLength(1000)
        self.setAcceptDrops(False)
        glass, self._wipe = QAction("Search", self), QAction("Clear the search", self)
        services.theme.set_icon(glass, "search")
        services.theme.set_icon(self._wipe, "close")
        self.addAction(glass, QLineEdit.ActionPosition.LeadingPosition)
        self.addAction(self._wipe, QLineEdit.ActionPosition.TrailingPosition)
        self._wipe.setVisible(False)
        self._wipe.triggered.connect(self.clear)
        self.textChanged.connect(self._offer_wipe)

    def event(self, event: QEvent) -> bool:
        # With nothing typed, Ctrl+Z is the window's.
        overriding = event.type() == QEvent.Type.ShortcutOverride and not self.text()
        if (
            overriding
            and isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Undo)
        ):
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def _offer_wipe(self, text: str) -> None:
        self._wipe.setVisible(bool(text))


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
        self._body = QStackedWidget()
        self._body.addWidget(self.list)
        self._body.addWidget(self.empty)
        self._chips = row(margins=(12, 8, 12, 8), spacing=4)
        self.facets = frame("footer", self._chips)
        self.facets.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.facets.hide()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Indexing")
        self.progress = label(role="small")
        self._building = frame("footer", column(self.progress, self._bar, margins=(20, 8, 20, 12)))
        self._building.hide()
        above = row(self.heading, self.summary, None, self.sort, margins=(20, 6, 12, 4), spacing=6)
        parts = (self.correction, self._body, self.facets, self._building)
        self.setLayout(column(header(self.search, self.new), above, *parts, spacing=0))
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
        self._bar.setRange(0, max(total, 1))
        self._bar.setValue(done)
        self.progress.setText(f"Indexing {done:,} of {total:,} notes")
        self._building.setVisible(total > 0)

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
