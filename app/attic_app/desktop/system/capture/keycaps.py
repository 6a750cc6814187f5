"""Keys drawn as caps, and a flat button that shows its own."""

from __future__ import annotations

import sys

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from attic_app.desktop.widgets.painting import Brush, starting_at
from attic_app.desktop.widgets.theme.theme import Theme
from attic_app.desktop.widgets.theme.tokens import mix

_GAP = 3
_SIGNS = {"Return": "↵", **({"Ctrl": "⌘"} if sys.platform == "darwin" else {})}


def _caps(brush: Brush, keys: str) -> list[tuple[str, float]]:
    names = [_SIGNS.get(name, name) for name in keys.split("+")]
    return [
        (name, round(max(brush.small.height + 5, brush.small.width(name) + 12))) for name in names
    ]


def paint_caps(painter: QPainter, brush: Brush, area: QRectF, keys: str) -> float:
    """At the right of `area`. Returns where they start."""
    tokens, right, height = brush.theme.tokens, area.right(), brush.small.height + 5
    for name, width in reversed(_caps(brush, keys)):
        cap = QRectF(right - width, round(area.center().y() - height / 2), width, height)
        brush.fill(painter, cap, f"#16{tokens.text[1:]}", radius=5)
        left = cap.center().x() - brush.small.width(name) / 2
        brush.text(painter, starting_at(cap, left), name, brush.small, tokens.muted)
        right = cap.left() - _GAP
    return right + _GAP


class HintButton(QAbstractButton):
    def __init__(self, theme: Theme, text: str, keys: str, *, strong: bool = False) -> None:
        super().__init__()
        self._brush, self._keys, self._strong = Brush(theme), keys, strong
        self.setText(text)
        self.setAccessibleDescription(keys)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        brush = self._brush
        caps = sum(width + _GAP for _, width in _caps(brush, self._keys))
        return QSize(
            round(brush.small_strong.width(self.text()) + caps) + 20, brush.small.height + 14
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        brush, tokens, area = self._brush, self._brush.theme.tokens, QRectF(self.rect())
        is_strong = self._strong and self.isEnabled()
        hover = (
            mix(tokens.surface, tokens.text, 0.06) if self.underMouse() and self.isEnabled() else ""
        )
        with QPainter(self) as painter:
            brush.fill(painter, area, hover, tokens.accent if self.hasFocus() else "")
            area = area.adjusted(9, 0, -5, 0)
            paint_caps(painter, brush, area, self._keys)
            colour = tokens.text if is_strong else tokens.muted
            brush.text(painter, area, self.text(), brush.small_strong, colour)
