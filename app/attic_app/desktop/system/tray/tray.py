"""The tray icon: how many notes need attention, and a menu with everything it can do."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QDialog, QMenu, QSystemTrayIcon

from attic import Attic
from attic.actions.alerts.api import (
    Alert,
    Attention,
    Event,
    Following,
    Monitor,
    notes_and_documents,
)
from attic.actions.capture.api import Places
from attic.actions.user import Preferences
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme import icons
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.system.tray.notifier import Notifier
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, label
from attic_app.desktop.widgets.layouts import column, row

_SIZES = (16, 22, 24, 32, 44, 48, 64)
TITLE = "Keep Attic running?"
_WHY = (
    "With its window closed, Attic can still take quick captures and tell you when a note goes "
    "stale. This desktop has no tray, so nothing will show that it is running."
)
_HOW = "Launch it again to bring the window back. Settings changes this choice."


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


class Monitoring(QObject):
    """Runs the monitor, and turns its events into the tray's count and notifications."""

    review_requested = Signal(object, str, str)
    """A project, a note's key, and a token that lets the window take the focus."""

    def __init__(self, services: Services, tray: Tray, notifier: Notifier) -> None:
        super().__init__()
        self._services, self._tray, self._notifier = services, tray, notifier
        self.counts: dict[Path, Attention] = {}
        self._projects = services.preferences.projects
        self._monitor: Monitor | None = None
        services.preferences_changed.connect(self._preferences_changed)

    def start(self) -> None:
        background, alerts = self._services.background, Attic.alerts(self._services.settings)
        self._monitor = alerts.for_tray(
            lambda event: background.post(partial(self._hear, event)),
            background.in_worker,
            background.in_second_worker,
        )

    def close(self) -> None:
        if self._monitor:
            self._monitor.close(timeout=1)

    def _preferences_changed(self) -> None:
        if self._monitor and self._projects != self._services.preferences.projects:
            self._projects = self._services.preferences.projects
            # Behind the write of the file, which is asked for only after this signal.
            background = self._services.background
            background.post(partial(background.write, self._monitor.read_list))

    def _hear(self, event: Event | Exception) -> None:
        services = self._services
        if isinstance(event, Exception):
            services.report(event)
        elif isinstance(event, Alert):
            if services.preferences.notifications:
                first = event.notes[0]
                clicked = partial(self.review_requested.emit, first.project, first.key)
                self._notifier.notify(event.title, event.body, "Review", clicked)
        elif isinstance(event, Following):
            self.counts = {p: each for p, each in self.counts.items() if p in event.projects}
            self._show_counts()
            asked = services.preferences.projects
            services.background.write(services.user.preferences, partial(self._take_list, asked))
        else:
            self.counts[event.project] = event
            self._show_counts()

    def _take_list(self, asked: tuple[Path, ...], stored: Preferences) -> None:
        """`attic projects` and `attic capture` change the list too."""
        services = self._services
        if services.preferences.projects == asked != stored.projects:
            services.preferences = replace(services.preferences, projects=stored.projects)
            services.preferences_changed.emit()

    def _show_counts(self) -> None:
        self._tray.show_counts(self.counts, Places(self._services.settings, self.counts).names)


class ClosingQuestion(QDialog):
    """With no tray, closing the window leaves nothing in sight, so the first time it asks."""

    answered = Signal(str)
    """A value for `Preferences.when_closed`."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.quit = button("Quit", lambda: self._answer("quit"))
        self.keep = button("Keep running", lambda: self._answer("keep"), "primary")
        self.keep.setDefault(True)
        self.quit.setAutoDefault(True)
        heading = row(Glyph(theme, "app", size=28), label(TITLE, "heading"), spacing=12)
        words = (label(_WHY, wrap=True), label(_HOW, "small", wrap=True))
        answers = row(None, self.quit, self.keep)
        content = column(heading, *words, 4, answers, margins=24, spacing=12)
        self.setLayout(content)
        self.ensurePolished()
        width = round(46 * theme.base_size)
        self.setFixedSize(width, content.totalHeightForWidth(width))
        self.keep.setFocus()

    def _answer(self, choice: str) -> None:
        self.accept()
        self.answered.emit(choice)
