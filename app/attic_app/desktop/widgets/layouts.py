"""Putting widgets together: rows, columns, stacks and splits."""

from __future__ import annotations

from typing import NamedTuple, TypeVar

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QLayoutItem,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)


class Stretch(NamedTuple):
    """A part of a row or column that takes up the slack."""

    part: QWidget | QLayout
    share: int = 1


Part = QWidget | QLayout | Stretch | int | None
"""In a row or column, a number is a gap and None is a gap that takes up the slack."""
Margins = int | tuple[int, int, int, int]
_Box = TypeVar("_Box", bound=QBoxLayout)


def row(*parts: Part, margins: Margins = 0, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: Margins = 0, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def clear(layout: QLayout) -> None:
    """Remove and delete everything in a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def _filled(box: _Box, parts: tuple[Part, ...], margins: Margins, spacing: int) -> _Box:
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        else:
            inner, share = part if isinstance(part, Stretch) else (part, 0)
            if isinstance(inner, QLayout):
                box.addLayout(inner, share)
            else:
                box.addWidget(inner, share)
    return box


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def stack(*pages: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for page in pages:
        made.addWidget(page)
    return made


def split(*panes: QWidget) -> QSplitter:
    made = QSplitter(childrenCollapsible=False, handleWidth=1)
    for pane in panes:
        made.addWidget(pane)
    return made


class Splitter(QSplitter):
    """The left pane keeps the width that the user gave it, up to `share` of a narrow window."""

    def __init__(self, left: QWidget, right: QWidget, share: float) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self.preferred = 0
        self._share = share
        self.addWidget(left)
        self.addWidget(right)
        self.setStretchFactor(1, 1)
        self.splitterMoved.connect(self._dragged)

    def prefer(self, width: int) -> None:
        self.preferred = width
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _dragged(self, position: int) -> None:
        self.preferred = position
        self._share = max(self._share, position / self._length())

    def _fit(self) -> None:
        width = max(1, min(self.preferred, round(self._length() * self._share)))
        self.setSizes([width, max(1, self._length() - width - 1)])

    def _length(self) -> int:
        return self.width() if self.orientation() == Qt.Orientation.Horizontal else self.height()


class Flow(QLayout):
    """Fills a line and then starts another. The last item takes what is left of its line."""

    def __init__(self, gap: int = 4) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap = gap
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def put_last(self, place: int) -> None:
        self._items.append(self._items.pop(place))
        self.invalidate()

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for box in self._boxes(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(240, self.heightForWidth(max(self.geometry().width(), 240)))

    def minimumSize(self) -> QSize:
        return QSize(120, self._line_height())

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, box in zip(self._items, self._boxes(area.width()), strict=True):
            item.setGeometry(box.translated(area.topLeft()))

    def _line_height(self) -> int:
        return max((item.sizeHint().height() for item in self._items), default=0)

    def _boxes(self, width: int) -> list[QRect]:
        boxes, x, y, height = [], 0, 0, self._line_height()
        for item in self._items:
            wanted = min(item.sizeHint().width(), width)
            if x and x + wanted > width:
                x, y = 0, y + height + self._gap
            boxes.append(QRect(x, y, width - x if item is self._items[-1] else wanted, height))
            x += wanted + self._gap
        return boxes
