"""What takes a look at the project: the code that a capture cites, and the notes like it."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from attic import Attic
from attic.actions.capture.api import Route
from attic.catalog.follower import FEW
from attic.errors import AtticError
from attic.project import store_of
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon

if TYPE_CHECKING:
    from attic.search.results import Hit
    from attic.search.searcher import Searcher

_PAUSE_MS = 180


class Advice(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, services: Services) -> None:
        super().__init__(parent)
        self.cited: tuple[str, ...] = ()
        self.similar: list[Hit] = []
        self._services, self._background = services, services.background
        self._route: Route | None = None
        self._searchers: dict[Path, Searcher | None] = {}
        """None while it is being made ready."""
        self._soon = Soon(self, self._ask, _PAUSE_MS)

    def follow(self, route: Route) -> None:
        old, self._route = self._route, route
        if not route.whole or (old and old.project != route.project):
            self._drop_answers()
        if route.whole and (not old or (old.project, old.whole) != (route.project, route.whole)):
            self._soon.start()

    def rest(self) -> None:
        """Gives the indexes' memory back. Next time they are checked against the files again."""
        self._drop_answers()
        self._route, self._searchers = None, {}

    def _drop_answers(self) -> None:
        self._soon.stop()
        for question in ("cited", "similar"):
            self._background.cancel((self, question))
        self.cited, self.similar = (), []

    def _ask(self) -> None:
        if not (route := self._route):
            return
        try:
            store = Attic(route.project, self._services.settings)
        except AtticError:
            return  # saving will say so, or will make the personal attic
        read, failed = self._background.read, self._failed
        read(
            partial(Attic.captures(store.settings).citations, route),
            self._take_cited,
            failed,
            channel=(self, "cited"),
        )
        if searcher := self._searchers.get(route.project):
            body = "" if route.body == route.title else route.body
            work = partial(searcher.duplicates, route.title, body)
            read(work, self._take_similar, failed, channel=(self, "similar"))
        elif route.project not in self._searchers and store.exists():
            self._searchers[route.project] = None
            self._open_index(store, FEW)

    def _open_index(self, store: Attic, most: int | None) -> None:
        done = partial(self._opened, store)
        self._background.read(partial(_searcher, store, most), done, self._failed)

    def _opened(self, store: Attic, searcher: Searcher | None) -> None:
        from attic.search.searcher import update_index

        if store.project not in self._searchers:
            return
        if searcher:
            self._searchers[store.project] = searcher
            self._ask()
        else:
            self._background.compute(
                update_index,
                [store_of(store)],
                done=lambda _: self._open_index(store, None),
                failed=self._failed,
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


def _searcher(store: Attic, most: int | None) -> Searcher | None:
    """None if more than `most` notes would have to be read."""
    from attic.search.searcher import Searcher

    searcher = Searcher([store_of(store)], worktrees=False)
    return searcher if searcher.refresh(most=most) else None
