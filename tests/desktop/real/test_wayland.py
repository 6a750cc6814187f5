"""The portal against a stand-in on a private bus, and the real program under Weston."""

from contextlib import closing

import pytest

from attic import Settings
from attic.user.launching.desktop import this_desktop
from attic_app.desktop.system.capture.popup import TITLE as POPUP
from attic_app.desktop.system.shortcuts.global_shortcut import GlobalShortcut
from attic_app.desktop.system.shortcuts.portal import PortalBackend
from tests.desktop.real.portal import Portal
from tests.desktop.real.session import DESKTOP
from tests.support import wait_for

SHOWN = f'set_title("{POPUP}")'


@pytest.fixture
def portal(session):
    this_desktop(Settings()).install()
    return lambda **how: session.enter_context(closing(Portal(session.address, **how)))


@pytest.fixture
def shortcut(session, qtbot, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", session.address)
    shortcut = GlobalShortcut(PortalBackend(this_desktop(Settings()).is_installed))
    shortcut.until = lambda condition: qtbot.waitUntil(lambda: bool(condition()))
    yield shortcut
    shortcut.close()


@pytest.mark.parametrize("old", [False, True])
def test_the_portal_binds_it_and_has_the_last_word(portal, shortcut, old):
    desktop, tokens = portal(old=old), []
    shortcut.pressed.connect(tokens.append)
    shortcut.use("Ctrl+Super+N")
    shortcut.until(lambda: shortcut.keys == "Press Ctrl+Alt+Space")
    assert desktop.bound[0][3]["preferred_trigger"] == ("s", "CTRL+LOGO+n")
    desktop.press("wrong", session="/another/session")
    desktop.press("token")
    desktop.change("Super+C")
    shortcut.until(lambda: shortcut.keys == "Super+C")
    assert tokens == ["token"]
    desktop.close()
    restarted = portal(old=old)
    shortcut.until(lambda: restarted.bound)


@pytest.mark.parametrize(
    ("how", "said"),
    [({"answer": 1}, "cancelled"), ({"keys": ""}, "no keys yet"), (None, "does not let programs")],
)
def test_a_refusal_names_the_way_out(portal, shortcut, how, said):
    if how:
        portal(**how)
    shortcut.use("Ctrl+Alt+Space")
    shortcut.until(lambda: shortcut.problem)
    assert said in shortcut.problem
    assert "attic-desktop --capture" in shortcut.problem


def test_the_portal_needs_the_desktop_entry(portal, shortcut):
    portal()
    this_desktop(Settings()).remove()
    shortcut.use("Ctrl+Alt+Space")
    shortcut.until(lambda: shortcut.problem)
    assert "Add Attic to the launcher" in shortcut.problem


def test_capture_and_the_portal_under_a_headless_compositor(session, shop, portal):
    session.start_wayland()
    desktop = portal()
    for opens in (lambda: session.run(DESKTOP, "--capture"), desktop.press):
        desktop.bound.clear()
        already = session.log().count(SHOWN) if any(session.runtime.glob("attic*.log")) else 0
        attic = session.launch("--background", env={"WAYLAND_DEBUG": "client"})
        wait_for(lambda: desktop.bound)
        opens()
        wait_for(
            lambda n=already: ".attach(wl_buffer" in "".join(session.log().split(SHOWN)[n + 1 :])
        )
        session.run(DESKTOP, "--quit")
        assert attic.wait() == 0
