"""Two panes with a hairline between them."""

from __future__ import annotations

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget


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
        self._share = max(self._share, position / self.width())

    def _fit(self) -> None:
        width = max(1, min(self.preferred, round(self.width() * self._share)))
        self.setSizes([width, max(1, self.width() - width - 1)])
