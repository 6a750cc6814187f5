"""Re-checks: the button that starts, follows and cancels a run, and their section of Settings."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from attic import Attic
from attic.recheck.api import RecheckRun
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, label
from attic_app.desktop.widgets.inputs import NumberField
from attic_app.desktop.widgets.layouts import column, row

_HINT = (
    "claude, codex, or any command that reads a prompt and prints JSON. It is sent stale notes and "
    "the code they cite, never credentials or ignored files. While this is empty, nothing is sent."
)
# The preference, its name, what stands before and after the number, and its decimals.
_LIMITS = (
    ("recheck_notes", "Most notes in a run", "", " notes", 0),
    ("recheck_minutes", "Most minutes for a run", "", " minutes", 0),
    ("recheck_dollars", "Most reported cost of a run", "$", "", 2),
)


class RecheckButton(QWidget):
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

    def _abandon(self) -> None:
        self._cancel.set()
        if self._thread:
            self._thread.join()


def recheck_section(services: Services) -> QLayout:
    agent = QLineEdit(services.preferences.recheck_agent)
    agent.setAccessibleName("Agent command")
    agent.setPlaceholderText("Off")
    agent.editingFinished.connect(
        lambda: services.set_preferences(recheck_agent=agent.text().strip())
    )
    limits = row(label("Stop a run after"), None)
    for name, title, prefix, suffix, decimals in _LIMITS:
        box = NumberField(prefix, suffix, decimals, maximum=9999)
        box.setAccessibleName(title)
        box.setValue(getattr(services.preferences, name))
        box.editingFinished.connect(partial(_keep_limit, services, name, box))
        limits.addWidget(box)
    hint = label(_HINT, "small", wrap=True)
    return column(label("Agent command"), agent, hint, limits, margins=(16, 12, 16, 12))


def _keep_limit(services: Services, name: str, box: NumberField) -> None:
    value = int(box.value()) if name == "recheck_notes" else box.value()
    services.set_preferences(**{name: value})
