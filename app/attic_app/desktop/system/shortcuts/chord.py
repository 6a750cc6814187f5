"""A shortcut as Settings spells it, and each platform's name for its key."""

from __future__ import annotations

import sys
from string import ascii_uppercase, digits
from typing import NamedTuple

from attic.errors import InvalidInput

MODIFIERS = ("Ctrl", "Alt", "Shift", "Super")
"""The keys themselves: on a Mac, Control, Option, Shift and Command."""
_SPELLINGS = {
    **{name.lower(): name for name in MODIFIERS},
    "control": "Ctrl",
    "option": "Alt",
    **dict.fromkeys(("meta", "win", "cmd", "command", "logo"), "Super"),
}


class ChordKey(NamedTuple):
    keysym: str
    windows: int
    mac: int | None
    """The key at that place on a US keyboard."""


# fmt: off
_MAC_LETTERS = (0, 11, 8, 2, 14, 3, 5, 4, 34, 38, 40, 37, 46,
                45, 31, 35, 12, 15, 1, 17, 32, 9, 13, 7, 16, 6)
_MAC_DIGITS = (29, 18, 19, 20, 21, 23, 22, 26, 28, 25)
_MAC_FUNCTIONS = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111,
                  105, 107, 113, 106, 64, 79, 80, 90, None, None, None, None)
# fmt: on
KEYS = {
    **{
        name: ChordKey(name.lower(), ord(name), mac)
        for name, mac in zip(ascii_uppercase + digits, _MAC_LETTERS + _MAC_DIGITS, strict=True)
    },
    **{f"F{n}": ChordKey(f"F{n}", 0x6F + n, mac) for n, mac in enumerate(_MAC_FUNCTIONS, 1)},
    "Space": ChordKey("space", 0x20, 49),
    "Return": ChordKey("Return", 0x0D, 36),
    "Ins": ChordKey("Insert", 0x2D, None),
    "Home": ChordKey("Home", 0x24, 115),
    "End": ChordKey("End", 0x23, 119),
    ";": ChordKey("semicolon", 0xBA, 41),
    "=": ChordKey("equal", 0xBB, 24),
    ",": ChordKey("comma", 0xBC, 43),
    "-": ChordKey("minus", 0xBD, 27),
    ".": ChordKey("period", 0xBE, 47),
    "/": ChordKey("slash", 0xBF, 44),
    "`": ChordKey("grave", 0xC0, 50),
    "[": ChordKey("bracketleft", 0xDB, 33),
    "\\": ChordKey("backslash", 0xDC, 42),
    "]": ChordKey("bracketright", 0xDD, 30),
    "'": ChordKey("apostrophe", 0xDE, 39),
}
_NAMES = {name.lower(): name for name in KEYS} | {"enter": "Return", "insert": "Ins"}


class Chord(NamedTuple):
    modifiers: tuple[str, ...]
    name: str

    @property
    def key(self) -> ChordKey:
        return KEYS[self.name]

    def mask(self, ctrl: int, alt: int, shift: int, logo: int) -> int:
        bits = dict(zip(MODIFIERS, (ctrl, alt, shift, logo), strict=True))
        return sum(bits[modifier] for modifier in self.modifiers)

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.name))

    @property
    def shown(self) -> str:
        if sys.platform != "darwin":
            return str(self)
        return "".join("⌃⌥⇧⌘"[MODIFIERS.index(each)] for each in self.modifiers) + self.name


def read_chord(text: str) -> Chord:
    *held, last = (part.strip().lower() for part in text.split("+"))
    if last not in _NAMES or not all(part in _SPELLINGS for part in held):
        raise InvalidInput(
            f"{text} cannot be a shortcut. End it with a letter, a digit, an F key or Space."
        )
    modifiers = {_SPELLINGS[part] for part in held}
    is_function_key = last[0] == "f" and last[1:].isdigit()
    if modifiers <= {"Shift"} and not is_function_key:
        raise InvalidInput(f"{text} would get in the way of typing. Add Ctrl, Alt or Super.")
    return Chord(tuple(each for each in MODIFIERS if each in modifiers), _NAMES[last])
