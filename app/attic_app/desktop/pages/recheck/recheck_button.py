"""Starts a re-check of the stale notes, shows how far it is, and cancels it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from attic import Attic
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, label, row

if TYPE_CHECKING:
    from attic.recheck.api import RecheckRun


class RecheckButton(QWidget):
    finished = Signal()
    """There may be new drafts."""
    drafts_requested = Signal()
    settings_requested = Signal()

    def __init__(self, services: Services, attics: Callable[[], Sequence[Attic]]) -> None:
        super().__init__()
        self._services = services
        self._attics = attics
        self._cancel = threading.Event()
        self._thread: threading.Thread | None = None
        self.progress = label(role="small")
        self.button = button("Re-check", self.toggle, "flat")
        self.button.setToolTip("Ask your agent about the stale notes. Its answers become drafts.")
        services.theme.set_icon(self.button, "bolt")
        self.setLayout(row(self.progress, self.button, spacing=4))
        services.closing.connect(self._abandon)

    def toggle(self) -> None:
        if self._thread:
            self._cancel.set()
        elif not self._services.preferences.recheck_agent:
            action = ("Settings", self.settings_requested.emit)
            self._services.toast("Choose an agent first. Nothing was sent.", "warning", action)
        else:
            self._cancel.clear()
            self.button.setText("Stop")
            # A thread of its own: a run takes minutes, and must hold up no reading or writing.
            self._thread = threading.Thread(target=self._run, args=(list(self._attics()),))
            self._thread.start()

    def _run(self, attics: Sequence[Attic]) -> None:
        post = self._services.background.post
        try:
            run = Attic.rechecks(self._services.settings).run(
                [attic.project for attic in attics],
                cancel=self._cancel,
                progress=lambda done, total, _: post(partial(self._show_progress, done, total)),
            )
        except Exception as error:
            post(partial(self._services.report, error))
        else:
            post(partial(self._announce, run))
        post(self._reset)

    def _show_progress(self, done: int, total: int) -> None:
        self.progress.setText(f"Asking about {min(done + 1, total):,} of {total:,}…")

    def _announce(self, run: RecheckRun) -> None:
        has_drafts = any(outcome.draft for outcome in run.outcomes)
        action = ("Show drafts", self.drafts_requested.emit) if has_drafts else None
        self._services.toast(run.summary, "warning" if run.stopped else "good", action)

    def _reset(self) -> None:
        self._thread = None
        self.progress.clear()
        self.button.setText("Re-check")
        self.finished.emit()

    def _abandon(self) -> None:
        self._cancel.set()
        if self._thread:
            self._thread.join()
