"""Follows every known project on one thread, for the tray and for `attic watch`."""

from __future__ import annotations

import os
import queue
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from attic.actions.alerts.events import (
    Alert,
    Attention,
    Event,
    Following,
    Stale,
    notes_and_documents,
)
from attic.actions.alerts.memory import Memory
from attic.actions.alerts.news import AT_ONCE, HeadWatch
from attic.actions.group import UserGroup
from attic.catalog.follower import InWorker, Listener
from attic.catalog.snapshot import Snapshot
from attic.errors import AtticError
from attic.stamps import file_stamp
from attic.store.layout import Store
from attic.store.reading import note_keys
from attic.user.preferences import load_preferences, preferences_path
from attic.user.settings import Settings

__all__ = ["Alert", "Alerts", "Attention", "Event", "Following", "Monitor", "notes_and_documents"]

_LIST_SECONDS = 5.0
"""Between looks at the list of projects, and at whether their folders are there."""
_Report = Callable[[Event | Exception], object]
_LONGEST_HOLD_SECONDS = 5.0
"""News waits for other projects that are still settling, but no longer than this."""


class Alerts(UserGroup):
    """The tray and each `attic watch` remember apart what they have told."""

    def for_tray(self, report: _Report, *workers: InWorker) -> Monitor:
        """`workers` are those of a `Listener`."""
        return Monitor(self.settings, "tray", report, workers=workers)

    def for_command(self, report: _Report, project: Path, *, alone: bool) -> Monitor:
        """Follows that project and, unless `alone`, the known ones. Raises if there is none."""
        store = Store(project, self.settings)
        has_documents = bool(store.repository and not store.exists() and note_keys(store.documents))
        if not has_documents and (alone or not load_preferences(self.settings).projects):
            store.require()
        name = f"watch-{store.cache_dir.name}" if alone else "watch"
        also = [store.project] if store.exists() or has_documents else []
        return Monitor(self.settings, name, report, also=also, known=not alone)


class Monitor:
    """`report` is called on the monitor's thread, also with an exception that nobody expected.

    It follows the `known` projects, as the list changes, and those in `also`.
    """

    def __init__(
        self,
        settings: Settings,
        listener: str,
        report: _Report,
        *,
        also: Iterable[Path] = (),
        known: bool = True,
        workers: Iterable[InWorker] = (),
    ) -> None:
        self._settings, self._listener, self._report = settings, listener, report
        self._also, self._workers = tuple(also), tuple(workers)
        self._list_file = preferences_path(settings) if known else None
        self._list_stamp: object = ()
        self._projects: tuple[Path, ...] = self._also
        self._watches: dict[Path, HeadWatch] = {}
        self._told: dict[Path, Attention] = {}
        self._news: list[Stale] = []
        self._news_due = self._list_due = 0.0
        self._inbox: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._closed = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def read_list(self) -> None:
        """From any thread: the list of projects has changed."""
        self._list_due = 0.0
        self._inbox.put(None)

    def close(self, timeout: float = 5.0) -> None:
        self._closed = True
        self._inbox.put(None)
        self._thread.join(timeout)

    def _serve(self) -> None:
        self._memory = Memory(self._settings, self._listener)
        while not self._closed:
            try:
                self._step()
            except Exception as error:
                if not self._closed:
                    self._report(error)
            self._wait()
        for watch in self._watches.values():
            watch.close()

    def _wait(self) -> None:
        dues = [each.due for each in self._watches.values() if each.due is not None]
        due = min([self._list_due, *dues, *([self._news_due] if self._news else ())])
        with suppress(queue.Empty):
            self._inbox.get(timeout=max(due - time.monotonic(), 0))
            while True:
                self._inbox.get_nowait()

    def _step(self) -> None:
        """Looks at every project that is new, or else at one, so that no event waits for long."""
        now = time.monotonic()
        if now >= self._list_due:
            self._list_due = now + _LIST_SECONDS
            self._follow_list()
        for project, watch in self._watches.items():
            watch.listen()
            if watch.snapshot.problem or watch.snapshot.is_judged:
                self._tell(self._attention(project, watch.snapshot))
        dues = {project: watch.due for project, watch in self._watches.items()}
        ready = [project for project, due in dues.items() if due is not None and due <= now]
        for project in [each for each in ready if dues[each] == AT_ONCE] or ready[:1]:
            self._look(project, self._watches[project])
        settling = any(each.is_settling for each in self._watches.values())
        if self._news and (not settling or time.monotonic() >= self._news_due):
            news, self._news = self._news, []
            self._report(Alert(tuple(news)))
            self._memory.save()
        elif ready and not self._news:
            self._memory.save()

    def _attention(self, project: Path, snapshot: Snapshot) -> Attention:
        """While the documents are being checked, their last count stands."""
        documents = len(snapshot.outdated_documents)
        notes = len(snapshot.needing_attention) - documents
        if snapshot.awaits_documents and project in self._told:
            documents = self._told[project].documents
        return Attention(project, notes, snapshot.problem, documents)

    def _look(self, project: Path, watch: HeadWatch) -> None:
        try:
            news = watch.news(self._memory)
        except AtticError as error:
            self._tell(Attention(project, 0, str(error)))
            return
        if not self._news:
            self._news_due = time.monotonic() + _LONGEST_HOLD_SECONDS
        self._news += news

    def _tell(self, attention: Attention) -> None:
        if self._told.get(attention.project) != attention and not self._closed:
            self._told[attention.project] = attention
            self._report(attention)

    def _follow_list(self) -> None:
        self._read_projects()
        present = {project for project in self._projects if os.path.isdir(project)}
        for project in self._watches.keys() - present:
            self._watches.pop(project).close()
        for project in self._projects:
            if project not in self._watches:
                try:
                    store = Store(project, self._settings)
                except AtticError as error:
                    self._tell(Attention(project, 0, str(error)))
                else:
                    wake = partial(self._inbox.put, None)
                    listener = Listener(wake, self._report, *self._workers)
                    self._watches[project] = HeadWatch(store, listener)

    def _read_projects(self) -> None:
        if not self._list_file or (found := file_stamp(self._list_file)) == self._list_stamp:
            return
        self._list_stamp = found
        try:
            known = load_preferences(self._settings).projects
        except AtticError:
            return  # somebody is editing it
        folders = (Path(os.path.realpath(folder)) for folder in (*known, *self._also))
        if (projects := tuple(dict.fromkeys(folders))) != self._projects:
            self._projects = projects
            self._report(Following(projects))
        self._told = {
            folder: told for folder, told in self._told.items() if folder in self._projects
        }
        self._memory.keep_only(self._projects)
        self._memory.save()
