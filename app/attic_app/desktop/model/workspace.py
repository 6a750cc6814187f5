"""The projects that the window shows: one of the user's, or all of them at once."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal, SignalInstance

from attic import Attic, Change, Note
from attic.actions.browsing.api import (
    Address,
    Entry,
    Figures,
    Listener,
    SearchIndex,
    Snapshot,
    count,
)
from attic.errors import AtticError
from attic_app.desktop.model.indexing import Indexing
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon

EVERY_PROJECT = "*"
_PRESENCE_MS = 2000


class OpenProject(QObject):
    """What one project's follower says, on the UI thread."""

    changed = Signal()
    """`snapshot` is a new one."""
    caught_up = Signal()
    """The follower has answered, perhaps only to say that nothing changed."""
    rewritten = Signal(object)
    """Keys whose files changed; None if any may have."""
    documents_rewritten = Signal(object)

    def __init__(self, services: Services, attic: Attic) -> None:
        super().__init__()
        self.attic = attic
        self.snapshot = Snapshot()
        self._closed = False
        post = services.background.post
        self._listener = Listener(
            changed=partial(post, self._take),
            failed=lambda error: post(partial(services.report, error)),
            in_worker=services.background.in_worker,
            in_second_worker=services.background.in_second_worker,
        )
        self.follower = attic.browsing.follow(self._listener)
        post(self._take)  # another listener may have started it

    @property
    def busy(self) -> bool:
        return self.follower.busy or self.behind

    @property
    def behind(self) -> bool:
        """Whether a write or a `refresh` has yet to show in `snapshot`."""
        return self.follower.behind or self.snapshot is not self.follower.snapshot

    def close(self, *, wait: bool = False) -> None:
        self._closed = True
        self.follower.leave(self._listener, wait=wait)

    def refresh(self) -> None:
        """Look at everything again, for what no watch could have seen."""
        self.follower.refresh()
        self.rewritten.emit(None)

    def wrote(self, changes: Iterable[Change]) -> None:
        self.follower.wrote(changes)
        self._take()

    def _take(self) -> None:
        if self._closed:
            return
        old, self.snapshot = self.snapshot, self.follower.snapshot
        if self.snapshot is not old:
            self.changed.emit()
            _tell_rewritten(self.rewritten, old, self.snapshot)
            if documents := self.snapshot.documents:
                _tell_rewritten(self.documents_rewritten, old.documents or Snapshot(), documents)
        self.caught_up.emit()


def _tell_rewritten(signal: SignalInstance, old: Snapshot, new: Snapshot) -> None:
    if (old.loaded, old.exists, old.problem) != (new.loaded, new.exists, new.problem):
        signal.emit(None)
    elif old.entries is not new.entries and (keys := new.rewritten_since(old)):
        signal.emit(keys)


class Workspace(QObject):
    switched = Signal()
    """`choice` is a new one."""
    changed = Signal()
    """Entries, badges, or which projects can be reached."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.choice = ""
        """A project's folder, EVERY_PROJECT, or empty before there is any."""
        self.projects: dict[str, OpenProject] = {}
        """Those of the choice that can be reached."""
        self._held: list[OpenProject] = []
        self.figures = Figures()
        self.indexing, self.document_indexing = Indexing(services), Indexing(services)
        self._announce = Soon(self, self._tell)
        self._presence = QTimer(self, interval=_PRESENCE_MS)
        self._presence.timeout.connect(self._check_presence)
        services.written.connect(self._wrote)
        services.notes_of = self._snapshot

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
    def awaits_documents(self) -> bool:
        return any(project.snapshot.awaits_documents for project in self.projects.values())

    @property
    def busy(self) -> bool:
        return self._announce.isActive() or any(each.busy for each in self.projects.values())

    @property
    def attics(self) -> list[Attic]:
        """Those that can be read."""
        return [
            each.attic
            for each in self.projects.values()
            if each.snapshot.exists and not each.snapshot.problem
        ]

    def add(self, folder: Path) -> None:
        """List and show the project that holds this folder. Writes nothing there."""
        attic = Attic.find(folder, self._services.settings)
        attic.require_usable()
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
        for project in (*self.projects.values(), *self._held):
            project.close(wait=True)

    def hold(self, attic: Attic) -> OpenProject:
        """Follows it for another window, whatever the choice, until it is released."""
        self._held.append(project := OpenProject(self._services, attic))
        return project

    def release(self, project: OpenProject) -> None:
        self._held.remove(project)
        project.close()

    def note_or_document(self, address: Address) -> Entry | None:
        folder, key = address
        return self.projects[folder].snapshot.entry(key) if folder in self.projects else None

    def entry(self, address: Address) -> Entry | None:
        """A note's. What is done to notes, such as pinning, cannot be done to a document."""
        entry = self.note_or_document(address)
        return entry if entry and not entry.is_document else None

    def find(self, attic: Attic, slug: str) -> Entry | None:
        return self._snapshot(attic).find(slug)

    def entries(self, attic: Attic) -> Iterable[Entry]:
        return self._snapshot(attic).newest_first

    def backlinks(self, attic: Attic, note: Note) -> Iterable[Entry]:
        return self._snapshot(attic).backlinks(note)

    def tags(self) -> Iterable[str]:
        return [tag for tag, _ in self.figures.tags]

    def related(
        self, attic: Attic, note: Note | Entry, done: Callable[[list[Entry]], object]
    ) -> None:
        # The reader asks with a Note and the lists with an Entry: neither may cancel the other.
        question = f"related to a {type(note).__name__}"
        self._ask(question, attic, done, lambda index: index.related(attic.project, note.key))

    def duplicates(
        self,
        attic: Attic,
        title: str,
        body: str,
        exclude_key: str | None,
        done: Callable[[list[Entry]], object],
    ) -> None:
        self._ask("duplicates", attic, done, lambda s: s.duplicates(title, body, exclude_key))

    def _ask(
        self,
        question: str,
        attic: Attic,
        done: Callable[[list[Entry]], object],
        ask: Callable[[SearchIndex], Sequence[Any]],
    ) -> None:
        def show(hits: Sequence[Any]) -> None:
            """As entries, so that their badges are those of the list."""
            own = (hit.key for hit in hits if hit.project == attic.project)
            done(list(filter(None, map(self._snapshot(attic).entries.get, own))))

        if (searcher := self.indexing.searcher) and str(attic.project) in self.projects:
            self._services.background.infer(partial(ask, searcher), show, channel=(self, question))
        else:
            done([])

    def _snapshot(self, attic: Attic) -> Snapshot:
        followed = (*self.projects.values(), *self._held)
        return next((p.snapshot for p in followed if p.attic.project == attic.project), Snapshot())

    def _open(self, folders: list[str]) -> None:
        attics = {}
        for folder in folders:
            try:
                attic = Attic(Path(folder), self._services.settings)
            except AtticError:
                continue  # shown as vanished
            attics[str(attic.project)] = attic
        if list(attics) == list(self.projects):
            return
        for folder in self.projects.keys() - attics.keys():
            self.projects[folder].close()
        self.projects = {
            folder: self.projects.get(folder) or self._opened(attic)
            for folder, attic in attics.items()
        }
        self.indexing.use([project.attic for project in self.projects.values()])
        self.document_indexing.use([project.attic.documents for project in self.projects.values()])
        if self.loaded:  # else the first snapshot will
            self.indexing.update()
        if any(each.documents for each in self.snapshots.values()):
            self.document_indexing.update()
        self._announce.once()

    def _opened(self, attic: Attic) -> OpenProject:
        project = OpenProject(self._services, attic)
        project.changed.connect(self._announce.once)
        project.rewritten.connect(partial(self.indexing.update, attic))
        project.documents_rewritten.connect(partial(self.document_indexing.update, attic))
        return project

    def _check_presence(self) -> None:
        """On a thread, since a network mount that has gone can take long to say so."""
        wanted = self.wanted
        self._services.background.read(
            lambda: {os.path.realpath(folder) for folder in wanted if os.path.isdir(folder)},
            lambda there: None if there == self.projects.keys() else self._open(self.wanted),
            channel=(self, "presence"),
        )

    def _wrote(self, attic: Attic, changes: list[Change]) -> None:
        held = (each for each in self._held if each.attic.project == attic.project)
        if project := self.projects.get(str(attic.project)) or next(held, None):
            project.wrote(changes)
        else:
            self.indexing.update()  # a note of a sibling worktree

    def _tell(self) -> None:
        if any(snapshot.problem for snapshot in self.snapshots.values()):
            self._open(self.wanted)  # the problem may be that its folder has gone
        self.figures = count(self.snapshots)
        self.changed.emit()


def name_of(folder: str) -> str:
    return Path(folder).name or folder
