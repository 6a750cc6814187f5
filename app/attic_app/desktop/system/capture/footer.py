"""The foot of the popup: the project, what will happen, and the keys."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import (
    QKeySequence,
    QPainter,
)
from PySide6.QtWidgets import QMenu, QWidget

from attic.actions.capture.api import Places
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import Tokens, mix
from attic_app.desktop.widgets.basics import ElidedLabel
from attic_app.desktop.widgets.buttons import PaintedButton
from attic_app.desktop.widgets.layouts import Stretch, row
from attic_app.desktop.widgets.painting import Brush, starting_at

_GAP = 3
_SIGNS = {"Return": "↵", **({"Ctrl": "⌘"} if sys.platform == "darwin" else {})}
_WIDEST_NAME = 180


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
            choose = partial(self.place_chosen.emit, folder)
            action = self.menu.addAction(name.replace("&", "&&"), choose)
            if folder == self._project:
                self._theme.set_icon(action, "check", "accent")
                self.menu.setActiveAction(action)
        self.menu.popup(self.place.mapToGlobal(self.place.rect().bottomLeft()))
