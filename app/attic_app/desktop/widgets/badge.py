"""An icon that follows the theme, and the badge made of icon, word and colour."""

from __future__ import annotations

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from attic_app.desktop.runtime.theme import icons
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.basics import label, restyle
from attic_app.desktop.widgets.layouts import row


class Glyph(QWidget):
    """`tone` is good, warning, danger, accent or neutral."""

    def __init__(self, theme: Theme, name: str, tone: str = "neutral", size: int = 16) -> None:
        super().__init__()
        self._theme, self._name, self._tone = theme, name, tone
        self.setFixedSize(size, size)

    def set(self, name: str, tone: str = "neutral") -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self._theme.tokens.tone(self._tone)
        image = icons.pixmap(self._name, colour, self.width(), self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, image)


class BadgeWidget(QWidget):
    def __init__(self, theme: Theme, text: str = "", tone: str = "neutral") -> None:
        super().__init__()
        self._glyph = Glyph(theme, icons.TONE_ICONS["neutral"], size=14)
        self._word = label(role="small")
        self.setLayout(row(self._glyph, self._word, spacing=4))
        self.set(text, tone)

    def set(self, text: str, tone: str) -> None:
        """Takes a verdict's `label` and `tone`."""
        self._glyph.set(icons.badge_icon(text, tone), tone)
        self._word.setText(text)
        restyle(self._word, tone=tone)
        self.setAccessibleName(text)

    def text(self) -> str:
        return self._word.text()
