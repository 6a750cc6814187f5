"""The browser companion: `attic serve` as a child process, and its section of Settings."""

from __future__ import annotations

import json
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QProcess, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from attic import Attic
from attic.clipper.tokens import Client
from attic.errors import AtticError
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, label, restyle
from attic_app.desktop.widgets.inputs import DropDown
from attic_app.desktop.widgets.layouts import Stretch, clear, column, holder, row

ARGUMENTS = ["serve", "--known", "--supervised", "--json"]
_PATIENCE_MS = 6000
_SCOPES = {"write": "May save notes", "propose": "May propose drafts", "read": "May only read"}
_OFF = "Lets the clipper save into your projects."
_NEXT = (
    "The path of the clipper's folder is on the clipboard. In the browser, open "
    "chrome://extensions, switch on Developer mode, choose Load unpacked, and paste it."
)


class CompanionProcess(QObject):
    """Runs while the setting is on, and follows the child's events."""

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


class BrowserSection(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._companion = CompanionProcess.of(services)
        self.switch = QCheckBox("Run the browser companion")
        self.switch.setChecked(services.preferences.companion)
        self.switch.toggled.connect(lambda on: services.set_preferences(companion=on))
        self.status = label(role="small", wrap=True)
        self.scope = DropDown(_SCOPES)
        self.scope.setAccessibleName("What a new browser may do")
        self.pair = button("Allow pairing", self._allow_pairing)
        self._controls, self._clients = holder(row(self.scope, self.pair, None)), column()
        self.steps = label(_NEXT, "small", wrap=True)
        self.steps.hide()
        top = row(self.switch, None, button("Install the clipper…", self._install))
        parts = (top, self.status, self.steps, self._controls, self._clients)
        self.setLayout(column(*parts, margins=(16, 12, 16, 12)))
        self._companion.changed.connect(self._refresh)
        self._refresh()

    def _install(self) -> None:
        work = Attic.agents(self._services.settings).write_clipper
        self._services.background.write(work, self._installed)

    def _installed(self, folder: Path) -> None:
        self._services.copy(str(folder), "Path copied")
        self.steps.show()

    def _allow_pairing(self) -> None:
        self._companion.allow_pairing(self.scope.currentData())

    def _refresh(self) -> None:
        companion = self._companion
        status = f"Listening on 127.0.0.1:{companion.port}." if companion.port else _OFF
        if companion.pairing:
            status += " Pairing is open for five minutes: click Pair in the clipper."
        self.status.setText(companion.problem or status)
        restyle(self.status, tone="danger" if companion.problem else "")
        self._controls.setVisible(bool(companion.port))
        tokens = Attic.tokens(self._services.settings)
        self._services.background.read(tokens.clients, self._show_clients, channel=self)

    def _show_clients(self, clients: list[Client]) -> None:
        clear(self._clients)
        for client in clients:
            kept = "token in the keyring" if client.in_keyring else "token in a file"
            facts = " · ".join(filter(None, [_SCOPES.get(client.scope), client.paired, kept]))
            words = column(label(client.name, wrap=True), label(facts, "small"), spacing=2)
            revoke = button("Revoke", partial(self._companion.revoke, client.id), "flat")
            self._clients.addLayout(row(Stretch(words), revoke))
