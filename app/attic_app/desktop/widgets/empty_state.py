"""What a pane shows when it has nothing to show: why, and one thing to do about it."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, label
from attic_app.desktop.widgets.layouts import column, holder, row


class EmptyState(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._glyph = Glyph(theme, "note", size=32)
        self._action: Callable[[], object] | None = None
        self.title = label(role="heading", wrap=True)
        self.detail = label(role="muted", wrap=True)
        self.button = button("", self._act)
        for words in (self.title, self.detail):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = (row(self._glyph), 4, self.title, self.detail, 8, row(None, self.button, None))
        middle = holder(column(None, *parts, None, 48))
        middle.setMaximumWidth(400)
        self.setLayout(row(middle, margins=24))

    def set(
        self,
        icon: str,
        title: str,
        detail: str = "",
        action: tuple[str, Callable[[], object]] | None = None,
        tone: str = "neutral",
    ) -> None:
        self._glyph.set(icon, tone)
        self.title.setText(title)
        self.detail.setText(detail)
        self.detail.setVisible(bool(detail))
        self.button.setText(action[0].replace("&", "&&") if action else "")
        self.button.setVisible(action is not None)
        self._action = action[1] if action else None

    def _act(self) -> None:
        if self._action:
            self._action()
