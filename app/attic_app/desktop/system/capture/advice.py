"""What takes a look at the project: the code that a capture cites, and the notes like it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from attic import Attic
from attic.actions.capture.api import Route
from attic.errors import AtticError
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon

if TYPE_CHECKING:
    from attic.actions.search import Hit

_PAUSE_MS = 180


class Advice(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, services: Services) -> None:
        super().__init__(parent)
        self.cited: tuple[str, ...] = ()
        self.similar: list[Hit] = []
        self._services, self._background = services, services.background
        self._route: Route | None = None
        self._soon = Soon(self, self._ask, _PAUSE_MS)

    def follow(self, route: Route) -> None:
        old, self._route = self._route, route
        if not route.whole or (old and old.project != route.project):
            self._drop_answers()
        if route.whole and (not old or (old.project, old.whole) != (route.project, route.whole)):
            self._soon.start()

    def rest(self) -> None:
        self._drop_answers()
        self._route = None

    def _drop_answers(self) -> None:
        self._soon.stop()
        for question in ("cited", "similar"):
            self._background.cancel((self, question))
        self.cited, self.similar = (), []

    def _ask(self) -> None:
        if not (route := self._route):
            return
        try:
            attic = Attic(route.project, self._services.settings)
        except AtticError:
            return  # saving will say so, or will make the personal attic
        read, failed = self._background.read, self._failed
        read(
            partial(Attic.captures(attic.settings).citations, route),
            self._take_cited,
            failed,
            channel=(self, "cited"),
        )
        if attic.exists():
            # In the worker, since the index may have to be built first.
            body = "" if route.body == route.title else route.body
            self._background.compute(
                attic.finder.duplicates,
                route.title,
                body,
                done=self._take_similar,
                failed=failed,
                channel=(self, "similar"),
            )

    def _take_cited(self, cited: tuple[str, ...]) -> None:
        self.cited = cited
        self.changed.emit()

    def _take_similar(self, hits: list[Hit]) -> None:
        self.similar = [hit for hit in hits if not hit.archived]
        self.changed.emit()

    def _failed(self, error: Exception) -> None:
        # Advice can be done without, and saving meets the same cause and names it.
        if not isinstance(error, AtticError):
            self._services.report(error)
