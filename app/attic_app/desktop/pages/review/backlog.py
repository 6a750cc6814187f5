"""Keeps the queue in step with the stores, and ahead of the writes that are under way."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from attic.catalog.entry import Address
from attic.errors import AtticError
from attic.store.layout import Store
from attic.store.reading import note_keys
from attic_app.desktop.pages.review.cases import (
    HANDLED,
    SNOOZED,
    Docket,
    Line,
    Places,
    docket,
    lay_out,
)
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon

_FEW = 60
"""This many notes are judged on a thread, sooner than the worker process could start."""
_REST_MS = 1000
"""With more, a run of answers is followed by one judging of the store, not one each."""


class Backlog(QObject):
    changed = Signal()

    def __init__(self, services: Services, parent: QObject) -> None:
        super().__init__(parent)
        self.stores: dict[str, Store] = {}
        self.docket: Docket | None = None
        self.lines: list[Line] = []
        self._services, self._background = services, services.background
        self._answered: set[Address] = set()
        """Left out until a judging that began after their write."""
        self._handled: dict[Address, tuple[str, str | None]] = {}
        """A flagged note is still in review, but must not come up again until it changes."""
        self._places: Places = {}
        self._writes = 0
        self._loading = self._again = False
        self._soon = Soon(self, self._load)

    @property
    def busy(self) -> bool:
        return self._loading or self._again or self._soon.isActive()

    @property
    def writing(self) -> bool:
        return self._writes > 0

    def set_stores(self, stores: Sequence[Store]) -> None:
        chosen = {str(store.project): store for store in stores}
        if chosen.keys() != self.stores.keys():
            self.docket, self._answered, self._places = None, set(), {}
        self.stores = chosen
        self._abandon()
        self._load()
        self._arrange()

    def begin_visit(self) -> None:
        """Handled notes wait again, and those that have left the queue lose their places."""
        listed = {(c.section, c.address) for c in self.docket.cases} if self.docket else set()
        self._places = {key: place for key, place in self._places.items() if key in listed}
        self._handled = {}
        self._arrange()

    def reload(self) -> None:
        if self._loading or self._writes:
            self._again = True
        else:
            self._soon.once()

    def begin_write(self, addresses: Iterable[Address]) -> None:
        self._writes += 1
        self._answered.update(addresses)
        self._abandon()
        self._arrange()

    def end_write(self, versions: dict[Address, str], back: Sequence[Address] = ()) -> None:
        """`versions` are those that were written; the notes in `back` were not."""
        self._writes -= 1
        self._handled |= {address: (version, None) for address, version in versions.items()}
        if back:
            self.put_back(back)
        self.reload()

    def put_back(self, addresses: Iterable[Address]) -> None:
        self._abandon()
        self._answered.difference_update(addresses)
        self._arrange()
        self.reload()

    def _abandon(self) -> None:
        self._background.cancel(self)
        self._soon.stop()
        self._loading = False

    def _load(self) -> None:
        if self._writes:
            return
        self._loading, self._again = True, False
        work = partial(_if_few, list(self.stores.values()))
        self._background.read(work, self._loaded, self._failed, channel=self)

    def _loaded(self, found: Docket | None) -> None:
        self._soon.setInterval(0 if found else _REST_MS)
        if found:
            self._finish(found)
            return
        self._background.compute(
            docket,
            list(self.stores.values()),
            done=self._finish,
            failed=self._failed,
            progress=None if self.docket else self._take,
            channel=self,
        )

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, AtticError):
            self._services.report(error)
        self._finish(Docket([], problems=(str(error),)))

    def _finish(self, found: Docket) -> None:
        self._loading = False
        if self._again:
            self.reload()
        self._take(found)

    def _take(self, found: Docket) -> None:
        self.docket, self._answered, old = found, set(), self._handled
        self._handled = {
            case.address: (case.version, case.seen)
            for case in found.cases
            if old.get(case.address) in ((case.version, None), (case.version, case.seen))
            and case.section != SNOOZED
        }
        self._arrange()

    def _arrange(self) -> None:
        moved = dict.fromkeys(self._handled, HANDLED) | dict.fromkeys(self._answered)
        self.lines = lay_out(self.docket.cases, moved, self._places) if self.docket else []
        self.changed.emit()


def _if_few(stores: list[Store]) -> Docket | None:
    return docket(stores) if sum(map(_size, stores)) <= _FEW else None


def _size(store: Store) -> int:
    try:
        return len(note_keys(store))
    except AtticError:
        return 0  # the docket will say why
