"""The repository's tree, above the notes about what is selected in it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QWidget

from attic import Attic
from attic.actions.browsing.api import ROOT, CodeTree, Snapshot, TreeRow, tally
from attic.errors import AtticError
from attic.freshness.citation import folders_of
from attic.text.plain import counted, printable
from attic_app.desktop.pages.page import Context
from attic_app.desktop.runtime.theme.icons import badge_icon
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.basics import button, label, plain_tip
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.item_views import NO_PARENT, Cell, Index, LongList
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import column, row, stack
from attic_app.desktop.widgets.messages import Choice
from attic_app.desktop.widgets.painting import ending_at, starting_at

_EDGE, _STEP, _DEEPEST = 8, 14, 10


def described(line: TreeRow) -> str:
    notes, stale, badge = line.tally
    worst = f"{stale:,} to review, worst: {badge.label}" if badge else ""
    facts = ("gone" * line.is_gone, counted(notes, "note") if notes else "no notes", worst)
    return ", ".join(filter(None, facts))


class TreeRows(QAbstractListModel):
    """Only the rows of open folders, as a flat list."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[TreeRow] = ()

    def replace(self, lines: Sequence[TreeRow]) -> None:
        self.beginResetModel()
        self.lines = lines
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        line = self.lines[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(f"{printable(line.path)}\n{described(line)}")
        if role == Qt.ItemDataRole.AccessibleTextRole:
            state = (
                ("open folder" if line.is_open else "closed folder") if line.is_folder else "file"
            )
            return f"{printable(line.name)}, {state}, {described(line)}"
        return None


class TreeList(LongList):
    picked = Signal(str)
    toggled = Signal(str)
    opened = Signal(str)
    entered = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.rows = TreeRows()
        self._quiet = False
        self.setModel(self.rows)
        self.setAccessibleName("Files and folders")
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.selectionModel().currentChanged.connect(self._current_changed)

    def show_lines(self, lines: Sequence[TreeRow], place: int, *, scroll: bool) -> None:
        position, self._quiet = self.verticalScrollBar().value(), True
        self.rows.replace(lines)
        self.updateGeometries()
        self.setCurrentIndex(self.rows.index(place))
        self.verticalScrollBar().setValue(position)
        self._quiet = False
        if scroll:
            self.scrollTo(self.currentIndex(), QAbstractItemView.ScrollHint.PositionAtCenter)
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() - bar.value() % self.row_height())  # no half row on top

    def row_height(self) -> int:
        return self.brush.body.height + 9

    def paint_row(self, painter: QPainter, cell: Cell) -> None:
        brush, tokens, line = self.brush, self.brush.theme.tokens, self.rows.lines[cell.row]
        card = cell.area.adjusted(_EDGE, 0, -_EDGE, 0)
        cell.highlight(painter, brush, card, 6)
        area = QRectF(card).adjusted(_indent(line) - _EDGE, 0, -12, 0)
        notes, stale, badge = line.tally
        if line.is_folder and line.depth:
            chevron = "chevron-down" if line.is_open else "chevron-right"
            brush.icon(painter, starting_at(area, area.left() - _STEP), chevron, tokens.muted, 12)
        icon, colour = (
            "folder" if line.is_folder else "file",
            tokens.accent if notes else tokens.muted,
        )
        end = brush.icon(painter, area, icon, tokens.danger if line.is_gone else colour, 14)
        area = starting_at(area, end + 6)
        if notes:
            brush.text_at_right(painter, area, f"{notes:,}", brush.small, tokens.muted)
            digits = max(brush.small.width(f"{notes:,}"), brush.small.width("00"))
            area = ending_at(area, area.right() - digits - 10)
        if badge:
            words = f"{stale:,}"
            left = area.right() - brush.small.width(words) - 17
            brush.badge(
                painter,
                starting_at(area, left),
                words,
                badge.tone,
                badge_icon(badge.label, badge.tone),
            )
            area = ending_at(area, left - 8)
        face = brush.body if line.depth else brush.strong
        colour = tokens.text if notes or not line.depth else tokens.muted
        end = brush.text(painter, area, printable(line.name), face, colour)
        if line.is_gone:
            brush.text(painter, starting_at(area, end + 6), "gone", brush.small, tokens.danger)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, at, lines = event.key(), self.currentIndex().row(), self.rows.lines
        is_across = key in (Qt.Key.Key_Left, Qt.Key.Key_Right)
        if key in ENTER:
            self.entered.emit()
        elif not is_across or at < 0:
            super().keyPressEvent(event)
        elif at and lines[at].is_folder and lines[at].is_open == (key == Qt.Key.Key_Left):
            self.toggled.emit(lines[at].path)
        elif key == Qt.Key.Key_Left:
            above = (n for n in range(at, -1, -1) if lines[n].depth < lines[at].depth)
            self.setCurrentIndex(self.rows.index(next(above, 0)))
        elif lines[at].is_folder and at + 1 < len(lines):
            self.setCurrentIndex(self.rows.index(at + 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        line = self._line_at(event)
        if line and line.is_folder and 0 < _indent(line) - event.position().x() <= _STEP + 4:
            self.toggled.emit(line.path)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if line := self._line_at(event):
            (self.toggled if line.is_folder else self.opened).emit(line.path)

    def _line_at(self, event: QMouseEvent) -> TreeRow | None:
        at = self.rowAt(int(event.position().y()))
        return self.rows.lines[at] if at >= 0 else None

    def _current_changed(self, index: QModelIndex) -> None:
        if index.isValid() and not self._quiet:
            self.picked.emit(self.rows.lines[index.row()].path)


def _indent(line: TreeRow) -> int:
    return 20 + _STEP * min(line.depth, _DEEPEST)


class CodePane(QWidget):
    """The files are listed, the notes counted and the rows made on threads."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._background = context, context.services.background
        self._attic: Attic | None = None
        self._tree: CodeTree | None = None
        self._files: Sequence[str] = ()
        self._listed: object = None
        self._path, self._opened, self._reveal = ROOT, set[str](), True
        self._only_cited = False
        self.list = TreeList(context.services.theme)
        self.empty = EmptyState(context.services.theme)
        self.filter = button("Only with notes", self._toggle_filter, "quiet")
        self._body = stack(self.list, self.empty)
        top = row(label("Code", "section"), None, self.filter, margins=(20, 6, 12, 4))
        self.setLayout(column(top, self._body, spacing=0))
        self.setFocusProxy(self.list)
        self.setMinimumHeight(120)
        self.list.picked.connect(self._picked)
        self.list.toggled.connect(self._toggle)
        self.list.opened.connect(self._open)

    def enter(self, path: str) -> None:
        self._path, self._reveal, self._listed = path or ROOT, True, None
        self.refresh()

    def refresh(self) -> None:
        workspace = self._context.workspace
        project = workspace.projects.get(workspace.choice)
        if not project:
            switch = "Choose a project…", self._context.actions["switch"].trigger
            self._attic = None
            self._background.cancel(self)
            self._say("A tree is of one project", action=switch)
            return
        if not self._attic or self._attic.project != project.attic.project:
            self._attic, self._tree, self._opened = project.attic, None, set()
            self._say("Listing the files…")
        self._opened.update([*folders_of(self._path), self._path] if self._reveal else ())
        # The files are listed on entering, and again after a commit or checkout.
        is_listed = self._tree and self._listed == project.snapshot.head
        work = partial(
            _tree_of, project.attic, project.snapshot, self._files if is_listed else None
        )
        done = partial(self._take_tree, project.snapshot.head)
        self._background.survey(work, done, self._failed, channel=self)

    def _take_tree(self, head: str, answer: tuple[Sequence[str], CodeTree]) -> None:
        self._listed, (self._files, self._tree) = head, answer
        self._ask_rows()

    def _ask_rows(self) -> None:
        if self._tree:
            work = partial(_rows_of, self._tree, {*self._opened}, self._only_cited, self._path)
            self._background.read(work, self._show_rows, channel=(self, "rows"))

    def _show_rows(self, answer: tuple[list[TreeRow], str, int]) -> None:
        lines, path, place = answer
        if path != self._path:  # the selection moved on meanwhile
            self._ask_rows()
        elif self._attic and self._tree:
            had_focus = self.hasFocus() or self._body.hasFocus()
            self._body.setCurrentWidget(self.list)
            self.list.show_lines(lines, place, scroll=self._reveal)
            self._reveal = False
            if had_focus:
                self.list.setFocus()

    def _picked(self, path: str) -> None:
        self._path = path

    def _toggle(self, path: str) -> None:
        self._opened ^= {path}
        self._ask_rows()

    def _toggle_filter(self) -> None:
        self._only_cited, self._reveal = not self._only_cited, True
        self.filter.setText("Show all files" if self._only_cited else "Only with notes")
        self._ask_rows()

    def _open(self, path: str) -> None:
        if self._attic:
            command = self._context.services.preferences.editor
            self._background.read(partial(self._attic.evidence.open_in_editor, command, path))

    def _failed(self, error: Exception) -> None:
        self._context.services.report_fault(error)
        why = printable(str(error)) if isinstance(error, AtticError) else ""
        self._say("The files cannot be listed", why, ("Try again", self.refresh))

    def _say(self, title: str, detail: str = "", action: Choice | None = None) -> None:
        self.empty.set("folder", title, detail, action)
        self._body.setCurrentWidget(self.empty)


def _tree_of(
    attic: Attic, snapshot: Snapshot, files: Sequence[str] | None
) -> tuple[Sequence[str], CodeTree]:
    files = attic.browsing.list_files() if files is None else files
    return files, attic.browsing.code_tree(files, tally([snapshot]))


def _rows_of(
    tree: CodeTree, opened: set[str], only_cited: bool, path: str
) -> tuple[list[TreeRow], str, int]:
    """With the row of the path, which may stand for folders below it too. -1 if it has none."""
    lines = tree.rows(opened, only_cited=only_cited)
    holding = (n for n, line in enumerate(lines) if f"{line.path}/".startswith(f"{path}/"))
    return lines, path, next(holding, -1)
