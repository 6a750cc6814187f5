"""Where the window is, and where it has been."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from attic.actions.browsing.views import ALL, View
from attic.catalog.entry import Address, Entry
from attic_app.desktop.model.trail import Trail


class Place(NamedTuple):
    view: View = ALL
    query: str = ""
    note: Address | None = None


class Navigator(QObject):
    arrived = Signal()
    """The window must now show `place`."""
    moved = Signal()
    """`place` changed, perhaps only to record what the window already shows."""

    def __init__(self) -> None:
        super().__init__()
        self.place = Place()
        self.trail: Trail[Place] = Trail()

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
        self.go(Place(View("archive") if entry.archived else ALL, note=entry.address))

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
