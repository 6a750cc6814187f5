"""The popup's last line: where the capture goes, and the two ways to leave."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from attic.actions.capture.api import Places
from attic_app.desktop.system.capture.keycaps import HintButton
from attic_app.desktop.widgets.basics import ElidedLabel, row
from attic_app.desktop.widgets.painting import Brush, starting_at
from attic_app.desktop.widgets.theme.theme import Theme
from attic_app.desktop.widgets.theme.tokens import mix

_WIDEST_NAME = 180


class PlaceButton(QAbstractButton):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._brush = Brush(theme)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        face = self._brush.small_strong
        return QSize(round(min(face.width(self.text()), _WIDEST_NAME)) + 62, face.height + 14)

    def paintEvent(self, event: QPaintEvent) -> None:
        brush, tokens, area = self._brush, self._brush.theme.tokens, QRectF(self.rect())
        hover = mix(tokens.surface, tokens.text, 0.06) if self.underMouse() else ""
        with QPainter(self) as painter:
            brush.fill(painter, area, hover, tokens.accent if self.hasFocus() else "")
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
        line = row(self.place, self.outcome, self.later, self.save, margins=(8, 6, 8, 6), spacing=4)
        line.setStretch(1, 1)
        self.setLayout(line)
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
