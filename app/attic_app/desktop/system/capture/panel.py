"""A frameless card that floats over other programs."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QCursor,
    QGuiApplication,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from attic.actions.capture.api import Places
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import Tokens, mix
from attic_app.desktop.widgets.basics import ElidedLabel
from attic_app.desktop.widgets.buttons import PaintedButton
from attic_app.desktop.widgets.layouts import Stretch, row
from attic_app.desktop.widgets.painting import Brush, starting_at

_WIDTH, _RADIUS, _SHADOW, _DROP = 680, 12, 32, 10
_GAP = 3
_SIGNS = {"Return": "↵", **({"Ctrl": "⌘"} if sys.platform == "darwin" else {})}
_WIDEST_NAME = 180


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


class HintButton(PaintedButton):
    def __init__(self, theme: Theme, text: str, keys: str, *, strong: bool = False) -> None:
        super().__init__(theme)
        self._keys, self._strong = keys, strong
        self.setText(text)
        self.setAccessibleDescription(keys)

    def sizeHint(self) -> QSize:
        brush = self.brush
        caps = sum(width + _GAP for _, width in _caps(brush, self._keys))
        return QSize(
            round(brush.small_strong.width(self.text()) + caps) + 20, brush.small.height + 14
        )

    def draw(self, painter: QPainter, area: QRectF, brush: Brush, tokens: Tokens) -> None:
        is_strong = self._strong and self.isEnabled()
        is_hovered = self.underMouse() and self.isEnabled()
        hover = mix(tokens.surface, tokens.text, 0.06) if is_hovered else ""
        brush.fill(painter, area, hover, self.ring())
        area = area.adjusted(9, 0, -5, 0)
        paint_caps(painter, brush, area, self._keys)
        colour = tokens.text if is_strong else tokens.muted
        brush.text(painter, area, self.text(), brush.small_strong, colour)


class PlaceButton(PaintedButton):
    def sizeHint(self) -> QSize:
        face = self.brush.small_strong
        return QSize(round(min(face.width(self.text()), _WIDEST_NAME)) + 62, face.height + 14)

    def draw(self, painter: QPainter, area: QRectF, brush: Brush, tokens: Tokens) -> None:
        hover = mix(tokens.surface, tokens.text, 0.06) if self.underMouse() else ""
        brush.fill(painter, area, hover, self.ring())
        area = area.adjusted(11, 0, -20, 0)
        area = starting_at(area, brush.icon(painter, area, "app", tokens.accent, 20) + 8)
        end = brush.text(painter, area, self.text(), brush.small_strong, tokens.text)
        brush.icon(painter, starting_at(area, end + 4), "chevron-down", tokens.muted, 12)


class Footer(QWidget):
    place_chosen = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._names: dict[Path, str] = {}
        self.place, self.outcome = PlaceButton(theme), ElidedLabel(role="small")
        self.later = HintButton(theme, "Later", "Esc")
        self.save = HintButton(theme, "Save", "Ctrl+Return", strong=True)
        self.menu = QMenu(self)
        self.place.clicked.connect(self.offer_places)
        parts = (self.place, Stretch(self.outcome), self.later, self.save)
        self.setLayout(row(*parts, margins=(8, 6, 8, 6), spacing=4))
        keys = QKeySequence("Ctrl+P").toString(QKeySequence.SequenceFormat.NativeText)
        self.place.setToolTip(f"Choose the project ({keys}), or type @name")

    def show_place(self, places: Places, project: Path) -> None:
        self._names, self._project = places.names, project
        self.place.setText(places.names[project])
        self.place.setAccessibleName(f"Project: {places.names[project]}")

    def offer_places(self) -> None:
        self.menu.clear()
        for folder, name in self._names.items():
            action = self.menu.addAction(name, partial(self.place_chosen.emit, folder))
            if folder == self._project:
                self._theme.set_icon(action, "check", "accent")
                self.menu.setActiveAction(action)
        self.menu.popup(self.place.mapToGlobal(self.place.rect().bottomLeft()))
