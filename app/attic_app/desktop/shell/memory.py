"""Puts the window back as it was left: layout, project, view and selection."""

from __future__ import annotations

from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject

from attic.actions.browsing.views import SORTS
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import EVERY_PROJECT
from attic_app.desktop.runtime.saved_state import load_state, save_state
from attic_app.desktop.runtime.timing import Soon

if TYPE_CHECKING:
    from attic_app.desktop.note.pane import NotePane
    from attic_app.desktop.shell.window import MainWindow

_FIRST_SIZE = (1240, 800)
_SAVE_AFTER_MS = 2000


class Memory(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._state = state = load_state(window.services.settings)
        self._save_soon = Soon(self, self.save, _SAVE_AFTER_MS)
        if not window.restoreGeometry(
            QByteArray.fromBase64(state.geometry.encode(errors="ignore"))
        ):
            window.resize(*_FIRST_SIZE)
            window.resize(window.size().boundedTo(window.screen().availableSize()))
        window.splitter.prefer(state.sidebar)
        window.notes.splitter.prefer(state.list_width)
        window.sidebar.setHidden(state.sidebar_hidden)
        window.notes.listing.sort = state.sort if state.sort in SORTS else SORTS[0]
        window.navigator.moved.connect(self._moved)
        window.notes.detail.pane_made.connect(self._zoom)

    def last_project(self) -> str:
        known, last = self._window.workspace.known, self._state.project
        still_there = last in known or (last == EVERY_PROJECT and known)
        return last if still_there else next(iter(known), "")

    def last_place(self, project: str) -> Place:
        return self._state.place(project)

    def save(self) -> None:
        window, state = self._window, self._state
        self._save_soon.stop()
        state.geometry = bytes(window.saveGeometry().toBase64().data()).decode()
        state.sidebar, state.list_width = window.splitter.preferred, window.notes.splitter.preferred
        state.sidebar_hidden = window.sidebar.isHidden()
        state.sort, state.project = window.notes.listing.sort, window.workspace.choice
        if pane := window.notes.detail.pane:
            state.zoom = pane.zoom
        known = {EVERY_PROJECT, *window.workspace.known}
        state.places = {
            project: place for project, place in state.places.items() if project in known
        }
        window.services.background.write(
            partial(save_state, window.services.settings, deepcopy(state))
        )

    def _moved(self) -> None:
        self._state.keep_place(self._window.workspace.choice, self._window.navigator.place)
        self._save_soon.once()

    def _zoom(self, pane: NotePane) -> None:
        pane.set_zoom(self._state.zoom)
