"""The tray icon: how many notes need attention, and a menu with everything it can do."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from attic.actions.alerts.api import (
    Attention,
    notes_and_documents,
)
from attic_app.desktop.runtime.theme import icons
from attic_app.desktop.runtime.theme.theme import Theme

_SIZES = (16, 22, 24, 32, 44, 48, 64)


class Tray(QSystemTrayIcon):
    """Some desktops never report a click on the icon, so the menu has every action."""

    review_requested = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.count = -1
        menu = self.menu = QMenu()
        self.capture, self.open = menu.addAction("Quick capture"), menu.addAction("Open Attic")
        menu.addSeparator()
        self.reviews: list[QAction] = []
        self._after_reviews = menu.addSeparator()
        self.pause = menu.addAction("Pause notifications")
        self.at_login = menu.addAction("Start at login")
        for action in (self.pause, self.at_login):
            action.setCheckable(True)
        menu.addSeparator()
        self.quit = menu.addAction("Quit")
        self.setContextMenu(menu)
        self.activated.connect(self._activated)
        self.show_counts({}, {})

    def show_keys(self, keys: str) -> None:
        self.capture.setText(f"Quick capture\t{keys}".strip())

    def show_counts(self, counts: Mapping[Path, Attention], names: Mapping[Path, str]) -> None:
        for action in self.reviews:
            self.menu.removeAction(action)
            action.deleteLater()
        waiting = sorted((each for each in counts.values() if each.total), key=lambda a: -a.total)
        self.reviews = [self._review(each, names.get(each.project)) for each in waiting]
        if not waiting:
            self.reviews = [QAction("Nothing to review", self.menu, enabled=False)]
        self.menu.insertActions(self._after_reviews, self.reviews)
        if (count := sum(each.total for each in waiting)) != self.count:
            self.count = count
            self.setIcon(counted_icon(self._theme, count))
        documents = sum(each.documents for each in waiting)
        what = notes_and_documents(count - documents, documents)
        self.setToolTip(f"Attic: {what} to review" if count else "Attic")

    def _review(self, attention: Attention, name: str | None) -> QAction:
        name = (name or attention.project.name).replace("&", "&&")
        action = QAction(f"Review {name} ({attention.total:,})", self.menu)
        action.triggered.connect(partial(self._ask_review, attention.project))
        return action

    def _ask_review(self, project: Path, checked: bool = False) -> None:
        self.review_requested.emit(project)

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS the same click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.open.trigger()


def counted_icon(theme: Theme, count: int) -> QIcon:
    icon = QIcon()
    for size in _SIZES:
        image = QPixmap(icons.pixmap("app", "", size))
        if count:
            _paint_count(image, theme, str(count) if count < 100 else "99+")
        icon.addPixmap(image)
    return icon


def _paint_count(image: QPixmap, theme: Theme, text: str) -> None:
    size = image.width()
    height, font = round(size * 0.62), theme.font(bold=True)
    font.setPixelSize(round(height * (0.86 if len(text) < 3 else 0.7)))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font)
        width = min(size, max(height, painter.fontMetrics().horizontalAdvance(text) + height // 3))
        pill = QRectF(size - width, size - height, width, height)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#ffc14d"))
        painter.drawRoundedRect(pill, height / 2, height / 2)
        painter.setPen(QColor("#1d1d24"))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
