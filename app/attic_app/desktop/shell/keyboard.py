"""Keeps words from running as commands.

Single letters archive, pin and verify, so typing that misses its field must not reach them. Every
key passes here first, whichever view has the focus.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QTextEdit,
    QWidget,
)
from shiboken6 import isValid

from attic_app.desktop.pages.library.detail import Detail
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.theme import qt_application
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.veil import is_veiled

if TYPE_CHECKING:
    from attic_app.desktop.note.pane import NotePane

_WARY_MS = 3000
"""For this long after a text field is left, a letter may be the start of a word."""
_ALONE_MS = 500
"""It is a command if no other follows this soon."""
_PAUSE_MS = 1500
"""Stray words are over after such a pause."""
_AT_ONCE_MS = 10
_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_CHORD = _Modifier.ControlModifier | _Modifier.MetaModifier | _Modifier.AltModifier
_MOVING = (_Key.Key_J, _Key.Key_K)
_MODIFIERS = (_Key.Key_Shift, _Key.Key_Control, _Key.Key_Alt, _Key.Key_AltGr, _Key.Key_Meta)
_IN_PROSE = (*ENTER, _Key.Key_Backspace, _Key.Key_Tab, _Key.Key_Backtab)
_IGNORED = "No text field is open, so that typing was ignored."


class Keyboard(QObject):
    """It watches the focused widget alone: a filter on the application would slow every paint."""

    def __init__(
        self, window: QWidget, services: Services, detail: Detail, is_editing: Callable[[], bool]
    ) -> None:
        super().__init__(window)
        self._window, self._services = window, services
        self._detail, self._is_editing = detail, is_editing
        self._watched: QWidget | None = None
        self._was_typing = self._replaying = False
        self._held: list[QKeyEvent] = []
        self._opening: Callable[[NotePane], object] | None = None
        self._released = 0, 0
        self._wary = Soon(self, lambda: None, _WARY_MS)
        self._alone = Soon(self, self._hand_over, _ALONE_MS)
        self._stray = Soon(self, self._wary.start, _PAUSE_MS)
        self._words = ""
        qt_application().focusChanged.connect(self._follow)

    @property
    def undecided(self) -> bool:
        """A letter waits to see whether a word follows."""
        return self._alone.isActive()

    def open_for_typing(self, call: Callable[[NotePane], object]) -> None:
        """`j`, `e` and a word can come faster than the note is read, so the word waits for it."""

        def run(pane: NotePane) -> None:
            call(pane)
            self._opening = None
            self._hand_over()

        self._opening = run
        self._detail.with_pane(run)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseButtonPress and self.undecided:
            self._hand_over()  # while its note is still the one in hand
        if not isinstance(event, QKeyEvent) or watched is not self._watched or self._replaying:
            return False
        if kind == QEvent.Type.KeyRelease:
            self._released = event.key(), event.timestamp()
            return False
        if event.key() in _MODIFIERS:
            return False
        if not (take := self._taker(event)):
            self._stray.stop()
            if self.undecided:
                self._hand_over()
            return False
        if kind == QEvent.Type.KeyPress:
            take(QKeyEvent(kind, event.key(), event.modifiers(), event.text()))
        event.accept()  # which also keeps it from being a shortcut
        return True

    def _taker(self, event: QKeyEvent) -> Callable[[QKeyEvent], object] | None:
        """What is done with this key in place of its usual meaning."""
        key, typed = event.key(), _is_typed(event)
        if self._opening and not self._detail.awaits(self._opening):
            # The note could not be read, or another was chosen.
            self._opening, held, self._held = None, self._held, []
            for each in held:
                self._ignore(each)
            self._wary.start()
        if self._opening and (typed or key in _IN_PROSE):
            return self._held.append
        if _takes_text(self._watched):
            return None
        if typed and key != _Key.Key_Space and self._is_editing():
            in_drop_down = isinstance(self._watched, QComboBox)
            return None if in_drop_down else self._return_to_editor
        if self._is_repeat(event) or (key in (*ENTER, _Key.Key_Space) and self._is_veiled()):
            return lambda _: None
        if self._stray.isActive():
            in_prose = key in _IN_PROSE and not event.modifiers() & _CHORD
            return self._ignore if typed or in_prose else None
        if self.undecided:
            return self._ignore if typed else None
        if self._wary.isActive() and typed and key not in (*_MOVING, _Key.Key_Space):
            return self._wait_for_more
        return None

    def _is_repeat(self, event: QKeyEvent) -> bool:
        """On X11 a repeat is a release and a press at one instant, and Qt misses some of them."""
        key, (released, time) = event.key(), self._released
        if key in _MOVING or not (_Key.Key_A <= key <= _Key.Key_Z or key in ENTER):
            return False
        at_once = key == released and time > 0 and 0 <= event.timestamp() - time <= _AT_ONCE_MS
        return at_once or event.isAutoRepeat()

    def _is_veiled(self) -> bool:
        return self._watched is not None and is_veiled(self._watched)

    def _return_to_editor(self, key: QKeyEvent) -> None:
        pane = self._detail.pane
        if pane and pane.editor and not is_veiled(pane):
            pane.editor.resume_typing()
            self._send(key)

    def _wait_for_more(self, key: QKeyEvent) -> None:
        self._held = [key]
        self._alone.start()
        if handle := self._window.windowHandle():
            handle.installEventFilter(self)  # it hears of a click before any widget does

    def _ignore(self, key: QKeyEvent) -> None:
        if not self._stray.isActive():
            self._words = "".join(each.text() for each in self._release())
            services = self._services
            services.toast(_IGNORED, action=("Copy it", lambda: services.copy(self._words)))
        erased = key.key() == _Key.Key_Backspace
        self._words = self._words[:-1] if erased else self._words + key.text().replace("\r", "\n")
        self._stray.start()

    def _release(self) -> list[QKeyEvent]:
        self._alone.stop()
        if handle := self._window.windowHandle():
            handle.removeEventFilter(self)
        held, self._held = self._held, []
        return held

    def _hand_over(self) -> None:
        self._wary.stop()
        for key in self._release():
            self._send(key)

    def _send(self, key: QKeyEvent) -> None:
        before, self._replaying = self._replaying, True
        try:
            QApplication.sendEvent(QApplication.focusWidget() or self._window, key)
        finally:
            self._replaying = before

    def _follow(self, _: QWidget | None, focus: QWidget | None) -> None:
        if self._watched and isValid(self._watched):
            self._watched.removeEventFilter(self)
        ours = isValid(self._window) and (focus is None or focus.window() is self._window)
        self._watched = (focus or self._window) if ours else None
        if self._watched:
            self._watched.installEventFilter(self)
        if focus is None:
            return
        if self.undecided:
            self._release()
        typing = _takes_text(focus) or (ours and self._is_editing())
        clicked = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if typing or clicked:
            self._wary.stop()
            self._stray.stop()
        elif self._was_typing:
            self._wary.start()
        self._was_typing = typing


def _is_typed(event: QKeyEvent) -> bool:
    return bool(event.text()) and event.text().isprintable() and not event.modifiers() & _CHORD


def _takes_text(widget: QWidget | None) -> bool:
    return isinstance(widget, QLineEdit | QTextEdit | QAbstractSpinBox) and not widget.isReadOnly()
