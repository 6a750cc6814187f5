"""Rows of code or of a diff. Only the lines in sight are painted, so length costs nothing."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QMenu, QScrollArea, QSizePolicy, QWidget

from attic_app.desktop.note.evidence.code_painter import CodePainter, WrappedLine, margins, wrap
from attic_app.desktop.note.evidence.rows import Row
from attic_app.desktop.runtime.theme.theme import Theme

Position = tuple[int, int]
"""A row, and an offset in its text."""
_PADDING = 4
_SPOKEN_ROWS = 60


class CodeView(QWidget):
    """As tall as its rows, or of a fixed number of lines, which show the rows that matter."""

    line_chosen = Signal(str, int)
    """A path and a line of it as it is now, by a double click or the menu."""

    def __init__(self, theme: Theme, *, opens: bool = False) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self._theme, self._opens = theme, opens
        self._focus = range(0)
        self._fixed_lines = 0
        self._margins: list[int] = []
        self._selection: tuple[Position, Position] | None = None
        self._wrapped: dict[int, list[WrappedLine]] = {}
        self._painter = CodePainter(theme, ())
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.setAccessibleName("Code")
        theme.changed.connect(self._measure)

    def set_rows(self, rows: Sequence[Row], focus: range | None = None) -> None:
        self.rows, self._focus, self._selection = rows, focus or range(0), None
        self._margins = margins(rows)
        spoken = rows[self._focus.start :][:_SPOKEN_ROWS]
        self.setAccessibleDescription(
            "\n".join((row.kind if row.changed else "") + row.text for row in spoken)
        )
        self._measure()

    def set_fixed_lines(self, lines: int) -> None:
        """0 shows every row."""
        self._fixed_lines = lines
        self.updateGeometry()
        self.update()

    @property
    def hides_rows(self) -> bool:
        return 0 < self._fixed_lines < len(self._lines(self.width()))

    def top_of(self, row: int) -> int:
        place = bisect_left(self.shown_lines(), row, key=lambda line: line.row)
        return _PADDING + place * self._painter.line_height

    def place_of(self, row: int) -> tuple[str, int] | None:
        """The path and line to open for a row; for a removed one, where it used to be."""
        if not 0 <= row < len(self.rows) or not (path := self.rows[row].path):
            return None
        near = (*self.rows[row:], *reversed(self.rows[:row]))
        return path, next((each.new for each in near if each.new and each.path == path), 1)

    def selected_text(self) -> str:
        if not self._selection or self._selection[0] == self._selection[1]:
            return ""
        (first, _), (last, _) = sorted(self._selection)
        places = [place for place in range(first, last + 1) if self.rows[place].is_code]
        return "\n".join(self.rows[place].text[slice(*self._selected(place))] for place in places)

    def heightForWidth(self, width: int) -> int:
        lines = self._fixed_lines or len(self._lines(width))
        return lines * self._painter.line_height + 2 * _PADDING if lines else 0

    def sizeHint(self) -> QSize:
        return QSize(240, self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        height, lines = self._painter.line_height, self.shown_lines()
        first = max((event.rect().top() - _PADDING) // height, 0)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(self._theme.tokens.surface))
            for place, line in enumerate(lines[first : event.rect().bottom() // height + 1], first):
                area = QRectF(0, _PADDING + place * height, self.width(), height)
                row = self.rows[line.row]
                self._painter.paint(painter, area, row, line, self._selected(line.row))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (at := self._at(event.position())):
            extend = (
                self._selection if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else None
            )
            self._selection = (extend[0] if extend else at, at)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        dragging = event.buttons() & Qt.MouseButton.LeftButton
        if dragging and self._selection and (at := self._at(event.position())):
            self._selection = (self._selection[0], at)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Kept from the page underneath, which never saw the press."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if at := self._at(event.position()):
            self._choose(at[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self._select_all()
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy", self._copy).setEnabled(bool(self.selected_text()))
        menu.addAction("Select all", self._select_all)
        if self._opens and (at := self._at(QPointF(event.pos()))):
            menu.addAction("Open this line in your editor", lambda: self._choose(at[0]))
        menu.popup(event.globalPos())

    def _choose(self, row: int) -> None:
        if place := self.place_of(row):
            self.line_chosen.emit(*place)

    def _copy(self) -> None:
        if text := self.selected_text():
            QGuiApplication.clipboard().setText(text)

    def _select_all(self) -> None:
        if self.rows:
            self._selection = ((0, 0), (len(self.rows) - 1, len(self.rows[-1].text)))
            self.update()

    def _selected(self, row: int) -> tuple[int, int]:
        if not self._selection:
            return 0, 0
        (first, start), (last, end) = sorted(self._selection)
        if not first <= row <= last:
            return 0, 0
        return start if row == first else 0, end if row == last else len(self.rows[row].text)

    def _at(self, point: QPointF) -> Position | None:
        if not (lines := self.shown_lines()):
            return None
        place = int(point.y() - _PADDING) // self._painter.line_height
        line = lines[min(max(place, 0), len(lines) - 1)]
        if line.first and point.x() < self._painter.left:
            return line.row, 0
        return line.row, self._painter.offset_at(self.rows[line.row], line, point.x())

    def _measure(self) -> None:
        self._painter, self._wrapped = CodePainter(self._theme, self.rows), {}
        self.updateGeometry()
        self.update()

    def _lines(self, width: int) -> list[WrappedLine]:
        columns = self._painter.columns(width)
        if columns not in self._wrapped:
            if len(self._wrapped) > 3:
                self._wrapped.clear()
            self._wrapped[columns] = wrap(self.rows, columns, self._margins)
        return self._wrapped[columns]

    def shown_lines(self) -> list[WrappedLine]:
        lines, room = self._lines(self.width()), self._fixed_lines
        if not 0 < room < len(lines):
            return lines
        start, stop = (
            bisect_left(lines, row, key=lambda line: line.row)
            for row in (self._focus.start, self._focus.stop)
        )
        top = max(min(start - max((room - (stop - start) + 1) // 2, 0), len(lines) - room), 0)
        while top < start and not lines[top].first:
            top += 1
        return lines[top : top + room]


class DiffView(QScrollArea):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.code = CodeView(theme)
        self.setAccessibleName("Difference")
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self.code)

    def show_rows(self, rows: Sequence[Row]) -> None:
        self.code.set_rows(rows)
        self.verticalScrollBar().setValue(0)
