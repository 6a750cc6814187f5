"""What every platform's way of hearing the shortcut has in common."""

from __future__ import annotations

from PySide6.QtCore import QObject, Signal

from attic_app.desktop.system.shortcuts.chord import Chord

NOT_INSTALLED = (
    "This desktop gives shortcuts only to installed programs. Add Attic to the launcher."
)


class Backend(QObject):
    """After `bind`, either `bound` or `refused` is emitted, at once or later."""

    pressed = Signal(str)
    """With a token that lets a window take the focus, where the platform has such a thing."""
    bound = Signal(str)
    """With the keys as the user should see them, which a desktop may have chosen itself."""
    refused = Signal(str)
    """With the cause, as a sentence."""
    other_keys_may_work = True

    def bind(self, chord: Chord) -> None:
        raise NotImplementedError

    def release(self) -> None:
        """Harmless when nothing is bound."""
        raise NotImplementedError


def taken(chord: Chord) -> str:
    return f"Another program already uses {chord.shown}."
