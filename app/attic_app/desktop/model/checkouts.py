"""How the notes in view stand in git. Asked after they change, and never at rest."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from attic import Attic
from attic.actions.browsing.api import Branch, Checkout, Snapshot, View
from attic.text.plain import counted, printable
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon

UNCOMMITTED = View("uncommitted")
_AFTER_MS = 300


class Checkouts(QObject):
    changed = Signal()

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._services, self._workspace = services, workspace
        self._known: dict[str, Checkout] = {}
        self._soon = Soon(self, self.ask, _AFTER_MS)
        workspace.changed.connect(self._notes_changed)
        workspace.switched.connect(self._notes_changed)

    @property
    def current(self) -> Checkout | None:
        """None while several projects show, and until git has answered."""
        return self._known.get(self._workspace.choice)

    @property
    def branch(self) -> str:
        snapshot = self._workspace.snapshots.get(self._workspace.choice)
        return printable(snapshot.branch) if snapshot else ""

    @property
    def uncommitted(self) -> int:
        shown = (self._known.get(folder) for folder in self._workspace.projects)
        return sum(len(each.uncommitted) for each in shown if each)

    @property
    def elsewhere(self) -> tuple[Branch, ...]:
        """Where the notes are, if this branch has none."""
        snapshot = self._workspace.snapshots.get(self._workspace.choice)
        return self.current.elsewhere if self.current and snapshot and not snapshot.entries else ()

    def where_notes_are(self) -> str:
        places = (f"{counted(each.notes, 'note')} on {each.name}" for each in self.elsewhere)
        return printable(f"Notes travel with their branch: {', '.join(places)}.")

    def snapshots(self) -> dict[str, Snapshot]:
        """The workspace's, each knowing which of its notes are not committed."""
        return {
            folder: replace(snapshot, uncommitted=self._known[folder].uncommitted)
            if folder in self._known
            else snapshot
            for folder, snapshot in self._workspace.snapshots.items()
        }

    def ask(self) -> None:
        projects = self._workspace.projects.values()
        attics = [each.attic for each in projects if each.snapshot.branch]
        if attics or self._known:
            work, failed = partial(_of_each, attics), self._services.report_fault
            self._services.background.survey(work, self._take, failed, channel=self)

    def _notes_changed(self) -> None:
        if self._workspace.loaded:
            # An empty list waits for the answer, to say why it is empty.
            self._soon.start(_AFTER_MS if self._workspace.figures.live else 0)

    def _take(self, known: dict[str, Checkout]) -> None:
        if known != self._known:
            self._known = known
            self.changed.emit()


def _of_each(attics: list[Attic]) -> dict[str, Checkout]:
    return {str(attic.project): attic.browsing.checkout() for attic in attics}
