"""Keeps one long-lived searcher in step with the open projects."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from attic import Attic
from attic.actions.browsing.api import FEW, SearchIndex
from attic_app.desktop.model.search_model import SearchModel
from attic_app.desktop.runtime.services import Services

_SECONDS_A_TURN = 0.2
"""Embedding stops after this long, to let a search that waits for the model go first."""


class Indexing(QObject):
    changed = Signal()
    """Searches may now have other answers."""
    progressed = Signal(int, int)
    """Notes done and their total; (0, 0) when a build is over."""
    embedded = Signal(int, int)
    """The same, for embedding them."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services, self._background = services, services.background
        self.attics: list[Attic] = []
        self._searcher: SearchIndex | None = None
        self._ready = self._running = self._again = False
        self.has_model = False
        self._to_embed, self._last_error = 0, ""
        SearchModel.of(services).changed.connect(self._embed)

    @property
    def searcher(self) -> SearchIndex | None:
        """None until the index has been seen to match the files."""
        return self._searcher if self._ready else None

    def use(self, attics: Sequence[Attic]) -> None:
        self._background.cancel(self)
        self._background.cancel((self, "vectors"))
        self._to_embed = 0
        self.embedded.emit(0, 0)
        self.attics, self._searcher = list(attics), None
        self._ready = self._running = self._again = False
        self.progressed.emit(0, 0)

    def update(self, attic: Attic | None = None, keys: Sequence[str] | None = None) -> None:
        """Take in these notes, or with no keys whatever has changed."""
        if attic and keys is not None and len(keys) <= FEW and (searcher := self.searcher):
            work = partial(searcher.refresh_notes, attic.project, keys)
            self._background.read(work, self._take_effect, self._services.report_fault)
        elif self._running:
            self._again = True
        elif self.attics:
            self._running, self._again = True, False
            look = partial(_refreshed, self._searcher, self.attics)
            self._background.read(look, self._checked, self._failed, channel=self)

    def _checked(self, outcome: tuple[SearchIndex, bool]) -> None:
        self._searcher, complete = outcome
        if complete:
            self._finished()
            return
        self._background.compute(
            self._searcher.build,
            done=self._built,
            failed=self._failed,
            progress=self.progressed.emit,
            channel=self,
        )

    def _built(self, _: object) -> None:
        assert self._searcher
        # With no limit, for where the cache is unwritable and the worker's index was not kept.
        work = self._searcher.refresh
        self._background.read(work, self._finished, self._failed, channel=self)

    def _finished(self, _: object = None) -> None:
        self._ready, self._running = True, False
        self.progressed.emit(0, 0)
        self._take_effect()
        if self._again:
            self.update()

    def _take_effect(self, _: object = None) -> None:
        if self._searcher:
            self._background.read(self._searcher.warm_up, None, self._services.report_fault)
        self._embed()
        self.changed.emit()

    def _embed(self) -> None:
        if searcher := self.searcher:
            work = partial(searcher.embed_for, _SECONDS_A_TURN)
            self._background.infer(
                work, self._embedded, self._embedding_failed, channel=(self, "vectors")
            )

    def _embedded(self, left: int | None) -> None:
        is_news = self.has_model != (left is not None) or (self._to_embed and not left)
        self.has_model = left is not None
        self._to_embed = max(self._to_embed, left) if left else 0
        self.embedded.emit(self._to_embed - (left or 0), self._to_embed)
        if left:
            self._embed()
        if is_news:
            self.changed.emit()

    def _embedding_failed(self, error: Exception) -> None:
        self._embedded(None)
        if str(error) != self._last_error:
            self._last_error = str(error)
            self._services.report(error)

    def _failed(self, error: Exception) -> None:
        self._running = False
        self.progressed.emit(0, 0)
        self._services.report_fault(error)  # a store that cannot be read says so in its own view


def _refreshed(searcher: SearchIndex | None, attics: list[Attic]) -> tuple[SearchIndex, bool]:
    searcher = searcher or attics[0].browsing.search_index(*(each.browsing for each in attics[1:]))
    return searcher, searcher.refresh(most=FEW)
