import socket

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QPushButton

from attic.user.preferences import load_preferences, remember_project
from attic_app.desktop.pages.browser import ARGUMENTS, BrowserSection, CompanionProcess
from tests.companion.serving import EXTENSION, Caller

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def section(services, show):
    return show(BrowserSection(services), 520, 300)


def switch(qtbot, section, monkeypatch, port=0):
    arguments = [*ARGUMENTS, "--port", str(port)]
    with monkeypatch.context() as patch:
        patch.setattr("attic_app.desktop.pages.browser.ARGUMENTS", arguments)
        qtbot.mouseClick(section.switch, LEFT, pos=QPoint(6, section.switch.height() // 2))


def test_switching_on_pairing_clipping_and_revoking(qtbot, services, section, repo, monkeypatch):
    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()))

    remember_project(services.settings, repo.path)
    companion = CompanionProcess.of(services)
    assert not section.switch.isChecked()
    switch(qtbot, section, monkeypatch)
    wait(section.pair.isVisible)
    browser = Caller(companion.port)
    assert browser.call("GET", "/ping?pair=1")["pairing"] == "closed"
    qtbot.mouseClick(section.pair, LEFT)
    wait(lambda: "Pairing is open" in section.status.text())
    browser.pair(origin=EXTENSION).call("POST", "/clip", {"title": "Clipped", "text": "Words"})
    assert repo.attic.note("clipped").body == "Words"
    wait(lambda: [label for label in section.findChildren(QLabel) if "a" * 32 in label.text()])
    assert "Paired: Browser extension " + "a" * 32 in services.toasts[0].text
    wait(lambda: services.background.idle)
    revoke = [each for each in section.findChildren(QPushButton) if each.text() == "Revoke"]
    qtbot.mouseClick(revoke[-1], LEFT)
    wait(lambda: len(services.toasts) == 2)
    browser.call("GET", "/index", status=401)
    assert load_preferences(services.settings).companion
    switch(qtbot, section, monkeypatch)
    wait(lambda: not companion.port)
    with pytest.raises(ConnectionError):
        browser.call("GET", "/ping")


def test_a_taken_port_is_explained(qtbot, section, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        switch(qtbot, section, monkeypatch, taken.getsockname()[1])
        qtbot.waitUntil(lambda: "already in use" in section.status.text())
