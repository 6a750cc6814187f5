"""The process around the window: Qt's application, signals, errors and garbage collection."""

from __future__ import annotations

import gc
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from attic import Settings
from attic.actions.user import APP_ID
from attic_app.desktop.runtime.background import Background
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.icons import application_icon
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.shell.window import MainWindow
from attic_app.desktop.system.instance.handover import Request
from attic_app.desktop.system.unseen_failures import UnseenFailures

# Qt lets go of the GIL in most calls, and painting makes hundreds. While a thread is busy, each
# one waits this long to get it back.
_SWITCH_SECONDS = 0.0002
_LONGEST_WAIT_MS = 1000
_RESIDENT = "attic_app.desktop.system.instance.resident"
_COLLECT_MS = 500
_FULL_AFTER, _FULL_AT_THE_LATEST = 10, 1000
"""How many small collections pass before a full one."""


def open_window(project: Path | None, *, show: bool = True) -> MainWindow:
    sys.setswitchinterval(_SWITCH_SECONDS)
    application = QApplication([APP_ID])
    application.setApplicationName("Attic")
    application.setDesktopFileName(APP_ID)
    application.setWindowIcon(application_icon())
    gc.freeze()  # the modules, which no collection need look at again
    window = MainWindow(Services(Settings(via="window")))
    _report_errors(window.services)
    if project:
        window.projects.open(project)
    window.start()
    window.setVisible(show)
    return window


def run(window: MainWindow, address: str, request: Request) -> int:
    """Serves `request`, and those of later launches at `address`, until the user quits."""
    failures = UnseenFailures(window)
    _when_listed(window, partial(_start_resident, window, address, request))
    Collector(window, window.services.background).start()
    # Python sees a signal only once it runs again, so the signal also wakes the event loop.
    woken, waker = socket.socketpair()
    with woken, waker:
        waker.setblocking(False)
        signal.set_wakeup_fd(waker.fileno())
        notifier = QSocketNotifier(woken.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: woken.recv(64))
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if number := getattr(signal, name, None):
                signal.signal(number, lambda *_: QApplication.exit())
        try:
            status = QApplication.exec()
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
            all_written = failures.shut_down()
    return status or int(not all_written)


def _when_listed(window: MainWindow, call: Callable[[], object]) -> None:
    """Calls it once the notes are listed, or after a second if reading them takes longer."""
    workspace = window.workspace
    if workspace.loaded or not window.isVisible():
        Soon(window, call).start()
        return
    timer = Soon(window, call, _LONGEST_WAIT_MS)
    timer.start()
    workspace.changed.connect(lambda: timer.isActive() and workspace.loaded and timer.start(0))


def _start_resident(window: MainWindow, address: str, request: Request) -> None:
    """Until this is done another launch waits, and closing the window quits."""

    def start(module: ModuleType) -> None:
        QApplication.setQuitOnLastWindowClosed(False)
        module.Resident(window).start(address, request)

    # On a thread, since the import would hold the window for several frames.
    window.services.background.read(partial(import_module, _RESIDENT), start)


def _report_errors(services: Services) -> None:
    def report(error: BaseException | None) -> None:
        if isinstance(error, Exception):
            services.background.post(lambda: services.report(error))

    sys.excepthook = lambda kind, error, trace: report(error)
    threading.excepthook = lambda failure: report(failure.exc_value)


class Collector(QTimer):
    """Collects garbage on the UI thread: a Qt object that is destroyed on another can crash.

    A full collection visits every note's entry, which takes several frames. So it waits, if it
    can, until the user is in another window.
    """

    def __init__(self, window: QWidget, background: Background) -> None:
        super().__init__(window, interval=_COLLECT_MS)
        self._window, self._background, self._started = window, background, 0
        self._collections, self._has_freed = 0, False
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        quiet = self._background.idle and self._started == self._background.started
        self._started = self._background.started
        limit = _FULL_AT_THE_LATEST if self._window.isActiveWindow() else _FULL_AFTER
        if quiet and self._collections >= limit:
            gc.collect()
            self._collections, self._has_freed = 0, True
        elif gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(1)
            self._collections, self._has_freed = self._collections + 1, True
        elif quiet and self._has_freed:
            self._has_freed = False
            _return_free_memory()


def _return_free_memory() -> None:
    """glibc keeps what was freed unless it is asked."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
