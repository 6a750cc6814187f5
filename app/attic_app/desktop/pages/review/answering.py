"""Carries out an answer from the Review view. The queue moves on at once, ahead of the write."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from attic import Attic, Change
from attic.actions.browsing.api import Address
from attic.actions.evidence import Item
from attic.errors import EvidenceChanged
from attic_app.desktop.model.backlog import Backlog
from attic_app.desktop.note.evidence.deciding import CHANGED_MEANWHILE, SAVED_ONLY, Work
from attic_app.desktop.runtime.services import Services, named


class Answering(QObject):
    returned = Signal(object, str)
    """The addresses of notes that are back in the queue, and why, if they must be asked again."""
    refused = Signal()

    def __init__(self, services: Services, backlog: Backlog) -> None:
        super().__init__(backlog)
        self._services, self._backlog = services, backlog
        services.undone.connect(self._undone)

    def write(
        self, attic: Attic, shown: Sequence[Item], work: Work, told: str, *, is_saved: bool = False
    ) -> None:
        """If an edit `is_saved` just before, the two are one step of undo."""

        def written(changes: list[Change]) -> None:
            self._services.announce(attic, changes, told, joined=is_saved)
            self._backlog.end_write()

        again = SAVED_ONLY if is_saved else CHANGED_MEANWHILE
        self._backlog.begin_write(addresses := _addresses(attic, shown))
        self._services.background.write(work, written, partial(self._refused, addresses, again))

    def snooze(self, attic: Attic, shown: Sequence[Item]) -> None:
        def done() -> None:
            told = f"Snoozed {named([note for note, _ in shown])} for a week"
            self._services.offer_undo(told, partial(self.wake, attic, shown))

        self._write_snooze(
            partial(attic.browsing.snooze, shown, days=7), _addresses(attic, shown), done
        )

    def wake(self, attic: Attic, shown: Sequence[Item]) -> None:
        def done() -> None:
            self._backlog.put_back(addresses := _addresses(attic, shown))
            self.returned.emit(addresses, "")

        self._write_snooze(partial(attic.browsing.wake, [note for note, _ in shown]), [], done)

    def _write_snooze(
        self, work: Callable[[], object], gone: list[Address], done: Callable[[], None]
    ) -> None:
        def finish(_: object) -> None:
            self._backlog.end_write(documents=True)
            done()

        self._backlog.begin_write(gone)
        self._services.background.write(work, finish, partial(self._refused, gone, ""))

    def _refused(self, addresses: list[Address], again: str, error: Exception) -> None:
        self._backlog.end_write(back=addresses)
        changed = isinstance(error, EvidenceChanged)
        self.returned.emit(addresses, again if changed else "")
        self.refused.emit()
        if not changed:
            self._services.report(error)

    def _undone(self, attic: Attic, changes: list[Change]) -> None:
        if str(attic.project) in self._backlog.attics:
            addresses = [(str(attic.project), change.note.key) for change in changes]
            self._backlog.put_back(addresses)
            self.returned.emit(addresses, "")


def _addresses(attic: Attic, shown: Sequence[Item]) -> list[Address]:
    return [(str(attic.project), note.key) for note, _ in shown]
