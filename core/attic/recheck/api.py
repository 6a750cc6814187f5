"""Re-checks, as the ways in start them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from attic.actions.group import UserGroup
from attic.recheck.agent import Agent
from attic.recheck.case import obstacle, prepare
from attic.recheck.running import FAILED, Outcome, RecheckRun, candidates, limits_of, recheck
from attic.store.layout import Store
from attic.store.note import Note
from attic.user.preferences import change_preferences, load_preferences

__all__ = ["FAILED", "Outcome", "Prompt", "RecheckRun", "Rechecks"]


class Prompt(NamedTuple):
    note: Note
    text: str | None
    skipped: str | None
    """Why the note would not be sent."""


class Rechecks(UserGroup):
    def use(self, command: str) -> None:
        """An empty command turns re-checks off."""
        if command:
            Agent(command)  # one that cannot run is refused now, not at the first re-check
        change_preferences(self.settings, lambda old: replace(old, recheck_agent=command))

    def prompts(self, project: Path, names: Sequence[str]) -> Iterator[Prompt]:
        """What a run would send."""
        store = Store(project, self.settings)
        for item in candidates(store, names):
            reason = obstacle(*item)
            yield Prompt(item.note, None if reason else prepare(store, *item).prompt, reason)

    def run(
        self,
        projects: Sequence[Path],
        names: Sequence[str] = (),
        *,
        again: bool = False,
        cancel: threading.Event | None = None,
        progress: Callable[[int, int, Outcome | None], None],
        **limits: Any,
    ) -> RecheckRun:
        """With the user's agent, and within their limits unless others are given."""
        preferences = load_preferences(self.settings)
        stores = [Store(project, self.settings) for project in projects]
        within = replace(limits_of(preferences), **limits)
        agent = preferences.recheck_agent
        return recheck(stores, agent, within, names, again=again, cancel=cancel, progress=progress)
