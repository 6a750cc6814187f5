"""Where the window is, and where it has been."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from attic.actions.browsing.api import ALL, DOCUMENTS, Address, Entry, View

_LONGEST = 200


class Place(NamedTuple):
    view: View = ALL
    query: str = ""
    note: Address | None = None


class Trail:
    """Back and forward, as in a web browser."""

    def __init__(self) -> None:
        self.behind: deque[Place] = deque(maxlen=_LONGEST)
        self.ahead: list[Place] = []

    def leave(self, here: Place) -> None:
        """Call before going somewhere new."""
        if not self.behind or self.behind[-1] != here:
            self.behind.append(here)
        self.ahead.clear()

    def back(self, here: Place) -> Place | None:
        while self.behind:
            if (place := self.behind.pop()) != here:
                self.ahead.append(here)
                return place
        return None

    def forward(self, here: Place) -> Place | None:
        if not self.ahead:
            return None
        self.behind.append(here)
        return self.ahead.pop()


class Navigator(QObject):
    arrived = Signal()
    """The window must now show `place`."""
    moved = Signal()
    """`place` changed, perhaps only to record what the window already shows."""

    def __init__(self) -> None:
        super().__init__()
        self.place = Place()
        self.trail = Trail()

    def start(self, place: Place) -> None:
        self.trail = Trail()
        self._arrive(place)

    def go(self, place: Place) -> None:
        if place != self.place:
            self.trail.leave(self.place)
        self._arrive(place)

    def show_view(self, view: View) -> None:
        self.go(Place(view, note=self.place.note if view == self.place.view else None))

    def show_note(self, entry: Entry) -> None:
        view = DOCUMENTS if entry.is_document else View("archive") if entry.archived else ALL
        self.go(Place(view, note=entry.address))

    def record(self, place: Place, *, step: bool = False) -> None:
        """With `step`, Back returns to where the window was."""
        if place != self.place:
            if step:
                self.trail.leave(self.place)
            self.place = place
            self.moved.emit()

    def back(self) -> None:
        if place := self.trail.back(self.place):
            self._arrive(place)

    def forward(self) -> None:
        if place := self.trail.forward(self.place):
            self._arrive(place)

    def _arrive(self, place: Place) -> None:
        self.place = place
        self.arrived.emit()
        self.moved.emit()
