"""The overview's parts: a ring of shares, and cards of lines that can be clicked."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.basics import column, label, plain_tip
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at

_RING_SIZE, _RING_WIDTH, _GAP_DEGREES = 116, 12, 2.5


class CardRow(NamedTuple):
    text: str
    icon: str
    run: Callable[[], object]
    trailing: str = ""
    tone: str = "neutral"
    detail: str = ""
    share: float = 0.0
    """Of the longest bar, for a line that is part of a bar chart."""


class CardButton(QAbstractButton):
    def __init__(self, brush: Brush, line: CardRow) -> None:
        super().__init__()
        self._brush = brush
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(self._run)
        self.set(line)

    def set(self, line: CardRow) -> None:
        self.line = line
        self.setAccessibleName(", ".join(filter(None, (line.text, line.detail, line.trailing))))
        self.setToolTip(plain_tip(f"{line.text}\n{line.detail}") if line.detail else "")
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        second = self._brush.small.height + 2 if self.line.detail else 0
        return QSize(160, self._brush.body.height + 14 + second)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        brush, line, tokens = self._brush, self.line, self._brush.theme.tokens
        whole = QRectF(self.rect())
        area = QRectF(8, 7, whole.width() - 16, brush.body.height)
        with QPainter(self) as painter:
            ring = tokens.accent if self.hasFocus() else ""
            brush.fill(painter, whole, tokens.inset if self.underMouse() else "", ring)
            end = brush.icon(painter, area, line.icon, tokens.tone(line.tone))
            area = starting_at(area, end + 8)
            below = area.translated(0, area.height() + 2)
            brush.text(painter, below, line.detail, brush.small, tokens.muted)
            left = brush.text_at_right(painter, area, line.trailing, brush.small, tokens.muted)
            brush.text(painter, ending_at(area, left - 12), line.text, brush.body, tokens.text)
            if line.share:
                start = area.left() + brush.body.width("Decisions") + 16
                room = area.right() - brush.small.width("10,000") - 4 - start
                bar = QRectF(start, area.center().y() - 4, max(room * line.share, 4), 8)
                brush.fill(painter, bar, tokens.fill("accent"), radius=3)

    def _run(self) -> None:
        self.line.run()


class CardRows(QWidget):
    """Its buttons are reused, so a refresh does not take the focus away."""

    def __init__(self, theme: Theme, when_empty: str) -> None:
        super().__init__()
        self._brush = Brush(theme)
        self.buttons: list[CardButton] = []
        self._empty = label(when_empty, "muted", wrap=True)
        self._empty.setContentsMargins(8, 4, 8, 8)
        self._column = column(self._empty, spacing=0)
        self.setLayout(self._column)

    def set(self, lines: Sequence[CardRow]) -> None:
        while len(self.buttons) > len(lines):
            spare = self.buttons.pop()
            spare.hide()
            spare.deleteLater()
        for place, line in enumerate(lines):
            if place < len(self.buttons):
                self.buttons[place].set(line)
            else:
                self.buttons.append(CardButton(self._brush, line))
                self._column.addWidget(self.buttons[-1])
        self._empty.setVisible(not lines)


class Ring(QWidget):
    """Each line's `share` is its part of the whole. The legend beside it serves the keyboard."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._brush = Brush(theme)
        self._parts: Sequence[CardRow] = ()
        self._figure = self._caption = ""
        self.setFixedSize(_RING_SIZE, _RING_SIZE)
        self.setMouseTracking(True)

    def set(self, parts: Sequence[CardRow], figure: str, caption: str) -> None:
        self._parts, self._figure, self._caption = parts, figure, caption
        self.setAccessibleName(f"{figure} {caption}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, half = self._brush.theme, _RING_WIDTH / 2 + 1
        circle = QRectF(self.rect()).adjusted(half, half, -half, -half)
        arcs = [(theme.tokens.fill(part.tone), part.share * 360) for part in self._parts]
        gap, start = _GAP_DEGREES if len(arcs) > 1 else 0, 90.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, sweep in arcs or [(theme.tokens.border, 360)]:
                painter.setPen(QPen(QColor(colour), _RING_WIDTH, c=Qt.PenCapStyle.FlatCap))
                painter.drawArc(circle, round(start * 16), -round(max(sweep - gap, 1) * 16))
                start -= sweep
            for text, font, colour, down in (
                (self._figure, theme.font("title", bold=True), theme.tokens.text, -8),
                (self._caption, theme.font("small"), theme.tokens.muted, 15),
            ):
                painter.setFont(font)
                painter.setPen(QColor(colour))
                painter.drawText(circle.translated(0, down), Qt.AlignmentFlag.AlignCenter, text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        part = self._part_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if part else Qt.CursorShape.ArrowCursor)
        self.setToolTip(f"{part.text}: {part.trailing}" if part else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            part := self._part_at(event.position())
        ):
            part.run()

    def _part_at(self, point: QPointF) -> CardRow | None:
        x, y = point.x() - _RING_SIZE / 2, point.y() - _RING_SIZE / 2
        if not _RING_SIZE / 2 - 2 * _RING_WIDTH <= math.hypot(x, y) <= _RING_SIZE / 2:
            return None
        turned = math.atan2(x, -y) / math.tau % 1
        for part in self._parts:
            if (turned := turned - part.share) < 0:
                return part
        return None
