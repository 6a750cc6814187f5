"""Wayland: the desktop portal's GlobalShortcuts. The desktop has the last word on the keys."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Any

from jeepney import DBusAddress
from jeepney.bus_messages import message_bus

from attic.actions.user import APP_ID
from attic_app.desktop.system.bus import Body, Bus
from attic_app.desktop.system.shortcuts.backend import NOT_INSTALLED, Backend
from attic_app.desktop.system.shortcuts.chord import Chord

SERVICE, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_SHORTCUTS = DBusAddress(PATH, SERVICE, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = DBusAddress(PATH, SERVICE, "org.freedesktop.host.portal.Registry")
_MODIFIERS = {"Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT", "Super": "LOGO"}
_ABSENT = ("ServiceUnknown", "UnknownMethod", "UnknownInterface", "UnknownObject")
_UNSUPPORTED = "This desktop does not let programs have system-wide shortcuts."

Options = dict[str, tuple[str, Any]]


class PortalBackend(Backend):
    """A session takes one binding and ends with its connection, so each `bind` connects anew."""

    other_keys_may_work = False
    _bus: Bus | None = None

    def __init__(self, is_installed: Callable[[], bool]) -> None:
        super().__init__()
        self._is_installed = is_installed
        self._tokens = (f"attic{number}" for number in count(1))
        self._session = ""

    def bind(self, chord: Chord) -> None:
        self.release()
        try:
            bus = self._bus = Bus(self)
        except OSError:
            self.refused.emit(_UNSUPPORTED)
            return
        self._chord = chord
        # A desktop remembers the keys of an id, and would ignore a new wish for the same one.
        self._id = "capture-" + "-".join((*chord.modifiers, chord.key.keysym)).lower()
        bus.listen(_SHORTCUTS, "Activated", self._activated)
        bus.listen(_SHORTCUTS, "ShortcutsChanged", self._changed)
        bus.listen(message_bus, "NameOwnerChanged", self._owner_changed, SERVICE)
        # Older portals have no registry, so a failure here says nothing yet.
        bus.call(_REGISTRY, "Register", "sa{sv}", (APP_ID, {}), self._create, self._create)

    def release(self) -> None:
        bus, self._bus, self._session = self._bus, None, ""
        if bus:
            bus.close()
            bus.deleteLater()

    def _create(self, _: object) -> None:
        options = {"session_handle_token": ("s", next(self._tokens))}
        self._request("CreateSession", "", (), options, self._bind)

    def _bind(self, results: Options) -> None:
        self._session = results["session_handle"][1]
        keys = (*(_MODIFIERS[each] for each in self._chord.modifiers), self._chord.key.keysym)
        wish = {"description": ("s", "Capture a note"), "preferred_trigger": ("s", "+".join(keys))}
        self._request(
            "BindShortcuts",
            "oa(sa{sv})s",
            (self._session, [(self._id, wish)], ""),
            {},
            lambda results: self._changed(self._session, results.get("shortcuts", ("", []))[1]),
        )

    def _request(
        self, method: str, types: str, body: Body, options: Options, done: Callable[[Options], None]
    ) -> None:
        def responded(code: int, results: Options) -> None:
            if code == 0:
                done(results)
            else:
                self._failed("the request was cancelled" if code == 1 else "it gave no reason")

        if not self._bus:
            return
        token, sender = next(self._tokens), self._bus.name[1:].replace(".", "_")
        request = DBusAddress(
            f"{PATH}/request/{sender}/{token}", SERVICE, "org.freedesktop.portal.Request"
        )
        self._bus.listen(request, "Response", responded)
        arguments = (*body, {**options, "handle_token": ("s", token)})
        self._bus.call(_SHORTCUTS, method, types + "a{sv}", arguments, failed=self._failed)

    def _failed(self, cause: str) -> None:
        if any(name in cause for name in _ABSENT):
            self.refused.emit(_UNSUPPORTED)
        elif not self._session and not self._is_installed():
            self.refused.emit(NOT_INSTALLED)
        else:
            self.refused.emit(f"The desktop did not grant the shortcut ({cause.rstrip('.')}).")

    def _changed(self, session: str, shortcuts: list[tuple[str, Options]]) -> None:
        if session != self._session:
            return
        if keys := dict(shortcuts).get(self._id, {}).get("trigger_description", ("s", ""))[1]:
            self.bound.emit(keys)
        else:
            self.refused.emit("The desktop has given it no keys yet: see its shortcut settings.")

    def _activated(self, session: str, shortcut: str, _: int, options: Options) -> None:
        if (session, shortcut) == (self._session, self._id):
            self.pressed.emit(options.get("activation_token", ("s", ""))[1])

    def _owner_changed(self, _: str, old: str, new: str) -> None:
        if new and self._session:  # the portal restarted, and has forgotten us
            self.bind(self._chord)
