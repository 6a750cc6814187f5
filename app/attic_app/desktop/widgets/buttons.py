"""Buttons that we paint ourselves."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QPushButton

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import Tokens, mix
from attic_app.desktop.widgets.painting import Brush, starting_at


class PaintedButton(QAbstractButton):
    """A subclass gives its size, and paints it in `draw`."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.brush = Brush(theme)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def draw(self, painter: QPainter, area: QRectF, brush: Brush, tokens: Tokens) -> None:
        raise NotImplementedError

    def ring(self) -> str:
        """The colour of its outline, which shows the focus."""
        return self.brush.theme.tokens.accent if self.hasFocus() else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter, QRectF(self.rect()), self.brush, self.brush.theme.tokens)


class KeyButton(QPushButton):
    """A button that shows its key."""

    def __init__(
        self, theme: Theme, text: str, key: str, clicked: Callable[[], object], role: str = ""
    ) -> None:
        super().__init__(text)
        self._brush, self._key = Brush(theme), key
        self.setProperty("role", role)
        self.setProperty("keyed", "yes")
        self.setAccessibleDescription(f"Key {key}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(self._brush.small.height + 6, 0)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would answer the next note, which has only just come up."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        brush, tokens = self._brush, self._brush.theme.tokens
        fill, ring, colour = tokens.inset, tokens.border, tokens.muted
        if self.property("role") == "primary" and self.isEnabled():
            fill, colour = tokens.accent, tokens.on_accent
            ring = mix(tokens.accent, tokens.on_accent, 0.4)
        side = brush.small.height + 3
        cap = QRectF(self.width() - side - 6, (self.height() - side) // 2, side, side)
        with QPainter(self) as painter:
            brush.fill(painter, cap, fill, ring, 4)
            left = cap.center().x() - brush.small.width(self._key) / 2
            brush.text(painter, starting_at(cap, left), self._key, brush.small, colour)
