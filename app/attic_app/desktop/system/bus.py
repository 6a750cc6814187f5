"""A connection of our own to the session bus, served by Qt's event loop.

QtDBus cannot send the portal's argument types from Python.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, Message, MessageType, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from PySide6.QtCore import QObject, QSocketNotifier

Body = tuple[Any, ...]


class Bus(QObject):
    """Raises OSError where there is no session bus. No call waits for its answer."""

    def __init__(self, parent: QObject) -> None:
        try:
            self._connection = open_dbus_connection(_address())
        except (RuntimeError, ValueError, LookupError) as error:
            raise OSError(str(error)) from None
        super().__init__(parent)
        self.name: str = self._connection.unique_name
        self._waiting: dict[int, tuple[Callable[[Body], object], Callable[[str], object]]] = {}
        self._listening: list[tuple[MatchRule, Callable[..., object]]] = []
        self._notifier = QSocketNotifier(
            self._connection.sock.fileno(), QSocketNotifier.Type.Read, self
        )
        self._notifier.activated.connect(self._read)

    def call(
        self,
        target: DBusAddress,
        method: str,
        signature: str | None = None,
        body: Body = (),
        done: Callable[[Body], object] = lambda _: None,
        failed: Callable[[str], object] = lambda _: None,
    ) -> None:
        """`failed` is given the error's name and message."""
        self._send(new_method_call(target, method, signature, body), done, failed)

    def listen(
        self, source: DBusAddress, member: str, heard: Callable[..., object], first: str = ""
    ) -> None:
        """Takes effect before any later call. `first` narrows it by the signal's first argument."""
        parts = {"interface": source.interface, "member": member, "path": source.object_path}
        # The bus knows who owns a name; the messages that it passes on carry only the unique one.
        asked, ours = MatchRule(type="signal", sender=source.bus_name, **parts), MatchRule(**parts)
        for rule in (asked, ours) if first else ():
            rule.add_arg_condition(0, first)
        self._listening.append((ours, heard))
        self._send(message_bus.AddMatch(asked), lambda _: None, lambda _: None)

    def close(self) -> None:
        if self._notifier.isEnabled():
            self._notifier.setEnabled(False)
            self._connection.close()
        # They may be all that keeps our parent alive, which must not end inside our destructor.
        self._waiting.clear()
        self._listening.clear()

    def _send(
        self, message: Message, done: Callable[[Body], object], failed: Callable[[str], object]
    ) -> None:
        serial = next(self._connection.outgoing_serial)
        try:
            self._connection.send(message, serial=serial)
        except OSError:
            failed("the session bus has gone")
        else:
            self._waiting[serial] = done, failed

    def _read(self) -> None:
        while self._notifier.isEnabled():
            try:
                message = self._connection.receive(timeout=0)
            except TimeoutError:
                return
            except OSError:
                unanswered = list(self._waiting.values())
                self.close()
                for _, failed in unanswered:
                    failed("the session bus has gone")
            else:
                self._dispatch(message)

    def _dispatch(self, message: Message) -> None:
        fields, kind = message.header.fields, message.header.message_type
        if kind == MessageType.signal:
            for rule, heard in list(self._listening):
                if rule.matches(message):
                    heard(*message.body)
        elif callbacks := self._waiting.pop(fields.get(HeaderFields.reply_serial), None):
            if kind == MessageType.error:
                callbacks[1](": ".join(map(str, (fields[HeaderFields.error_name], *message.body))))
            else:
                callbacks[0](message.body)


def _address() -> str:
    if named := os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
        return named
    if runtime := os.environ.get("XDG_RUNTIME_DIR"):
        return f"unix:path={runtime}/bus"
    raise OSError("there is no session bus")
