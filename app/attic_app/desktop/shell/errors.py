"""Errors that nobody expected: written to a log, and shown without closing anything."""

from __future__ import annotations

import os
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, qVersion
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from attic import Attic, Settings, __version__
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, label
from attic_app.desktop.widgets.layouts import column, row

_LARGEST_LOG = 1_000_000


def log_path(settings: Settings) -> Path:
    return Attic.user(settings).data_dir / "errors.log"


def log_error(settings: Settings, error: BaseException) -> str:
    """Returns the entry. A log that has grown large makes way for a new one."""
    versions = (
        f"Attic {__version__}, Python {sys.version.split()[0]}, Qt {qVersion()}, {sys.platform}"
    )
    trace = Attic.user(settings).without_credentials("".join(traceback.format_exception(error)))
    entry, path = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {versions}\n{trace}\n", log_path(settings)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _LARGEST_LOG:
            os.replace(path, path.with_suffix(".old.log"))
        with open(path, "a", encoding="utf-8", errors="replace") as log:
            log.write(entry)
    return entry


class Errors(QObject):
    """`rescue` puts typed text somewhere safe, before anything else is tried."""

    def __init__(self, window: QWidget, services: Services, rescue: Callable[[], object]) -> None:
        super().__init__(window)
        self._window, self._services, self._rescue = window, services, rescue
        self.dialog: ErrorDialog | None = None
        self._last = ""
        services.crashed.connect(self._handle)

    def copy_path(self) -> None:
        self._services.copy(str(log_path(self._services.settings)), "The log's path is copied")

    def _handle(self, error: BaseException) -> None:
        # A fault in painting comes back with every frame, and must not bury the user in dialogs.
        if (trace := "".join(traceback.format_exception(error))) == self._last:
            return
        self._last = trace
        try:
            self._rescue()
        except Exception as second:
            log_error(self._services.settings, second)
        entry = log_error(self._services.settings, error)
        self.dialog = self.dialog or ErrorDialog(self._window, self._services)
        self.dialog.details.setPlainText(entry)
        self.dialog.show()


class ErrorDialog(QDialog):
    def __init__(self, parent: QWidget, services: Services) -> None:
        super().__init__(parent)
        self.setWindowTitle("Attic: unexpected error")
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setProperty("role", "code")
        self.details.setAccessibleName("Details of the error")
        said = (
            "This is a fault in Attic. Anything you were typing is kept, and you can carry on. "
            f"The details are also in {log_path(services.settings)}."
        )
        heading = row(
            Glyph(services.theme, "alert", "danger", 20), label("Something went wrong", "heading")
        )
        copy = button("Copy details", lambda: services.copy(self.details.toPlainText()))
        close = button("Carry on", self.accept, "primary")
        close.setDefault(True)
        words = label(said, "muted", wrap=True)
        self.setLayout(
            column(heading, words, self.details, row(None, copy, close), margins=20, spacing=12)
        )
        self.resize(640, 420)
        close.setFocus()
