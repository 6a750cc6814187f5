"""How the window was left, for the next start. Whatever is damaged reads as its default."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from attic.actions.browsing.views import View
from attic.user.settings import Settings, data_home
from attic.user.tables import read_state, write_json
from attic_app.desktop.model.navigation import Place

FORMAT = 1


@dataclass
class SavedState:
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
    stored = read_state(_path(settings), FORMAT)
    for each in fields(state):
        value = stored.get(_key(each.name))
        sane = not isinstance(value, int) or abs(value) < 100_000
        if type(value) is type(getattr(state, each.name)) and sane:
            setattr(state, each.name, value)
    return state


def save_state(settings: Settings, state: SavedState) -> None:
    values = {_key(name): value for name, value in asdict(state).items()}
    with suppress(OSError):  # nothing here is worth an error message
        write_json(_path(settings), {"format": FORMAT, **values}, durable=False)


def _path(settings: Settings) -> Path:
    return data_home(settings) / "window.json"


def _key(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)
