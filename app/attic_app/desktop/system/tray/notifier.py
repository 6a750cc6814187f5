"""Native notifications. On Linux Qt would draw a balloon of its own, so they go over the bus."""

from __future__ import annotations

import html
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSystemTrayIcon

from attic.actions.user import APP_ID, RESOURCES
from attic_app.desktop.system.tray import macos

if TYPE_CHECKING:
    from jeepney import DBusAddress

    from attic_app.desktop.system.bus import Body, Bus

Clicked = Callable[[str], object]
"""Is given a token that lets a window take the focus, or an empty one."""

_MOST_REMEMBERED = 100


class Notifier(QObject):
    undelivered = Signal(str, object)
    """The title and Clicked of a notification that may go unseen, or cannot be clicked."""

    def __init__(self, icon: QSystemTrayIcon) -> None:
        super().__init__()
        self._icon = icon
        self._bus: Bus | None = None
        self._shown: dict[int, Clicked] = {}
        self._tokens: dict[int, str] = {}
        self._balloon: Clicked | None = None
        icon.messageClicked.connect(lambda: self._balloon and self._balloon(""))

    def notify(self, title: str, body: str, action: str, clicked: Clicked) -> None:
        def otherwise(_: object = None) -> None:
            self._through_tray(title, body, clicked)

        def send(answer: Body) -> None:
            text = html.escape(body, quote=False) if "body-markup" in answer[0] else body
            icon, hints = str(RESOURCES / "desktop" / "icon.png"), {"desktop-entry": ("s", APP_ID)}
            arguments = ("Attic", 0, icon, title, text, ["default", action], hints, -1)
            done = partial(self._remember, clicked)
            bus.call(_service(), "Notify", "susssasa{sv}i", arguments, done, otherwise)

        try:
            bus = self._connected()
        except OSError:
            otherwise()
        else:
            bus.call(_service(), "GetCapabilities", done=send, failed=otherwise)

    def close(self) -> None:
        if self._bus:
            self._bus.close()

    def _connected(self) -> Bus:
        if sys.platform != "linux":
            raise OSError("there is no session bus")
        if not self._bus:
            from attic_app.desktop.system.bus import Bus

            self._bus = Bus(self)
            self._bus.listen(_service(), "ActivationToken", self._take_token)
            self._bus.listen(_service(), "ActionInvoked", self._invoked)
        return self._bus

    def _remember(self, clicked: Clicked, answer: Body) -> None:
        # Kept after it closes, since a desktop may offer it again from its history.
        self._shown = dict([*self._shown.items(), (answer[0], clicked)][-_MOST_REMEMBERED:])

    def _take_token(self, number: int, token: str) -> None:
        self._tokens = {number: token}

    def _invoked(self, number: int, _: str) -> None:
        if clicked := self._shown.get(number):
            clicked(self._tokens.pop(number, ""))

    def _through_tray(self, title: str, body: str, clicked: Clicked) -> None:
        if QGuiApplication.platformName() == "cocoa" and not macos.has_bundle_identifier():
            macos.notify_by_script(title, body)
            self.undelivered.emit(title, clicked)
        elif self._icon.isVisible() and QSystemTrayIcon.isSystemTrayAvailable():
            self._balloon = clicked
            self._icon.showMessage(title, body)
        else:
            self.undelivered.emit(title, clicked)


def _service() -> DBusAddress:
    from jeepney import DBusAddress

    name = "org.freedesktop.Notifications"
    return DBusAddress("/org/freedesktop/Notifications", name, name)
