"""The list of notes: selection, keys and the snippets of the rows in sight."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from attic.actions.browsing.api import Address, Entry, Found, Match
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.pages.library.rows import NoteRows, RowPainter
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon

_Flag = QItemSelectionModel.SelectionFlag


class NoteList(QTableView):
    """A table of one column, since QListView calls the model once for every row on each reset."""

    picked = Signal()
    """The user changed the selection."""
    entered = Signal()
    climbed = Signal()
    """Up was pressed on the first row."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__()
        self._services = services
        self.rows = NoteRows(workspace)
        self._painter = RowPainter(self, services.theme, self.rows, self._lacks_snippet)
        self._lacking: list[Entry] = []
        self._fetch_soon = Soon(self, self._fetch_snippets)
        self._quiet = False
        self.setModel(self.rows)
        self.setItemDelegate(self._painter)
        self.setAccessibleName("Notes")
        self.setProperty("role", "notes")
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._measure()
        services.theme.changed.connect(self._measure)
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    @property
    def current_row(self) -> int:
        return self.currentIndex().row()

    def selected(self) -> list[Entry]:
        selection = self.selectionModel().selection()
        parts = (selection.at(place) for place in range(selection.count()))
        spans = sorted((part.top(), part.bottom() + 1) for part in parts)
        return [entry for top, end in spans for entry in self.rows.entries[top:end]]

    def rows_in_sight(self) -> int:
        return self.viewport().height() // self._painter.row_height() + 1

    def show_rows(
        self, found: Found, matches: Mapping[Address, Match], *, timeline: bool, keep_scroll: bool
    ) -> None:
        """Leaves nothing selected."""
        position = self.verticalScrollBar().value() if keep_scroll else 0
        self._services.background.cancel(self)
        self._lacking.clear()
        self._quiet = True
        self.rows.replace(found, matches, timeline)
        self._quiet = False
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)

    def select(self, rows: list[int], *, current: int | None = None, scroll: bool = True) -> None:
        """Not as the user's choice: `picked` stays silent."""
        selection, model = QItemSelection(), self.selectionModel()
        for _, pairs in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            run = [row for _, row in pairs]
            selection.select(self.rows.index(run[0]), self.rows.index(run[-1]))
        self._quiet = True
        self.setAutoScroll(scroll)
        if rows:
            model.setCurrentIndex(
                self.rows.index(current if current in rows else rows[0]), _Flag.NoUpdate
            )
        model.select(selection, _Flag.ClearAndSelect)
        self.setAutoScroll(True)
        self._quiet = False

    def step(self, by: int) -> None:
        if self.rows.entries:
            start = self.current_row + by if self.selectionModel().hasSelection() else 0
            self.select([min(max(start, 0), len(self.rows.entries) - 1)])
            self.picked.emit()

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, so they must not also jump to a title."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        elif key == Qt.Key.Key_Up and self.current_row <= 0 and not modifiers:
            self.climbed.emit()
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            # In a table these move along the row, unless Ctrl is held.
            control = Qt.KeyboardModifier.ControlModifier
            target = self.moveCursor(
                self.CursorAction.MoveHome if key == Qt.Key.Key_Home else self.CursorAction.MoveEnd,
                control,
            ).row()
            here = self.current_row if modifiers & Qt.KeyboardModifier.ShiftModifier else target
            if min(here, target) >= 0:
                self.select(list(range(min(here, target), max(here, target) + 1)), current=target)
                self.picked.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Only an opaque view is scrolled by moving its pixels, rather than by painting every row.
        # Said each time, since the style sheet takes it back.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(self._services.theme.tokens.surface))
        super().paintEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.rowAt(int(event.position().y())))
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)

    def _hover(self, row: int) -> None:
        if row != self._painter.hovered:
            self.update(self.rows.index(self._painter.hovered))
            self._painter.hovered = row
            self.update(self.rows.index(row))

    def _measure(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self._painter.row_height())

    def _selection_changed(self) -> None:
        if not self._quiet:
            self.picked.emit()

    def _lacks_snippet(self, entry: Entry) -> None:
        self._lacking.append(entry)
        self._fetch_soon.once()

    def _fetch_snippets(self) -> None:
        wanted = dict.fromkeys(self._lacking[-self.rows_in_sight() :])
        self._lacking.clear()
        work = partial(self.rows.found.matches, wanted)
        self._services.background.read(work, self._take_snippets, channel=self)

    def _take_snippets(self, matches: dict[Address, Match]) -> None:
        self.rows.matches.update(matches)
        if matches:
            self.viewport().update()
