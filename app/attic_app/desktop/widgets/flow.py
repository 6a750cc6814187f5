"""A layout that fills a line and then starts another."""

from __future__ import annotations

from PySide6.QtCore import QRect, QSize
from PySide6.QtWidgets import QLayout, QLayoutItem


class Flow(QLayout):
    """The last item takes whatever is left of its line."""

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
