"""Watches every project, for the tray's count and for notifications."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from attic import Attic
from attic.actions.alerts.api import (
    Alert,
    Attention,
    Event,
    Following,
    Monitor,
)
from attic.actions.capture.api import Places
from attic.actions.user import Preferences
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.system.tray.notifier import Notifier
from attic_app.desktop.system.tray.tray import Tray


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
