"""The process around the window: Qt's application, signals, errors and the interpreter's habits."""

from __future__ import annotations

import gc
import signal
import socket
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication

from attic.settings import Settings
from attic_app.desktop.services import Services
from attic_app.desktop.theme.icons import application_icon
from attic_app.desktop.window import MainWindow

# Qt lets go of the GIL in most calls, and painting makes hundreds. While a thread is busy, each
# one waits this long to get it back.
_SWITCH_SECONDS = 0.0002
_COLLECT_MS = 1000


def open_window(project: Path | None) -> MainWindow:
    gc.disable()
    sys.setswitchinterval(_SWITCH_SECONDS)
    application = QApplication(["attic-desktop"])
    application.setApplicationName("Attic")
    application.setDesktopFileName("attic-desktop")
    application.setWindowIcon(application_icon())
    window = MainWindow(Services(Settings(via="window")))
    _report_errors(window.services)
    if project:
        window.projects.open(project)
    window.start()
    window.show()
    return window


def run(window: MainWindow) -> int:
    collector = QTimer(window, interval=_COLLECT_MS)
    collector.timeout.connect(_collect_garbage)
    collector.start()
    QTimer.singleShot(0, gc.freeze)
    # Python sees a signal only once it runs again, so the signal also wakes the event loop.
    listener, bell = socket.socketpair()
    with listener, bell:
        bell.setblocking(False)
        signal.set_wakeup_fd(bell.fileno())
        notifier = QSocketNotifier(listener.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: listener.recv(64))
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if number := getattr(signal, name, None):
                signal.signal(number, lambda *_: QApplication.exit())
        try:
            return QApplication.exec()
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
            window.shut_down()


def _collect_garbage() -> None:
    """Only ever on the UI thread: a Qt object that is destroyed on another one can crash."""
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(max(age for age, is_due in enumerate(due) if is_due))


def _report_errors(services: Services) -> None:
    def report(error: BaseException | None) -> None:
        if isinstance(error, Exception):
            services.background.post(lambda: services.report(error))

    sys.excepthook = lambda kind, error, trace: report(error)
    threading.excepthook = lambda failure: report(failure.exc_value)
