"""Windows: RegisterHotKey, whose message reaches the event loop of the thread that asked."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from PySide6.QtCore import QAbstractNativeEventFilter, QByteArray

from attic_app.desktop.runtime.theme.theme import qt_application
from attic_app.desktop.system.shortcuts.backend import Backend, taken
from attic_app.desktop.system.shortcuts.chord import Chord

HOTKEY_ID = 0xA77
WM_HOTKEY = 0x0312
_NO_REPEAT = 0x4000
_MESSAGES = (b"windows_dispatcher_MSG", b"windows_generic_MSG")


class WindowsBackend(Backend):
    def __init__(self, user32: Any) -> None:
        super().__init__()
        self._user32 = user32
        user32.RegisterHotKey.argtypes = (wintypes.HWND, ctypes.c_int, wintypes.UINT, wintypes.UINT)
        user32.UnregisterHotKey.argtypes = (wintypes.HWND, ctypes.c_int)
        user32.RegisterHotKey.restype = user32.UnregisterHotKey.restype = wintypes.BOOL
        self.filter: HotkeyFilter | None = None

    def bind(self, chord: Chord) -> None:
        self.release()
        modifiers = chord.mask(ctrl=2, alt=1, shift=4, logo=8) | _NO_REPEAT
        if chord.name == "F12":
            self.refused.emit("Windows keeps F12 for debuggers.")
        elif self._user32.RegisterHotKey(None, HOTKEY_ID, modifiers, chord.key.windows):
            self.filter = HotkeyFilter(lambda: self.pressed.emit(""))
            qt_application().installNativeEventFilter(self.filter)
            self.bound.emit(chord.shown)
        else:
            self.refused.emit(taken(chord))

    def release(self) -> None:
        if self.filter:
            self._user32.UnregisterHotKey(None, HOTKEY_ID)
            qt_application().removeNativeEventFilter(self.filter)
            self.filter = None


class HotkeyFilter(QAbstractNativeEventFilter):
    def __init__(self, pressed: Callable[[], object]) -> None:
        super().__init__()
        self._pressed = pressed

    def nativeEventFilter(
        self, kind: QByteArray | bytes | bytearray | memoryview, message: int
    ) -> tuple[bool, int]:
        if QByteArray(kind).data() in _MESSAGES:
            sent = wintypes.MSG.from_address(int(message))
            if (sent.message, sent.wParam) == (WM_HOTKEY, HOTKEY_ID):
                self._pressed()
                return True, 0
        return False, 0
