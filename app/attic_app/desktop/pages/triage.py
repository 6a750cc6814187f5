"""A list beside the item in hand, above a key for each thing to do about it."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.basics import frame
from attic_app.desktop.widgets.buttons import KeyButton
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import Splitter, Stretch, column, holder, row
from attic_app.desktop.widgets.veil import Veil

_LIST_WIDTH, _LIST_HEIGHT, _SIDE_BY_SIDE = 340, 200, 540


class TriageView(QStackedWidget):
    """Its pages are `work` and `empty`. The `veil` covers the item while it is read."""

    def __init__(
        self, theme: Theme, items: QWidget, item: QWidget, step: Callable[[int], object]
    ) -> None:
        super().__init__()
        self._theme, self._bar = theme, row(None, margins=(16, 10, 12, 10))
        self.buttons: dict[str, KeyButton] = {}
        self.veil, self.empty = Veil(item, theme), EmptyState(theme)
        self._panes = panes = Splitter(items, item, 0.4)
        panes.prefer(_LIST_WIDTH)
        self.work = holder(column(Stretch(panes), frame("footer", self._bar), spacing=0))
        self.work.setFocusProxy(items)
        self.addWidget(self.work)
        self.addWidget(self.empty)
        self.bind("J", lambda: step(1))
        self.bind("K", lambda: step(-1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        beside, ways = self.width() >= _SIDE_BY_SIDE, Qt.Orientation
        if beside != (self._panes.orientation() == ways.Horizontal):
            self._panes.setOrientation(ways.Horizontal if beside else ways.Vertical)
            self._panes.prefer(_LIST_WIDTH if beside else _LIST_HEIGHT)
        super().resizeEvent(event)

    def add_button(self, text: str, key: str, act: Callable[[], object], role: str = "") -> None:
        self.buttons[key] = KeyButton(self._theme, text, key, act, role)
        self._bar.addWidget(self.buttons[key])
        self.bind(key, act, repeats=False)

    def bind(self, key: str, act: Callable[[], object], *, repeats: bool = True) -> None:
        shortcut = QShortcut(QKeySequence(key), self.work, autoRepeat=repeats)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.activated.connect(act)
