"""What the delegates and charts share: text that gives way, icons and rounded fills."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from attic_app.desktop.theme import icons
from attic_app.desktop.theme.theme import Theme

RADIUS = 6
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Face:
    """A font with its measures, which are slow to ask for on every row."""

    def __init__(self, font: QFont) -> None:
        self.font = font
        self.metrics = QFontMetricsF(font)
        self.height = round(self.metrics.height())

    def width(self, text: str) -> float:
        return self.metrics.horizontalAdvance(text)

    def fit(self, text: str, width: float) -> str:
        return self.metrics.elidedText(text, Qt.TextElideMode.ElideRight, width + 0.5)


class Brush:
    """Paints in the current theme. Make one per widget; it follows changes by itself."""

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
        spans: Sequence[tuple[int, int]] = (),
    ) -> float:
        """One line, cut to fit, with `spans` highlighted. Returns where it ends."""
        if area.width() <= 0 or not text:
            return area.left()
        fitted = face.fit(text, area.width())
        painter.setFont(face.font)
        painter.setPen(QColor(colour))
        if spans:
            self._highlighted(painter, area, fitted, face, spans)
        else:
            painter.drawText(area, _LEFT | Qt.TextFlag.TextDontClip, fitted)
        return area.left() + face.width(fitted)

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

    def fill(
        self, painter: QPainter, area: QRectF, colour: str, ring: str = "", radius: float = RADIUS
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(QColor(colour) if colour else Qt.BrushStyle.NoBrush)
        painter.setPen(QColor(ring) if ring else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(
            area.adjusted(0.5, 0.5, -0.5, -0.5) if ring else area, radius, radius
        )

    def _face(self, *, small: bool, bold: bool) -> Face:
        key = ("small" if small else "body", bold, self.theme.base_size)
        if key not in self._faces:
            self._faces[key] = Face(self.theme.font("small" if small else "body", bold=bold))
        return self._faces[key]

    def _highlighted(
        self,
        painter: QPainter,
        area: QRectF,
        text: str,
        face: Face,
        spans: Sequence[tuple[int, int]],
    ) -> None:
        layout = QTextLayout(text, face.font)
        option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.NoWrap)
        layout.setTextOption(option)
        marked = []
        for start, end in spans:
            if start < len(text):
                part = QTextLayout.FormatRange()
                part.start, part.length = _units(text[:start]), _units(text[start:end])
                part.format.setBackground(QColor(self.theme.tokens.highlight))
                part.format.setForeground(QColor(self.theme.tokens.text))
                marked.append(part)
        layout.beginLayout()
        line = layout.createLine()
        line.setLineWidth(area.width())
        layout.endLayout()
        baseline = area.center().y() - face.metrics.height() / 2 + face.metrics.ascent()
        layout.draw(painter, QPointF(area.left(), baseline - line.ascent()), marked)


def starting_at(area: QRectF, left: float) -> QRectF:
    return area.adjusted(left - area.left(), 0, 0, 0)


def ending_at(area: QRectF, right: float) -> QRectF:
    return area.adjusted(0, 0, right - area.right(), 0)


def _units(text: str) -> int:
    """Qt counts text in UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2
