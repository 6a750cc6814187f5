"""A toast is lost on a window that is closed or quitting, so a failure then waits in a banner."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, QObject

from attic import Attic
from attic_app.desktop.runtime.services import Toast
from attic_app.desktop.shell.window import MainWindow
from attic_app.desktop.widgets.messages import Banner, Message

_FAULT = "A fault in Attic stopped it. The details are in errors.log."


class UnseenFailures(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.banner: Banner | None = None
        self._window, self._services = window, window.services
        self._user = Attic.user(self._services.settings)
        self._messages = self._user.unseen_failures()
        self._closed = not window.isVisible()
        self._count = 0
        for message in self._messages:
            self._show(message)
        self._services.toasted.connect(self._toasted)
        window.installEventFilter(self)

    def shut_down(self) -> bool:
        """Ends the window's work. False if some of it failed."""
        self._closed, before = True, self._count
        self._services.crashed.connect(lambda _: self._add(_FAULT))
        self._window.shut_down()
        return self._count == before

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Close, QEvent.Type.Show):
            self._closed = event.type() == QEvent.Type.Close
        return False

    def _toasted(self, toast: Toast) -> None:
        if self._closed and toast.tone == "danger":
            self._add(toast.text)

    def _add(self, cause: str) -> None:
        self._count += 1
        if (message := f"Something failed after the window closed. {cause}") in self._messages:
            return
        self._messages.append(message)
        self._user.keep_failures(self._messages)
        with suppress(OSError):  # the terminal may have gone first
            print(message, file=sys.stderr)
        self._show(message)

    def _show(self, message: str) -> None:
        if not self.banner:
            self.banner = Banner(self._window, self._services.theme)
            self._window.addToolBarBreak()
        answers = (("Dismiss", partial(self._dismiss, message)),)
        self.banner.say(message, Message(message, "alert", "danger", answers))

    def _dismiss(self, message: str) -> None:
        self._messages.remove(message)
        self._user.keep_failures(self._messages)
