"""Puts the window back as it was left: layout, project, view and selection."""

from __future__ import annotations

from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QObject

from attic import Attic, Settings
from attic.actions.browsing.api import SORTS, View
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import EVERY_PROJECT
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.shell.frame import Frame

if TYPE_CHECKING:
    from attic_app.desktop.note.pane import NotePane

_FIRST_SIZE = (1240, 800)
_SAVE_AFTER_MS = 2000
FORMAT = 1


@dataclass
class SavedState:
    """Whatever is damaged reads as its default."""

    geometry: str = ""
    sidebar: int = 220
    sidebar_hidden: bool = False
    list_width: int = 340
    sort: str = "relevance"
    zoom: int = 0
    project: str = ""
    places: dict[str, Any] = field(default_factory=dict)
    """For each project: view, its value, search text, and the note's project and key."""

    def place(self, project: str) -> Place:
        match self.places.get(project):
            case [str(name), str(value), str(query), str(folder), str(key)]:
                return Place(View(name, value), query, (folder, key) if key else None)
        return Place()

    def keep_place(self, project: str, place: Place) -> None:
        self.places[project] = [*place.view, place.query, *(place.note or ("", ""))]


def load_state(settings: Settings) -> SavedState:
    state = SavedState()
    stored = Attic.user(settings).read_state(_path(settings), FORMAT)
    for each in fields(state):
        value = stored.get(_key(each.name))
        sane = not isinstance(value, int) or abs(value) < 100_000
        if type(value) is type(getattr(state, each.name)) and sane:
            setattr(state, each.name, value)
    return state


def save_state(settings: Settings, state: SavedState) -> None:
    values = {_key(name): value for name, value in asdict(state).items()}
    with suppress(OSError):  # nothing here is worth an error message
        Attic.user(settings).write_state(
            _path(settings), {"format": FORMAT, **values}, durable=False
        )


def _path(settings: Settings) -> Path:
    return Attic.user(settings).data_dir / "window.json"


def _key(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


class WindowState(QObject):
    def __init__(self, window: Frame) -> None:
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
        window.sidebar_hidden = state.sidebar_hidden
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
        state.sidebar_hidden = window.sidebar_hidden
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
