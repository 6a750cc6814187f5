"""Follows one project: gathers what its watcher noticed, and judges only the notes concerned."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from attic.actions.alerts.looking import Judged, Look, look
from attic.actions.alerts.memory import Memory, Seen
from attic.actions.alerts.news import Stale
from attic.actions.snooze import holding
from attic.catalog.watching.watcher import Noticed, ProjectWatcher
from attic.git.commits import Touched, head_of, is_midway, touched_between
from attic.git.head import head_state
from attic.stamps import Stamp
from attic.store.layout import Store
from attic.store.reading import scan

Run = Callable[[Callable[..., Any], tuple[Any, ...]], Any]
"""Calls a function with these arguments, perhaps in another process."""

SETTLE_SECONDS = 0.8
_LONGEST_WAIT_SECONDS = 5.0
"""For saves that never pause. A HEAD that keeps moving is waited for."""
_FEW = 50


class Follower:
    """Every method is called on the monitor's thread."""

    def __init__(self, store: Store, report: Callable[[Follower, Noticed], object]) -> None:
        self.store = store
        self.due: float | None = None
        """When to look next, on the monotonic clock."""
        self.head_moved = False
        self._judged: dict[str, Judged] = {}
        self._alarms: dict[str, str] = {}
        self._stamps: dict[str, Stamp] = {}
        self._keys: set[str] = set()
        self._code: set[str] = set()
        self._waiting_since = 0.0
        self._started = self._is_held = False
        self._watcher = ProjectWatcher(store, partial(report, self))

    @property
    def count(self) -> int:
        """The notes that need attention and are not snoozed."""
        alarms = self._alarms
        return len(alarms) - len(holding(self.store, alarms.get)) if alarms else 0

    @property
    def is_settling(self) -> bool:
        """Whether there may be news in a moment."""
        return not self._started or (self.head_moved and self.due is not None and not self._is_held)

    def notice(self, noticed: Noticed) -> None:
        now = time.monotonic()
        self._started = True
        self._keys |= noticed.notes
        self._code |= noticed.code
        self.head_moved |= noticed.head or noticed.first
        if self.due is None or noticed.head:
            self._waiting_since = now
        wait = 0 if noticed.first else SETTLE_SECONDS
        self.due = min(now + wait, self._waiting_since + _LONGEST_WAIT_SECONDS)

    def look(self, memory: Memory, run: Run | None) -> list[Stale]:
        """Brings `count` up to date, and returns what is news. Raises AtticError."""
        self.due = None
        # Afresh, since the folder may have become a repository.
        store = self.store = Store(self.store.project, self.store.settings)
        was_held, self._is_held = self._is_held, is_midway(store.repository)
        if self._is_held or was_held:
            # The end of a rebase need not move HEAD, so no event would tell of it.
            self.due, self.head_moved = time.monotonic() + SETTLE_SECONDS, True
            if not self._stamps:
                self._judge(None, {}, run)
            return []
        if not self.head_moved:
            self._judge(None, {}, run)
            return []
        return self._look_at_head(memory, run)

    def close(self) -> None:
        self._watcher.close()

    def _look_at_head(self, memory: Memory, run: Run | None) -> list[Stale]:
        project, repository = self.store.project, self.store.repository
        state, head = head_state(project)[0], head_of(repository)
        seen, touched = memory.seen.get(project), None
        if repository and head and (not seen or seen.head != head):
            touched = touched_between(repository, seen.head, head) if seen else Touched(())
        standing = seen.standing if seen else {}
        keys, found = self._judge(touched, standing, run)
        if state != head_state(project)[0] or is_midway(repository):
            self.notice(Noticed(notes=frozenset(keys), head=True))
            return []
        self.head_moved = False
        if touched:
            standing = {k: v for k, v in standing.items() if k in self._judged and k not in keys}
            standing |= {each.key: each.baseline for each in found.findings}
        memory.seen[project] = Seen(head, standing)
        return [each.news for each in found.findings if memory.is_news(each.tokens) and each.news]

    def _judge(
        self, touched: Touched | None, standing: dict[str, str], run: Run | None
    ) -> tuple[set[str], Look]:
        stamps = scan(self.store)
        keys = self._keys | {key for key, _ in stamps.items() ^ self._stamps.items()}
        for key, each in self._judged.items():
            if not self._code.isdisjoint(each.paths) or (touched and touched.any_of(each.paths)):
                keys.add(key)
        arguments = (self.store, sorted(keys & stamps.keys()), touched, standing)
        found: Look = run(look, arguments) if run and len(keys) > _FEW else look(*arguments)
        self._judged = {k: v for k, v in self._judged.items() if k not in keys} | found.judged
        self._alarms = {key: each.alarm for key, each in self._judged.items() if each.alarm}
        self._stamps, self._keys, self._code = stamps, set(), set()
        self._watcher.cite(path for each in self._judged.values() for path in each.paths)
        return keys, found
