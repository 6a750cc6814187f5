"""The drafts that wait for a person, each as a diff, applied or rejected by a key."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from attic import Attic
from attic.agents.api import Write, WriteDetail
from attic_app.desktop.pages.agents.writes_view import WritesView
from attic_app.desktop.runtime.services import Services

_WHY_EMPTY = "When a coding agent wants to edit, verify or archive a note, it waits here for you."


class DraftsView(WritesView):
    count_changed = Signal(int)

    def __init__(self, services: Services) -> None:
        super().__init__(
            services,
            "Drafts",
            Attic.agents(services.settings).waiting,
            lambda attic, write: attic.oversight.draft_detail(write),
        )
        self._deciding: set[str] = set()
        self.empty.set("check-circle", "No drafts are waiting", _WHY_EMPTY, tone="good")
        self.offer("Apply", "A", self._apply, "primary")
        self.offer("Reject", "R", self._reject)
        self.offer_open()

    def allows(self, key: str, write: Write, detail: WriteDetail) -> bool:
        return not (key == "A" and detail.obstacle) and super().allows(key, write, detail)

    def show_writes(self, writes: list[Write]) -> None:
        before = len(self.list.writes)
        super().show_writes([write for write in writes if write.id not in self._deciding])
        if len(self.list.writes) != before:
            self.count_changed.emit(len(self.list.writes))

    def _apply(self, write: Write) -> None:
        attic = self.attic_for(write)
        work, failed = partial(attic.drafts.apply, write.id), partial(self._refused, write)
        self._begin(write)
        self.services.write(attic, work, "Draft applied", lambda _: self._end(write), failed)

    def _reject(self, write: Write) -> None:
        work = partial(self.attic_for(write).oversight.reject, write)
        self._begin(write)
        done, failed = partial(self._rejected, write), partial(self._refused, write)
        self.services.background.write(work, done, failed)

    def _rejected(self, write: Write, restore: Callable[[], None] | None) -> None:
        if not restore:
            self.services.toast("Damaged draft set aside", "good")
            self._end(write)
            return

        def put_back() -> None:
            self.services.background.write(restore, lambda _: self._end(write))

        self.services.offer_undo("Draft rejected", put_back)
        self._end(write)

    def _refused(self, write: Write, error: Exception) -> None:
        self.services.report(error)
        self._end(write)

    def _begin(self, write: Write) -> None:
        """It leaves the list at once, so that a second press cannot meet it again."""
        self._deciding.add(write.id)
        self.show_writes(self.list.writes)

    def _end(self, write: Write) -> None:
        self._deciding.discard(write.id)
        self.count_changed.emit(len(self.list.writes))
        self.refresh()
