"""One open project: its catalog, kept in step with the files and the code they cite."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from attic.actions.browsing.catalog import Catalog
from attic.actions.browsing.marks import Mark, mark_notes, saved_marks, snoozed_keys
from attic.actions.browsing.survey import Survey, fingerprints, saved_entries, survey, survey_keys
from attic.catalog.entry import Entry, summarise
from attic.errors import AtticError
from attic.store.layout import Store
from attic.store.reading import note_keys
from attic_app.desktop.model.turns import Turns
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon

if TYPE_CHECKING:
    from attic.catalog.watching.watcher import Noticed, ProjectWatcher
    from attic.store.transaction import Change

FEW = 20
"""This many notes are read or judged on a thread, sooner than the worker process could start."""
_SURVEY_AFTER_MS, _CITE_AFTER_MS = 400, 20
_MARKS_AT_ONCE = 1000
# New rows are painted before anything else competes for the interpreter.
_FIRST_PAINT_MS = 100


class OpenProject(QObject):
    changed = Signal()
    """Entries, badges or `problem` did."""
    rewritten = Signal(object)
    """Keys whose files changed; None if any may have."""

    def __init__(self, services: Services, store: Store) -> None:
        super().__init__()
        self.store = store
        self.catalog = Catalog()
        self.loaded = False
        self.problem = ""
        """Why the store cannot be read, if it cannot."""
        self.has_attic = True
        self._services, self._background = services, services.background
        self._watcher: ProjectWatcher | None = None
        self._closed = self._surveyed = self._surveying = False
        self._size = 0
        self._surveys, self._judgings = Turns(), Turns()
        self._judging = self._missed = False
        self._waiting: set[str] = set()
        self._stirred: set[str] = set()
        self._survey_soon = Soon(self, self._survey, _SURVEY_AFTER_MS)
        self._cite_soon = Soon(self, self._follow_citations, _CITE_AFTER_MS)
        self._watch_soon = Soon(self, self._import_watcher)
        self._background.read(partial(_remembered, store), self._start, self._failed)

    @property
    def busy(self) -> bool:
        return not self._surveyed or self._survey_soon.isActive()

    def close(self, *, wait: bool = False) -> None:
        self._closed = True
        self._survey_soon.stop()
        for question in ("survey", "judge", "snoozes"):
            self._background.cancel((self, question))
        if self._watcher:
            self._watcher.close(wait)

    def refresh(self) -> None:
        """Look at everything again, for what no watch could have seen."""
        if self._watcher:
            self._survey()
            self.judge(self.catalog.entries)

    def wrote(self, changes: Iterable[Change]) -> None:
        """Show a write of our own at once, without waiting for the watcher."""
        changes, now = list(changes), time.time_ns()
        entries = [summarise(self.store, change.note, now) for change in changes]
        old = {change.previous.key for change in changes if change.previous}
        self.has_attic = True
        found = Survey(tuple(entries), tuple(old.difference(entry.key for entry in entries)))
        self._take_few(self._surveys.take(), found)

    def judge(self, keys: Collection[str]) -> None:
        """A few are judged at once. Many wait for the batch under way, and go as one."""
        if len(keys) > FEW:
            self._waiting.update(keys)
            self._judge_waiting()
        elif keys:
            done = partial(self._take_marks, self._judgings.take())
            self._background.read(partial(mark_notes, self.store, list(keys)), done, self._failed)

    def read_snoozes(self) -> None:
        work = partial(snoozed_keys, self.store, self.catalog.marks)
        self._background.read(work, self._take_snoozes, self._failed, channel=(self, "snoozes"))

    def _take_snoozes(self, keys: frozenset[str]) -> None:
        if keys != self.catalog.snoozed:
            self.catalog.snoozed = keys
            self.changed.emit()

    def _start(self, remembered: tuple[list[Entry] | None, dict[str, Mark], int]) -> None:
        if self._closed:
            return
        entries, marks, self._size = remembered
        if entries is not None:
            self.catalog.apply(Survey(tuple(entries)))
            self.catalog.marks = marks
            self.loaded = True
            self.changed.emit()
        self._watch_soon.start(_FIRST_PAINT_MS if entries else 0)

    def _import_watcher(self) -> None:
        self._background.read(_watcher_class, self._watch)

    def _watch(self, watcher: type[ProjectWatcher]) -> None:
        if not self._closed:
            post = self._background.post
            self._watcher = watcher(self.store, lambda seen: post(partial(self._notice, seen)))

    def _notice(self, noticed: Noticed) -> None:
        if self._closed:
            return
        # A checkout arrives in dribs and drabs, which together are a job for the worker.
        self._stirred |= noticed.notes
        if noticed.notes and len(self._stirred) <= FEW:
            done = partial(self._take_few, self._surveys.take())
            self._background.read(
                partial(survey_keys, self.store, noticed.notes), done, self._failed
            )
        self._size = max(self._size, len(self._stirred))
        if noticed.first or len(noticed.notes) > FEW:
            self._survey()
        elif noticed.notes or noticed.store:
            self._survey_soon.once()
        if noticed.head:
            self.judge(self.catalog.entries)
        elif noticed.code:
            self.judge(self.catalog.citing(noticed.code))

    def _survey(self) -> None:
        if self._surveying:
            self._survey_soon.once()
            return
        self._survey_soon.stop()
        self._surveying = True
        work = partial(fingerprints, list(self.catalog.entries.values()))
        then = partial(self._survey_beyond, self._surveys.take())
        self._background.read(work, then, self._survey_failed, channel=(self, "survey"))

    def _survey_beyond(self, turn: int, known: dict[str, str]) -> None:
        arguments, done = (self.store, known), partial(self._take_survey, turn)
        failed, channel = self._survey_failed, (self, "survey")
        if self._size > FEW:
            self._background.compute(survey, *arguments, done=done, failed=failed, channel=channel)
        else:
            self._background.read(partial(survey, *arguments), done, failed, channel=channel)

    def _survey_failed(self, error: Exception) -> None:
        self._surveying = False
        self._failed(error)

    def _take_survey(self, turn: int, found: Survey) -> None:
        self._surveyed, self._surveying = True, False
        self._stirred.clear()
        state = (self.loaded, self.problem, self.has_attic)
        self.loaded, self.problem, self.has_attic = True, "", found.exists
        differs = self.catalog.apply(found, self._surveys.whole(turn))
        self._size = len(self.catalog.entries)
        self._cite_soon.once()
        self._judge_the_rest()
        if differs or state != (self.loaded, self.problem, self.has_attic):
            self.changed.emit()
        with self._background.holding_back(_FIRST_PAINT_MS if differs and self._size > FEW else 0):
            self.rewritten.emit(None)

    def _take_few(self, turn: int, found: Survey) -> None:
        keys = [*found.removed, *(entry.key for entry in found.changed)]
        if self._closed or not self.catalog.apply(found, self._surveys.some(turn, keys)):
            return
        self._cite_soon.once()
        self.judge(self.catalog.unjudged(keys))
        self.changed.emit()
        self.rewritten.emit(keys)

    def _follow_citations(self) -> None:
        if self._watcher and not self._closed:
            self._watcher.cite(self.catalog.cited())

    def _judge_the_rest(self) -> None:
        """The batch under way probably has them, so it is waited for."""
        self._missed = self._judging
        if not self._judging:
            self.judge(self.catalog.unjudged())

    def _judge_waiting(self) -> None:
        if self._judging or self._closed or not self._waiting:
            return
        keys = None if self._waiting >= self.catalog.entries.keys() else list(self._waiting)
        self._judging, self._waiting = True, set()
        self._background.compute(
            mark_notes,
            self.store,
            keys,
            done=partial(self._take_batch, self._judgings.take()),
            failed=self._batch_ended,
            channel=(self, "judge"),
        )

    def _take_batch(self, turn: int, marks: list[tuple[str, Mark]], news: bool = False) -> None:
        """A slice on each turn of the event loop, so that the window stays alive in between."""
        news |= self._keep_marks(turn, dict(marks[-_MARKS_AT_ONCE:]))
        del marks[-_MARKS_AT_ONCE:]
        if marks:
            self._background.read(lambda: marks, partial(self._take_batch, turn, news=news))
            return
        self._marks_changed(news)
        self._batch_ended()

    def _batch_ended(self, error: Exception | None = None) -> None:
        self._judging = False
        if error:
            self._failed(error)
        if self._missed:
            self._judge_the_rest()
        self._judge_waiting()

    def _take_marks(self, turn: int, marks: list[tuple[str, Mark]]) -> None:
        self._marks_changed(self._keep_marks(turn, dict(marks)))

    def _keep_marks(self, turn: int, marks: dict[str, Mark]) -> bool:
        for key in self._judgings.some(turn, marks):
            del marks[key]
        return self.catalog.mark(marks)

    def _marks_changed(self, news: bool) -> None:
        if self._closed:
            return
        self.read_snoozes()
        if news:
            self._cite_soon.once()
            self.changed.emit()

    def _failed(self, error: Exception) -> None:
        if self._closed:
            return
        if not isinstance(error, AtticError):
            self._services.report(error)
            return
        self.loaded, self._surveyed, self.problem = True, True, str(error)
        self.changed.emit()


def _remembered(store: Store) -> tuple[list[Entry] | None, dict[str, Mark], int]:
    if (entries := saved_entries(store)) is not None:
        return entries, saved_marks(store), len(entries)
    try:
        return None, {}, len(note_keys(store))
    except AtticError:
        return None, {}, 0  # the survey will say why


def _watcher_class() -> type[ProjectWatcher]:
    from attic.catalog.watching.watcher import ProjectWatcher

    return ProjectWatcher
