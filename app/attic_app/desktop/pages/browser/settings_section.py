"""The part of Settings that runs the companion, pairs a browser and revokes one."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from attic import Attic
from attic.clipper.tokens import Client
from attic_app.desktop.pages.browser.companion_process import CompanionProcess
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, clear, column, label, restyle, row
from attic_app.desktop.widgets.inputs import DropDown

_SCOPES = {"write": "May save notes", "propose": "May propose drafts", "read": "May only read"}
_OFF = "Lets the clipper save into your projects. “attic connect browser” installs the clipper."


class BrowserSection(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._companion = CompanionProcess.of(services)
        self.switch = QCheckBox("Run the browser companion")
        self.switch.setChecked(services.preferences.companion)
        self.switch.toggled.connect(lambda on: services.set_preferences(companion=on))
        self.status = label(role="small", wrap=True)
        self.scope = DropDown()
        self.scope.setAccessibleName("What a new browser may do")
        for scope, words in _SCOPES.items():
            self.scope.addItem(words, scope)
        self.pair = button("Allow pairing", self._allow_pairing)
        self._controls = QWidget()
        self._controls.setLayout(row(self.scope, self.pair, None))
        self._clients = column()
        parts = column(self.switch, self.status, self._controls, margins=(16, 12, 16, 12))
        parts.addLayout(self._clients)
        self.setLayout(parts)
        self._companion.changed.connect(self._refresh)
        self._refresh()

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
            line = row()
            line.addLayout(
                column(label(client.name, wrap=True), label(facts, "small"), spacing=2), 1
            )
            line.addWidget(button("Revoke", partial(self._companion.revoke, client.id), "flat"))
            self._clients.addLayout(line)
