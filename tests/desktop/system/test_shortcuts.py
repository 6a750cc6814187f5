"""Windows and macOS, as far as their system calls: real ctypes calls into stand-in functions."""

import ctypes
from ctypes import POINTER, c_int, c_int32, c_uint32, c_uint64, c_ulong, c_void_p, wintypes
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QByteArray

from attic.errors import InvalidInput
from attic_app.desktop.system.shortcuts.chord import KEYS, read_chord
from attic_app.desktop.system.shortcuts.global_shortcut import GlobalShortcut
from attic_app.desktop.system.shortcuts.macos import MacBackend
from attic_app.desktop.system.shortcuts.windows import WindowsBackend


def function(body, result, *arguments):
    """A C function of that signature, which the caller has yet to declare."""
    callback = ctypes.CFUNCTYPE(result, *arguments)(body)
    bare = ctypes.CFUNCTYPE(c_int)(ctypes.cast(callback, c_void_p).value)
    bare.keeps = callback
    return bare


def listening(backend):
    shortcut = GlobalShortcut(backend)
    shortcut.presses = []
    shortcut.pressed.connect(shortcut.presses.append)
    return shortcut


@pytest.mark.parametrize(
    ("text", "spelled"),
    [("alt + control+space", "Ctrl+Alt+Space"), ("Cmd+Shift+/", "Shift+Super+/"), ("f9", "F9")],
)
def test_spellings(text, spelled):
    assert str(read_chord(text)) == spelled


@pytest.mark.parametrize("text", ["N", "Shift+Space", "Ctrl", "Ctrl+", "Hyper+N", "Ctrl+É", "F"])
def test_what_cannot_be_a_shortcut(text):
    with pytest.raises(InvalidInput):
        read_chord(text)


def test_no_two_keys_share_a_code():
    for codes in zip(*KEYS.values(), strict=True):
        known = [code for code in codes if code is not None]
        assert len(set(known)) == len(known)


def test_windows(qapp):
    held = {}

    def register(window, number, modifiers, key):
        if window or number in held or number > 0xBFFF or (modifiers, key) == (0x4008, ord("L")):
            return 0
        held[number] = modifiers, key
        return 1

    user32 = SimpleNamespace(
        RegisterHotKey=function(register, wintypes.BOOL, c_void_p, c_int, c_uint32, c_uint32),
        UnregisterHotKey=function(lambda _, n: bool(held.pop(n)), wintypes.BOOL, c_void_p, c_int),
    )
    shortcut = listening(backend := WindowsBackend(user32))
    shortcut.use("Ctrl+Alt+Space")
    shortcut.use("Ctrl+Shift+F3")
    ((number, keys),) = held.items()
    assert (keys, shortcut.keys) == ((0x4006, 0x72), "Ctrl+Shift+F3")

    def deliver(kind, message, number):
        sent = wintypes.MSG(message=message, wParam=number)
        return backend.filter.nativeEventFilter(QByteArray(kind), ctypes.addressof(sent))[0]

    assert deliver(b"windows_dispatcher_MSG", 0x0312, number)
    assert deliver(b"windows_generic_MSG", 0x0312, number)
    assert not deliver(b"windows_generic_MSG", 0x0312, number + 1)
    assert not deliver(b"windows_generic_MSG", 0x0100, number)
    assert len(shortcut.presses) == 2
    shortcut.use("Win+L")
    assert (held, shortcut.keys) == ({}, "")
    assert "already uses Super+L" in shortcut.problem
    assert "attic-desktop --capture" in shortcut.problem


def test_macos(qapp):
    target, handlers, held, out = 0x7F00_0000_1234, {}, {}, POINTER(c_void_p)

    def install(on, callback, count, types, data, reference):
        assert (on, count, types[0].to_bytes(4), types[1]) == (target, 1, b"keyb", 5)
        reference[0] = 0x7F00_0000_0001
        handlers[reference[0]] = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)(callback)
        return 0

    def register(key, modifiers, identity, on, options, reference):
        assert (on, options, identity >> 32) == (target, 0, 1)
        if key == 45:
            return -9878
        reference[0] = 0x7F00_0000_0002
        held[reference[0]] = key, modifiers
        return 0

    carbon = SimpleNamespace(
        GetApplicationEventTarget=function(lambda: target, c_void_p),
        InstallEventHandler=function(
            install, c_int32, c_void_p, c_void_p, c_ulong, POINTER(c_uint32), c_void_p, out
        ),
        RegisterEventHotKey=function(
            register, c_int32, c_uint32, c_uint32, c_uint64, c_void_p, c_uint32, out
        ),
        UnregisterEventHotKey=function(lambda ref: not held.pop(ref), c_int32, c_void_p),
        RemoveEventHandler=function(lambda ref: not handlers.pop(ref), c_int32, c_void_p),
    )
    shortcut = listening(MacBackend(carbon))
    shortcut.use("Cmd+Shift+Space")
    assert list(held.values()) == [(49, 0x300)]
    (handler,) = handlers.values()
    assert (handler(None, None, None), shortcut.presses) == (0, [""])
    shortcut.use("Control+Option+N")
    assert (held, handlers) == ({}, {})
    assert "already uses" in shortcut.problem
    shortcut.use("Option+Space")
    assert "Command or Control" in shortcut.problem
