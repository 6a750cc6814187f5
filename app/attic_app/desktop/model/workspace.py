"""The projects that the window shows: one of the user's, or all of them at once."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from attic import Attic
from attic.actions.browsing.api import (
    Address,
    Entry,
    Figures,
    SearchIndex,
    Snapshot,
    count,
)
from attic.errors import AtticError
from attic.store.note import Note
from attic_app.desktop.model.indexing import Indexing
from attic_app.desktop.model.project import OpenProject
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon

if TYPE_CHECKING:
    from attic import Change

EVERY_PROJECT = "*"
_PRESENCE_MS = 2000


class Workspace(QObject):
    switched = Signal()
    """`choice` did."""
    changed = Signal()
    """Entries, badges, or which projects can be reached."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.choice = ""
        """A project's folder, EVERY_PROJECT, or empty before there is any."""
        self.projects: dict[str, OpenProject] = {}
        """Those of the choice that can be reached."""
        self.figures = Figures()
        self.indexing = Indexing(services)
        self._announce = Soon(self, self._tell)
        self._presence = QTimer(self, interval=_PRESENCE_MS)
        self._presence.timeout.connect(self._check_presence)
        services.written.connect(self._wrote)

    @property
    def known(self) -> list[str]:
        return [str(project) for project in self._services.preferences.projects]

    @property
    def wanted(self) -> list[str]:
        return self.known if self.choice == EVERY_PROJECT else [self.choice] if self.choice else []

    @property
    def snapshots(self) -> dict[str, Snapshot]:
        return {folder: project.snapshot for folder, project in self.projects.items()}

    @property
    def title(self) -> str:
        return "All projects" if self.choice == EVERY_PROJECT else name_of(self.choice)

    @property
    def loaded(self) -> bool:
        return all(project.snapshot.loaded for project in self.projects.values())

    @property
    def busy(self) -> bool:
        return self._announce.isActive() or any(each.busy for each in self.projects.values())

    @property
    def stores(self) -> list[Attic]:
        """Those that can be read."""
        return [
            each.store
            for each in self.projects.values()
            if each.snapshot.exists and not each.snapshot.problem
        ]

    def add(self, folder: Path) -> None:
        """List and show the project that holds this folder. Writes nothing there."""
        attic = Attic.find(folder, self._services.settings)
        attic.check()
        self.remember(attic.project)
        self.choose(str(attic.project))

    def remember(self, project: Path) -> None:
        """List it, and stay where we are."""
        if str(project) not in self.known:
            self._services.change_preferences(
                lambda old: replace(old, projects=tuple(dict.fromkeys([*old.projects, project])))
            )

    def remove(self, folder: str) -> None:
        """Only the list changes; the notes stay where they are."""
        self._services.change_preferences(
            lambda old: replace(old, projects=tuple(p for p in old.projects if str(p) != folder))
        )
        stays = self.choice in self.known or (self.choice == EVERY_PROJECT and self.known)
        self.choose(self.choice if stays else next(iter(self.known), ""))

    def choose(self, choice: str) -> None:
        if choice != self.choice:
            self.choice = choice
            self._open(self.wanted)
            self.figures = count(self.snapshots)
            self.switched.emit()
            self._presence.start()
        else:
            self._open(self.wanted)

    def refresh(self) -> None:
        self._open(self.wanted)
        for project in self.projects.values():
            project.refresh()

    def close(self) -> None:
        self._presence.stop()
        self._announce.stop()
        for project in self.projects.values():
            project.close(wait=True)

    def entry(self, address: Address) -> Entry | None:
        project, key = address
        return (
            self.projects[project].snapshot.entries.get(key) if project in self.projects else None
        )

    # What the note pane asks of its library.

    def find(self, store: Attic, slug: str) -> Entry | None:
        return self._snapshot(store).find(slug)

    def entries(self, store: Attic) -> Iterable[Entry]:
        return self._snapshot(store).newest_first

    def backlinks(self, store: Attic, note: Note) -> Iterable[Entry]:
        return self._snapshot(store).backlinks(note.key, note.slug)

    def tags(self, store: Attic) -> Iterable[str]:
        return [tag for tag, _ in self.figures.tags]

    def related(self, store: Attic, note: Note, done: Callable[[list[Any]], object]) -> None:
        self._ask("related", store, done, lambda s: s.related(store.project, note.key))

    def duplicates(
        self,
        store: Attic,
        title: str,
        body: str,
        exclude_key: str | None,
        done: Callable[[list[Any]], object],
    ) -> None:
        self._ask("duplicates", store, done, lambda s: s.duplicates(title, body, exclude_key))

    def _ask(
        self,
        question: str,
        store: Attic,
        done: Callable[[list[Any]], object],
        ask: Callable[[SearchIndex], Sequence[Any]],
    ) -> None:
        def show(hits: Sequence[Any]) -> None:
            """As entries, so that their badges are those of the list."""
            own = (hit.key for hit in hits if hit.store.project == store.project)
            done(list(filter(None, map(self._snapshot(store).entries.get, own))))

        if (searcher := self.indexing.searcher) and str(store.project) in self.projects:
            self._services.background.read(partial(ask, searcher), show, channel=(self, question))
        else:
            done([])

    def _snapshot(self, store: Attic) -> Snapshot:
        return self.snapshots.get(str(store.project)) or Snapshot()

    def _open(self, folders: list[str]) -> None:
        stores = {}
        for folder in folders:
            try:
                store = Attic(Path(folder), self._services.settings)
            except AtticError:
                continue  # shown as vanished
            stores[str(store.project)] = store
        if list(stores) == list(self.projects):
            return
        for folder in self.projects.keys() - stores.keys():
            self.projects[folder].close()
        self.projects = {
            folder: self.projects.get(folder) or self._opened(store)
            for folder, store in stores.items()
        }
        self.indexing.use([project.store for project in self.projects.values()])
        if self.loaded:  # else the first snapshot will
            self.indexing.update()
        self._announce.once()

    def _opened(self, store: Attic) -> OpenProject:
        project = OpenProject(self._services, store)
        project.changed.connect(self._announce.once)
        project.rewritten.connect(partial(self.indexing.update, store))
        return project

    def _check_presence(self) -> None:
        """On a thread, since a network mount that has gone can take long to say so."""
        wanted = self.wanted
        self._services.background.read(
            lambda: {os.path.realpath(folder) for folder in wanted if os.path.isdir(folder)},
            lambda there: None if there == self.projects.keys() else self._open(self.wanted),
            channel=(self, "presence"),
        )

    def _wrote(self, store: Attic, changes: list[Change]) -> None:
        if project := self.projects.get(str(store.project)):
            project.wrote(changes)
        else:
            self.indexing.update()  # a note of a sibling worktree

    def _tell(self) -> None:
        self.figures = count(self.snapshots)
        self.changed.emit()


def name_of(folder: str) -> str:
    return Path(folder).name or folder
