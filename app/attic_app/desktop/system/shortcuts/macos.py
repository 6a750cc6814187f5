"""macOS: Carbon's hot keys, which need no Accessibility permission."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, byref, c_int32, c_uint32, c_ulong, c_void_p
from typing import Any

from attic_app.desktop.system.shortcuts.backend import Backend, taken
from attic_app.desktop.system.shortcuts.chord import Chord

CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
Handler = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)
_HOT_KEY_PRESSED = 5
_HOT_KEY_EXISTS = -9878


class EventType(ctypes.Structure):
    _fields_ = (("event_class", c_uint32), ("kind", c_uint32))


class HotKeyId(ctypes.Structure):
    _fields_ = (("signature", c_uint32), ("id", c_uint32))


_OUT = POINTER(c_void_p)
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "GetApplicationEventTarget": (c_void_p,),
    "InstallEventHandler": (
        c_int32,
        c_void_p,
        Handler,
        c_ulong,
        POINTER(EventType),
        c_void_p,
        _OUT,
    ),
    "RemoveEventHandler": (c_int32, c_void_p),
    "RegisterEventHotKey": (c_int32, c_uint32, c_uint32, HotKeyId, c_void_p, c_uint32, _OUT),
    "UnregisterEventHotKey": (c_int32, c_void_p),
}


class MacBackend(Backend):
    def __init__(self, carbon: Any) -> None:
        super().__init__()
        self._carbon = carbon
        for name, (result, *arguments) in _PROTOTYPES.items():
            function = getattr(carbon, name)
            function.restype, function.argtypes = result, arguments
        self._callback = Handler(self._heard)  # Carbon holds only its address
        self._handler, self._hot_key = c_void_p(), c_void_p()

    def bind(self, chord: Chord) -> None:
        self.release()
        if chord.key.mac is None:
            self.refused.emit(f"A Mac has no {chord.name} key.")
        elif not {"Ctrl", "Super"}.intersection(chord.modifiers):
            self.refused.emit("On macOS a shortcut needs Command or Control.")
        elif status := self._register(chord):
            self.release()
            cause = f"macOS refused {chord.shown} (error {status})."
            self.refused.emit(taken(chord) if status == _HOT_KEY_EXISTS else cause)
        else:
            self.bound.emit(chord.shown)

    def release(self) -> None:
        if self._hot_key:
            self._carbon.UnregisterEventHotKey(self._hot_key)
        if self._handler:
            self._carbon.RemoveEventHandler(self._handler)
        self._handler, self._hot_key = c_void_p(), c_void_p()

    def _register(self, chord: Chord) -> int:
        carbon = self._carbon
        target = carbon.GetApplicationEventTarget()
        wanted = EventType(int.from_bytes(b"keyb"), _HOT_KEY_PRESSED)
        modifiers = chord.mask(ctrl=0x1000, alt=0x800, shift=0x200, logo=0x100)
        ours = HotKeyId(int.from_bytes(b"Attc"), 1)
        status: int = carbon.InstallEventHandler(
            target, self._callback, 1, byref(wanted), None, byref(self._handler)
        ) or carbon.RegisterEventHotKey(
            chord.key.mac, modifiers, ours, target, 0, byref(self._hot_key)
        )
        return status

    def _heard(self, *_: int) -> int:
        self.pressed.emit("")
        return 0
