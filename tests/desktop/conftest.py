from functools import partial

import pytest

from attic import Settings
from attic_app.desktop.runtime.services import Services
from tests.support import PATIENCE


@pytest.fixture
def qtbot(qtbot):
    """Its own five seconds would make each wait a test of the machine's speed."""
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=PATIENCE * 1000)
    return qtbot


@pytest.fixture
def services(qapp, qtbot):
    """Real services. `toasts` lists what the user was told; an unexpected error fails the test."""
    services = Services(Settings(via="window"))
    services.toasts, services.crashes = [], []
    services.toasted.connect(services.toasts.append)
    services.crashed.connect(services.crashes.append)
    yield services
    services.close()
    if services.crashes:
        raise services.crashes[0]


@pytest.fixture
def settle(qapp, qtbot, services):
    """Call it to wait until all background work has been answered."""

    def quiet():
        qapp.processEvents()
        return services.background.idle

    return lambda: qtbot.waitUntil(quiet)


@pytest.fixture
def show(qtbot):
    """Show a widget as the active window, so that focus and shortcuts work."""

    def show(widget, width=900, height=700):
        qtbot.addWidget(widget)
        widget.resize(width, height)
        with qtbot.waitActive(widget):
            widget.show()
            widget.activateWindow()
        return widget

    return show
