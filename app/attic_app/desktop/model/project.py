"""One open project: what its follower says, on the UI thread."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from attic import Attic
from attic.actions.browsing.api import Listener, Snapshot
from attic_app.desktop.runtime.services import Services

if TYPE_CHECKING:
    from attic import Change


class OpenProject(QObject):
    changed = Signal()
    """`snapshot` did."""
    caught_up = Signal()
    """The follower has spoken, be it only to say that nothing changed."""
    rewritten = Signal(object)
    """Keys whose files changed; None if any may have."""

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
            new = self.snapshot
            if (old.loaded, old.exists, old.problem) != (new.loaded, new.exists, new.problem):
                self.rewritten.emit(None)
            elif keys := new.rewritten_since(old):
                self.rewritten.emit(keys)
        self.caught_up.emit()
