"""Brings the window back, at the note or review that a link or a notification names."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFileOpenEvent, QGuiApplication
from PySide6.QtWidgets import QApplication

from attic import Attic
from attic.actions.browsing.api import ALL, View
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.system.focus import Focus
from attic_app.desktop.system.instance.request import LINK_PREFIX, slug_in

if TYPE_CHECKING:
    from attic_app.desktop.shell.window import MainWindow


class Opener(QObject):
    def __init__(self, window: MainWindow, focus: Focus) -> None:
        super().__init__(window)
        self._window, self._focus = window, focus
        if sys.platform == "darwin" and (application := QApplication.instance()):
            application.installEventFilter(self)

    def show_window(self, token: str = "") -> None:
        self._focus.bring_forward(self._window, token)

    def show_review(self, project: Path, key: str = "", token: str = "") -> None:
        self._go(project, Place(View("review"), note=(str(project), key) if key else None))
        self.show_window(token)

    def show_note(self, slug: str) -> None:
        """A link names no project, so the one in view is tried first."""
        services, workspace = self._window.services, self._window.workspace
        projects = [Path(folder) for folder in (*workspace.wanted, *workspace.known)]
        work = partial(Attic.user(services.settings).find_note, projects, slug)
        services.background.read(work, self._found, channel=self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """For macOS, which starts no second process: it sends the running one an event."""
        if isinstance(event, QFileOpenEvent) and event.url().toString().startswith(LINK_PREFIX):
            self.show_window()
            if slug := slug_in(event.url().toString()):
                self.show_note(slug)
        elif event.type() == QEvent.Type.ApplicationStateChange:
            is_active = QGuiApplication.applicationState() == Qt.ApplicationState.ApplicationActive
            if is_active and not any(each.isVisible() for each in QApplication.topLevelWidgets()):
                self.show_window()  # a click in the Dock
        return False

    def _found(self, found: tuple[Path, str]) -> None:
        project, key = found
        view = View("archive") if key.startswith("archive/") else ALL
        self._go(project, Place(view, note=(str(project), key)))

    def _go(self, project: Path, place: Place) -> None:
        if str(project) not in self._window.workspace.projects:
            self._window.projects.open(project)
        self._window.navigator.go(place)
