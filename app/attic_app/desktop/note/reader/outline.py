"""A note's headings, to jump to. The one that is being read is highlighted."""

from __future__ import annotations

from bisect import bisect_right

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from attic.text.markdown import depths
from attic_app.desktop.note.reader.body_view import OVERHANG, BodyView

_MOST_HEADINGS = 500


class OutlineList(QListWidget):
    def __init__(self, view: BodyView) -> None:
        super().__init__()
        self._view = view
        self._positions: list[int] = []
        self._jumping = False
        self.setAccessibleName("Outline")
        self.setProperty("role", "outline")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.currentRowChanged.connect(self._jump)
        self.itemClicked.connect(lambda item: self._jump(self.row(item)))
        self.itemActivated.connect(lambda _: view.setFocus())
        view.loaded.connect(self.refresh)
        view.verticalScrollBar().valueChanged.connect(self._follow)
        self.hide()

    def refresh(self) -> None:
        if self.isHidden():
            return
        headings = self._view.headings()[:_MOST_HEADINGS]
        self._positions = []
        self.clear()
        for heading, depth in zip(headings, depths(headings), strict=True):
            self.addItem("    " * depth + heading.text[:120])
        if not headings:
            self.addItem(empty := QListWidgetItem("This note has no headings"))
            empty.setFlags(Qt.ItemFlag.NoItemFlags)
        self._positions = [heading.position for heading in headings]
        self._follow()

    def _jump(self, row: int) -> None:
        if 0 <= row < len(self._positions) and not self._jumping:
            self._jumping = True
            self._view.scroll_to(self._positions[row])
            self._jumping = False

    def _follow(self) -> None:
        if self._positions and not self._jumping and not self.isHidden():
            self._jumping = True
            reading = self._view.cursorForPosition(QPoint(OVERHANG, 32)).position()
            self.setCurrentRow(max(0, bisect_right(self._positions, reading) - 1))
            self._jumping = False
