"""Runs `attic serve` as a child while the setting is on, and follows its events."""

from __future__ import annotations

import json
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from attic import Attic
from attic.errors import AtticError
from attic_app.desktop.runtime.services import Services

ARGUMENTS = ["serve", "--known", "--supervised", "--json"]
_PATIENCE_MS = 6000


class CompanionProcess(QObject):
    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._services = services
        self._wanted = False
        self.port = 0
        self.problem = ""
        self._pairing = QTimer(self, singleShot=True)
        self._pairing.timeout.connect(self.changed)
        self._process = QProcess(self)
        self._process.setStandardErrorFile(QProcess.nullDevice())
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.stateChanged.connect(self._state_changed)
        services.preferences_changed.connect(self._follow_setting)
        services.closing.connect(self._stop)
        self._follow_setting()

    @classmethod
    def of(cls, services: Services) -> CompanionProcess:
        return services.findChild(cls) or cls(services)

    @property
    def pairing(self) -> bool:
        return self._pairing.isActive()

    def allow_pairing(self, scope: str) -> None:
        self._process.write(f"pair {scope}\n".encode())

    def revoke(self, client_id: str) -> None:
        def revoked(client: Any) -> None:
            self._services.toast(f"Revoked: {client.name}", "good")
            self.changed.emit()

        work = partial(Attic.tokens(self._services.settings).revoke, client_id)
        self._services.background.read(work, revoked)

    def _follow_setting(self) -> None:
        if self._wanted == self._services.preferences.companion:
            return
        self._wanted, self.problem = not self._wanted, ""
        if not self._wanted:
            self._process.closeWriteChannel()  # its signal to finish what it has, and end
            return
        self._stop()
        self._wanted = True
        try:
            self._process.start(Attic.user(self._services.settings).own_program("attic"), ARGUMENTS)
        except AtticError as error:
            self._fail(str(error))

    def _stop(self) -> None:
        self._wanted = False
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.closeWriteChannel()
            if not self._process.waitForFinished(_PATIENCE_MS):
                self._process.kill()
                self._process.waitForFinished()

    def _state_changed(self, state: QProcess.ProcessState) -> None:
        if state == QProcess.ProcessState.NotRunning:
            self._read()
            self.port = 0
            self._pairing.stop()
            if self._wanted and not self.problem:
                self._fail("The browser companion stopped. Switch it off and on in Settings.")
        self.changed.emit()

    def _read(self) -> None:
        while self._process.canReadLine():
            event = json.loads(bytes(self._process.readLine().data()))
            if event["event"] == "listening":
                self.port = event["port"]
            elif event["event"] == "pairing":
                self._pairing.start(event["seconds"] * 1000)
            elif event["event"] == "paired":
                said = f"Paired: {event['name']}, which may {event['scope']}. {event['kept']}"
                self._services.toast(said, "warning", ("Revoke", partial(self.revoke, event["id"])))
            elif event["event"] == "failed":
                self._fail(event["error"])
            self.changed.emit()

    def _fail(self, problem: str) -> None:
        self.problem = problem
        self._services.toast(problem, "danger")
        self.changed.emit()
