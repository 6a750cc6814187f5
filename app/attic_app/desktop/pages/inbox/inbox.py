"""What waits in the Inbox: of the projects in view, and always of the personal attic."""

from __future__ import annotations

import os
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from attic import Attic, Change
from attic.actions.browsing.api import Entry, by_date
from attic.actions.user import INBOX
from attic.errors import AtticError
from attic_app.desktop.model.workspace import OpenProject, Workspace
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon

_DRAFTS_MS = 2000


class Inbox(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, services: Services, workspace: Workspace) -> None:
        super().__init__(window)
        self._services, self._workspace = services, workspace
        self.captures: list[Entry] = []
        """Newest first."""
        self.drafts = 0
        self._personal: OpenProject | None = None
        self._folder = Attic.user(services.settings).personal_folder()
        self._draft_files: object = None
        self._gather_soon = Soon(self, self.gather)
        # An agent's draft changes no file of the project, so no watcher tells of it.
        self._poll = QTimer(self, interval=_DRAFTS_MS)
        self._poll.timeout.connect(lambda: self.count_drafts() if window.isVisible() else None)
        self._poll.start()
        for signal in (workspace.changed, workspace.switched, services.preferences_changed):
            signal.connect(self._gather_soon.once)
        services.written.connect(self._wrote)
        services.closing.connect(self.close)

    @property
    def count(self) -> int:
        return len(self.captures) + self.drafts

    @property
    def projects(self) -> dict[str, OpenProject]:
        own = {str(self._folder): self._personal} if self._personal else {}
        return own | self._workspace.projects

    def count_drafts(self) -> None:
        work = partial(_count_drafts, self._workspace.attics, self._draft_files)
        self._services.background.read(work, self._take_drafts, channel=self)

    def close(self) -> None:
        self._poll.stop()
        self._gather_soon.stop()
        if self._personal:
            self._personal.close(wait=True)

    def gather(self) -> None:
        self._follow_personal()
        entries = (e for each in self.projects.values() for e in each.snapshot.entries.values())
        waiting = [entry for entry in entries if INBOX in entry.tags and not entry.archived]
        if (captures := sorted(waiting, key=by_date, reverse=True)) != self.captures:
            self.captures = captures
            self.changed.emit()
        if self._workspace.loaded:
            self.count_drafts()

    def _follow_personal(self) -> None:
        is_listed = self._folder in self._services.preferences.projects
        is_wanted = is_listed and str(self._folder) not in self._workspace.projects
        if self._personal and not is_wanted:
            self._personal.close()
            self._personal = None
        elif is_wanted and not self._personal and os.path.isdir(self._folder):
            attic = Attic(self._folder, self._services.settings)
            self._personal = OpenProject(self._services, attic)
            self._personal.changed.connect(self._gather_soon.once)

    def _wrote(self, attic: Attic, changes: list[Change]) -> None:
        if self._personal and attic.project == self._folder:
            self._personal.wrote(changes)

    def _take_drafts(self, found: tuple[object, int] | None) -> None:
        if found:
            self._draft_files, self.drafts = found
            self.changed.emit()


def _count_drafts(attics: list[Attic], known: object) -> tuple[object, int] | None:
    """None while the drafts' files are the `known` ones."""
    try:
        files = {path for attic in attics for path in attic.drafts.files()}
        if files == known:
            return None
        ids = {draft.id for attic in attics for draft in attic.drafts.pending()}
        return files, len(ids | {draft.id for attic in attics for draft in attic.drafts.damaged()})
    except AtticError:
        return None
