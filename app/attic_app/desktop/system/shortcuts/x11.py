"""X11: a passive grab of the key on the root window."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from PySide6.QtCore import QSocketNotifier
from Xlib import XK, X, error

from attic_app.desktop.system import x_server
from attic_app.desktop.system.shortcuts.backend import Backend, taken
from attic_app.desktop.system.shortcuts.chord import Chord

# A grab matches the modifiers exactly, and Caps Lock and Num Lock count among them.
_LOCKS = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)


class X11Backend(Backend):
    _connection: Any = None
    _code = 0

    def bind(self, chord: Chord) -> None:
        self.release()
        try:
            self._connection = x_server.connect()
        except OSError as failure:
            self.refused.emit(f"The X server cannot be reached ({failure}).")
            return
        self._chord = chord
        self._notifier = QSocketNotifier(self._connection.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._read)
        if self._grab():
            self.bound.emit(chord.shown)
            self._read()

    def release(self) -> None:
        connection, self._connection, self._code = self._connection, None, 0
        if connection:
            self._notifier.setEnabled(False)
            self._notifier.deleteLater()
            with suppress(error.ConnectionClosedError):
                # The server would see the connection close only later, perhaps after a new grab.
                connection.screen().root.ungrab_key(X.AnyKey, X.AnyModifier)
                connection.sync()
                connection.close()

    def _grab(self) -> bool:
        connection, chord = self._connection, self._chord
        code = connection.keysym_to_keycode(XK.string_to_keysym(chord.key.keysym))
        if code and code == self._code:
            return True
        root, clash = connection.screen().root, error.CatchError(error.BadAccess)
        root.ungrab_key(X.AnyKey, X.AnyModifier)
        mask = chord.mask(X.ControlMask, X.Mod1Mask, X.ShiftMask, X.Mod4Mask)
        for locks in _LOCKS if code else ():
            root.grab_key(code, mask | locks, False, X.GrabModeAsync, X.GrabModeAsync, clash)
        connection.sync()
        self._code = code
        if code and not clash.get_error():
            return True
        self.release()
        self.refused.emit(taken(chord) if code else f"This keyboard has no {chord.name} key.")
        return False

    def _read(self) -> None:
        try:
            while self._connection and self._connection.pending_events():
                self._handle(self._connection.next_event())
        except error.ConnectionClosedError:
            self.release()

    def _handle(self, event: Any) -> None:
        if event.type == X.KeyPress:
            # Or the first letters, typed before the keys are all up, would come here.
            self._connection.ungrab_keyboard(event.time)
            self._connection.flush()
            self.pressed.emit("")
        elif event.type == X.MappingNotify and event.request == X.MappingKeyboard:
            self._connection.refresh_keyboard_mapping(event)
            self._grab()
