"""What the delegates and charts share: text that gives way, icons and rounded fills."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from attic_app.desktop.runtime.theme import icons
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.text_views import qt_length

RADIUS = 6
_REMEMBERED = 128
_BADGE_ICON, _BADGE_GAP = 13, 4
Spans = tuple[tuple[int, int], ...]


class SetLine(NamedTuple):
    layout: QTextLayout
    width: float
    top: float
    """From the middle of the line's area."""


class Face:
    """A font with its measures, which are slow to ask for on every row."""

    def __init__(self, font: QFont) -> None:
        self.font = font
        self.metrics = QFontMetricsF(font)
        self.height = round(self.metrics.height())
        self.to_baseline = self.metrics.ascent() - self.metrics.height() / 2
        self.width = lru_cache(_REMEMBERED)(self._width)
        self.line = lru_cache(_REMEMBERED)(self._line)
        self._option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        self._option.setWrapMode(QTextOption.WrapMode.NoWrap)
        self._narrowest = self.metrics.horizontalAdvance("i") or 1

    def fit(self, text: str, room: float) -> str:
        text = text[: int(room / self._narrowest) + 8]
        return self.metrics.elidedText(text, Qt.TextElideMode.ElideRight, room + 0.5)

    def _width(self, text: str) -> float:
        """Wrapped, since caching Qt's method reads its docstring, which loads every signature."""
        return self.metrics.horizontalAdvance(text)

    def _line(self, text: str, room: float, spans: Spans, lit: tuple[str, str] | None) -> SetLine:
        """Shaping is most of the cost of a row, and most lines are drawn again and again."""
        text = self.fit(text, room)
        layout = QTextLayout(text, self.font)
        layout.setTextOption(self._option)
        layout.setCacheEnabled(True)
        if lit:
            # As formats and not as selections, each of which would draw the whole line again.
            layout.setFormats([_range(text, *span, lit) for span in spans if span[0] < len(text)])
        layout.beginLayout()
        line = layout.createLine()
        line.setLineWidth(room)
        layout.endLayout()
        return SetLine(layout, line.naturalTextWidth(), self.to_baseline - line.ascent())


class Brush:
    """Paints text, icons and fills in the current theme. Make one for each widget."""

    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self._faces: dict[tuple[str, bool, float], Face] = {}

    @property
    def body(self) -> Face:
        return self._face(small=False, bold=False)

    @property
    def strong(self) -> Face:
        return self._face(small=False, bold=True)

    @property
    def small(self) -> Face:
        return self._face(small=True, bold=False)

    @property
    def small_strong(self) -> Face:
        return self._face(small=True, bold=True)

    def text(
        self,
        painter: QPainter,
        area: QRectF,
        text: str,
        face: Face,
        colour: str,
        spans: Spans = (),
    ) -> float:
        """One line, cut to fit, with `spans` highlighted. Returns where it ends."""
        left, room = area.left(), area.width()
        if room <= 0 or not text:
            return left
        lit = (self.theme.tokens.highlight, self.theme.tokens.text) if spans else None
        line = face.line(text, room, spans, lit)
        painter.setPen(_colour(colour))
        line.layout.draw(painter, QPointF(left, round(area.center().y() + line.top)))
        return left + line.width

    def text_at_right(
        self, painter: QPainter, area: QRectF, text: str, face: Face, colour: str
    ) -> float:
        """Returns where it starts."""
        left = max(area.left(), area.right() - face.width(text))
        self.text(painter, starting_at(area, left), text, face, colour)
        return left

    def icon(
        self, painter: QPainter, area: QRectF, name: str, colour: str, size: int = 16
    ) -> float:
        """At the left of `area`, midway down. Returns where it ends."""
        image = icons.pixmap(name, colour, size, painter.device().devicePixelRatioF())
        painter.drawPixmap(round(area.left()), round(area.center().y() - size / 2), image)
        return area.left() + size

    def badge(self, painter: QPainter, area: QRectF, word: str, tone: str, icon: str = "") -> float:
        """At the left of `area`. Returns where it ends."""
        colour = self.theme.tokens.tone(tone)
        end = self.icon(painter, area, icon or icons.badge_icon(word, tone), colour, _BADGE_ICON)
        return self.text(painter, starting_at(area, end + _BADGE_GAP), word, self.small, colour)

    def badge_at_right(self, painter: QPainter, area: QRectF, word: str, tone: str) -> float:
        """Returns where it starts."""
        left = area.right() - self.small.width(word) - _BADGE_ICON - _BADGE_GAP
        self.badge(painter, starting_at(area, left), word, tone)
        return left

    def fill(
        self, painter: QPainter, area: QRectF, colour: str, ring: str = "", radius: float = RADIUS
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(_colour(colour) if colour else Qt.BrushStyle.NoBrush)
        painter.setPen(_colour(ring) if ring else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(
            area.adjusted(0.5, 0.5, -0.5, -0.5) if ring else area, radius, radius
        )

    def _face(self, *, small: bool, bold: bool) -> Face:
        key = ("small" if small else "body", bold, self.theme.base_size)
        if key not in self._faces:
            self._faces[key] = Face(self.theme.font("small" if small else "body", bold=bold))
        return self._faces[key]


def starting_at(area: QRectF, left: float) -> QRectF:
    return area.adjusted(left - area.left(), 0, 0, 0)


def ending_at(area: QRectF, right: float) -> QRectF:
    return area.adjusted(0, 0, right - area.right(), 0)


@lru_cache(64)
def _colour(name: str) -> QColor:
    return QColor(name)


def _range(text: str, start: int, end: int, lit: tuple[str, str]) -> QTextLayout.FormatRange:
    look, part = QTextCharFormat(), QTextLayout.FormatRange()
    look.setBackground(_colour(lit[0]))
    look.setForeground(_colour(lit[1]))
    part.start, part.length, part.format = qt_length(text[:start]), qt_length(text[start:end]), look
    return part
