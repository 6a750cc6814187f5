"""A frameless card that floats over other programs."""

from __future__ import annotations

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QCursor,
    QGuiApplication,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import mix

_WIDTH, _RADIUS, _SHADOW, _DROP = 680, 12, 32, 10


class Panel(QWidget):
    """Its layout fills the card. What lies below `foot` is tinted."""

    foot: QWidget

    def __init__(self, theme: Theme) -> None:
        kinds = Qt.WindowType
        super().__init__(
            None, kinds.Dialog | kinds.FramelessWindowHint | kinds.WindowStaysOnTopHint
        )
        self._theme = theme
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.room = QRect()

    def place(self, *, composited: bool) -> None:
        """On the screen that the pointer is on. With no compositor there can be no shadow."""
        screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
        self.room, margin = screen.availableGeometry(), _SHADOW if composited else 0
        wanted = round(_WIDTH * max(1, self._theme.base_size / 10))
        self.setContentsMargins(margin, margin, margin, margin)
        self.setFixedWidth(min(wanted + 2 * margin, self.room.width()))
        top = self.room.top() + self.room.height() // 5 - margin
        self.move(self.room.center().x() - self.width() // 2, top)

    def fit(self) -> None:
        if layout := self.layout():
            layout.activate()
            tall = layout.totalHeightForWidth(self.width()) if layout.hasHeightForWidth() else 0
            self.setFixedHeight(tall or layout.totalSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.contentsMargins().isNull():
            self.setMask(QRegion(_rounded(QRectF(self.rect()), 0).toFillPolygon().toPolygon()))
        elif not self.mask().isEmpty():
            self.clearMask()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.windowHandle().startSystemMove()

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, card = self._theme.tokens, QRectF(self.contentsRect())
        edge = QColor(mix(tokens.surface, tokens.text, 0.17))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.contentsMargins().isNull():
                painter.fillRect(card, edge)
            elif not card.adjusted(_RADIUS, _RADIUS, -_RADIUS, -_RADIUS).contains(event.rect()):
                self._shadow(painter, card)
            painter.fillPath(_rounded(card, 0), edge)
            painter.fillPath(inside := _rounded(card, -1), QColor(tokens.surface))
            foot = card.adjusted(1, self.foot.y() - card.top(), -1, 0)
            painter.setClipRect(foot)
            painter.fillPath(inside, QColor(tokens.sidebar))
            painter.fillRect(
                QRectF(foot.left(), foot.top(), foot.width(), 1), QColor(tokens.border)
            )

    def _shadow(self, painter: QPainter, card: QRectF) -> None:
        """Rings, since a blur effect would redraw the whole card at every key press."""
        reach, darkest = _SHADOW - _DROP, 0.42 if self._theme.tokens.dark else 0.2
        for grown in range(-2 * _DROP, reach):
            fade = min(1, (reach - grown) / (reach + _DROP)) ** 2.4
            painter.setPen(QColor.fromRgbF(0, 0, 0.04, darkest * fade))
            painter.drawPath(_rounded(card.translated(0, _DROP), grown + 0.5, _RADIUS + _DROP))


def _rounded(area: QRectF, grown: float, radius: float = _RADIUS) -> QPainterPath:
    path, radius = QPainterPath(), radius + grown
    path.addRoundedRect(area.adjusted(-grown, -grown, grown, grown), radius, radius)
    return path
