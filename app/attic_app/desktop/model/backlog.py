"""The review queue of some projects, kept in step with their followers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from attic import Attic
from attic.actions.browsing.api import (
    FEW,
    Address,
    Explanation,
    QueueRow,
    ReviewQueue,
    Snapshot,
    documents_in,
    documents_of,
)
from attic.freshness.verdict import Verdict
from attic_app.desktop.model.workspace import OpenProject
from attic_app.desktop.runtime.services import Services


class Backlog(QObject):
    changed = Signal()
    evidence_changed = Signal()
    """A note, or the code that it cites, may have changed."""

    def __init__(self, services: Services, parent: QObject) -> None:
        super().__init__(parent)
        self.projects: dict[str, OpenProject] = {}
        self.rows: list[QueueRow] = []
        self._services, self._background = services, services.background
        self._queue = ReviewQueue()
        self._writes = 0
        self._is_visited = self._explaining = False
        self._opening = False
        """Nothing is listed until the whole queue is known, or the wrong note could come first."""
        services.closing.connect(self._close)

    @property
    def attics(self) -> dict[str, Attic]:
        return {folder: project.attic for folder, project in self.projects.items()}

    @property
    def checking(self) -> bool:
        """Whether notes may be about to join the queue."""
        snapshots = (each for each in self._snapshots().values() if not each.problem)
        is_judging = any(each.awaits_documents or not each.is_judged for each in snapshots)
        return self._opening or self._explaining or is_judging

    @property
    def busy(self) -> bool:
        return self.checking or self.is_behind

    @property
    def is_behind(self) -> bool:
        return any(p.behind or p.follower.documents_behind for p in self.projects.values())

    @property
    def fixable(self) -> dict[str, list[str]]:
        return self._queue.fixable()

    @property
    def writing(self) -> bool:
        return self._writes > 0

    @property
    def problems(self) -> list[str]:
        snapshots = [*self._snapshots().values(), *documents_of(self._snapshots()).values()]
        unreadable = (each.message for snapshot in snapshots for each in snapshot.unreadable)
        return [*(each.problem for each in snapshots if each.problem), *unreadable]

    @property
    def has_notes(self) -> bool:
        entries = (entry for each in self._snapshots().values() for entry in each.entries.values())
        return any(not entry.archived for entry in entries) or bool(documents_in(self._snapshots()))

    def set_attics(self, attics: Sequence[Attic]) -> None:
        old = self.projects
        self.projects = {
            str(attic.project): old.get(str(attic.project)) or self._open(attic) for attic in attics
        }
        for folder in old.keys() - self.projects.keys():
            old[folder].close()
        if old.keys() != self.projects.keys():
            self._background.cancel(self)
            self._queue, self._explaining, self._opening = ReviewQueue(), False, True
        self.reload()

    def begin_visit(self) -> None:
        self._is_visited = True
        self._queue.begin_visit()
        self._update()

    def end_visit(self) -> None:
        self._is_visited = False

    def reload(self) -> None:
        self._look_again(documents=True)
        self._update()

    def begin_write(self, addresses: Sequence[Address]) -> None:
        self._writes += 1
        self._queue.answer(addresses)
        self._show()

    def end_write(self, back: Sequence[Address] = (), *, documents: bool = False) -> None:
        """The notes in `back` were not written."""
        self._writes -= 1
        if back:
            self.put_back(back)
        else:
            self._look_again(documents=documents)  # the rows are right until the followers answer

    def put_back(self, addresses: Sequence[Address]) -> None:
        self._queue.put_back(addresses)
        self.reload()

    def _look_again(self, *, documents: bool) -> None:
        for project in self.projects.values():
            project.follower.refresh(documents=documents)

    def _open(self, attic: Attic) -> OpenProject:
        project = OpenProject(self._services, attic)
        project.snapshot = project.follower.snapshot
        project.caught_up.connect(self._heard)
        return project

    def _close(self) -> None:
        for project in self.projects.values():
            project.close(wait=True)

    def _snapshots(self) -> dict[str, Snapshot]:
        return {folder: project.snapshot for folder, project in self.projects.items()}

    def _heard(self) -> None:
        if self._is_visited:
            self._update()
            self.evidence_changed.emit()

    def _update(self) -> None:
        snapshots = self._snapshots()
        unexplained = self._queue.unexplained(snapshots)
        behind = self.writing or any(project.behind for project in self.projects.values())
        is_much = sum(map(len, unexplained.values())) > FEW
        self._opening &= behind or bool(unexplained and not is_much)
        if not self._opening:
            self._queue.update(snapshots, settled=not (behind or self.is_behind), eager=is_much)
        if unexplained and not self._explaining:
            self._explain(*next(iter(unexplained.items())))
        self._show()

    def _explain(self, folder: str, keys: list[str]) -> None:
        project, background = self.projects[folder], self._background
        done = partial(self._explained, project.snapshot, keys)
        failed = partial(self._failed, done)

        def ask_git(verdicts: dict[str, Verdict]) -> None:
            work = partial(project.attic.browsing.explain, verdicts)
            if len(verdicts) > FEW:
                background.compute(work, done=done, failed=failed, channel=self)
            else:
                background.read(work, done, failed, channel=self)

        self._explaining = True
        background.read(partial(project.follower.verdicts, keys), ask_git, failed, channel=self)

    def _explained(
        self, snapshot: Snapshot, keys: list[str], found: dict[str, Explanation]
    ) -> None:
        self._explaining = False
        self._queue.explained(snapshot, dict.fromkeys(keys, Explanation()) | found)
        self._update()

    def _failed(self, done: Callable[[dict[str, Explanation]], None], error: Exception) -> None:
        """The notes are listed all the same, each by itself."""
        self._services.report_fault(error)
        done({})

    def _show(self) -> None:
        self.rows = self._queue.rows()
        self.changed.emit()
