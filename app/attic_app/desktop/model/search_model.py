"""Installs and removes the model that searches by meaning."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from attic_app.desktop.runtime.services import Services


class SearchModel(QObject):
    changed = Signal()
    """`busy` changed, and perhaps `installed`."""
    progressed = Signal(int, int)
    """Bytes downloaded and their total; (0, 0) when that is over."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._services, self._user = services, services.user
        self.busy = False

    @classmethod
    def of(cls, services: Services) -> SearchModel:
        return services.findChild(cls) or cls(services)

    @property
    def installed(self) -> bool:
        return self._user.has_model()

    @property
    def size(self) -> str:
        return f"{self._user.model_size / 1e6:.0f} MB"

    def install(self, source: Path | None = None) -> None:
        if self.busy:
            return
        background = self._services.background

        def progress(done: int, total: int) -> None:
            background.post(partial(self.progressed.emit, done, total))

        self._set_busy(True)
        self.progressed.emit(0, self._user.model_size)
        done = partial(self._done, "Search now goes by meaning too")
        background.read(partial(self._user.install_model, source, progress), done, self._failed)

    def remove(self) -> None:
        if not self.busy:
            self._set_busy(True)
            done = partial(self._done, "Removed the model. Search goes by words")
            self._services.background.infer(self._user.remove_model, done, self._failed)

    def _done(self, message: str, _: object) -> None:
        self._set_busy(False)
        self._services.toast(message, "good")

    def _failed(self, error: Exception) -> None:
        self._set_busy(False)
        self._services.report(error)

    def _set_busy(self, busy: bool) -> None:
        self.busy = busy
        self.progressed.emit(0, 0)
        self.changed.emit()
