"""A stand-in for the desktop portal, as strict as its interface says the real one is."""

import threading
from contextlib import suppress
from pathlib import Path

from jeepney import DBusAddress, HeaderFields, MessageType, new_error, new_method_return, new_signal
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

SERVICE, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
SHORTCUTS = DBusAddress(PATH, interface="org.freedesktop.portal.GlobalShortcuts")
SIGNATURES = {
    ("org.freedesktop.host.portal.Registry", "Register"): "sa{sv}",
    (SHORTCUTS.interface, "CreateSession"): "a{sv}",
    (SHORTCUTS.interface, "BindShortcuts"): "oa(sa{sv})sa{sv}",
}


class Portal:
    """`answer` is the response code to BindShortcuts. An `old` portal has no registry."""

    def __init__(self, address, *, answer=0, keys="Press Ctrl+Alt+Space", old=False):
        self.answer, self.keys, self.old = answer, keys, old
        self.bound = []
        """The client, session, id and wishes of each binding."""
        self._registered, self._sending, self._closed = set(), threading.Lock(), False
        self._bus = open_dbus_connection(address, auth_timeout=60)
        self._bus.send_and_get_reply(message_bus.RequestName(SERVICE))
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def press(self, token="", session=None):
        client, own, name, _ = self.bound[-1]
        options = {"activation_token": ("s", token)} if token else {}
        self._signal(client, SHORTCUTS, "Activated", "osta{sv}", (session or own, name, 1, options))

    def change(self, keys):
        client, session, name, _ = self.bound[-1]
        body = (session, [(name, {"trigger_description": ("s", keys)})])
        self._signal(client, SHORTCUTS, "ShortcutsChanged", "oa(sa{sv})", body)

    def close(self):
        if not self._closed:
            self._closed = True
            self._thread.join()
            self._bus.close()

    def _serve(self):
        while not self._closed:
            with suppress(TimeoutError):
                message = self._bus.receive(timeout=0.05)
                if message.header.message_type == MessageType.method_call:
                    self._send(self._answer(message))

    def _answer(self, message):
        fields = message.header.fields
        client, method = fields[HeaderFields.sender], fields[HeaderFields.member]
        expected = SIGNATURES.get((fields.get(HeaderFields.interface), method), "none")
        if expected != fields.get(HeaderFields.signature) or (self.old and method == "Register"):
            return new_error(message, "org.freedesktop.DBus.Error.UnknownMethod")
        if method == "Register":
            entry = Path.home() / f".local/share/applications/{message.body[0]}.desktop"
            if not entry.exists():
                return new_error(message, "org.freedesktop.portal.Error.Failed")
            self._registered.add(client)
            return new_method_return(message)
        if client not in self._registered and not self.old:
            return new_error(message, "org.freedesktop.portal.Error.NotAllowed")
        sender, options = client[1:].replace(".", "_"), message.body[-1]
        if method == "CreateSession":
            session = f"{PATH}/session/{sender}/{options['session_handle_token'][1]}"
            response = (0, {"session_handle": ("s", session)})
        else:
            ((name, wishes),) = message.body[1]
            granted = [(name, {"trigger_description": ("s", self.keys)})] if self.keys else []
            response = (self.answer, {"shortcuts": ("a(sa{sv})", granted)})
            self.bound.append((client, message.body[0], name, wishes))
        # Before the reply, and to whoever has subscribed by then.
        path = f"{PATH}/request/{sender}/{options['handle_token'][1]}"
        request = DBusAddress(path, interface="org.freedesktop.portal.Request")
        self._signal(None, request, "Response", "ua{sv}", response)
        return new_method_return(message, "o", (path,))

    def _signal(self, client, source, name, signature, body):
        message = new_signal(source, name, signature, body)
        if client:
            message.header.fields[HeaderFields.destination] = client
        self._send(message)

    def _send(self, message):
        with self._sending:
            self._bus.send(message)
