"""What every pane is handed: settings, the theme, background work, and ways to tell the user."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication

from attic import Attic, Change, Note, Settings
from attic.actions.browsing.api import Entry, Snapshot
from attic.actions.user import Preferences
from attic.errors import AtticError
from attic.text.markdown import web_address
from attic.text.plain import counted, printable, shortened
from attic_app.desktop.runtime.background import Background, Failed
from attic_app.desktop.runtime.overrides import guard_overrides
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.wording import without_commands

_UNDO_DEPTH = 100
_LONGEST_TITLE = 48
_Step = list[Callable[[], object]]
"""What one Ctrl+Z calls, last first."""


@dataclass(frozen=True)
class Toast:
    text: str
    tone: str = "neutral"
    action: tuple[str, Callable[[], object]] | None = None
    """A button's label, and what it does."""


def named(notes: Sequence[Entry | Note], noun: str = "note") -> str:
    """For a toast: the note's title, or how many there are."""
    if len(notes) != 1:
        return counted(len(notes), noun)
    return f"“{printable(shortened(notes[0].title, _LONGEST_TITLE))}”"


class Services(QObject):
    written = Signal(object, object)
    """(attic, list of Change), after each write that was announced."""
    undone = Signal(object, object)
    """(attic, list of Change), after `written`, when that write was an undo."""
    toasted = Signal(object)
    code_requested = Signal(str)
    """Show the notes about this path."""
    crashed = Signal(object)
    """An exception that nobody expected."""
    preferences_changed = Signal()
    undo_changed = Signal()
    closing = Signal()
    """The program is ending: stop what you started."""

    def __init__(self, settings: Settings) -> None:
        guard_overrides()
        super().__init__()
        self.settings, self.user = settings, Attic.user(settings)
        self.background = Background(self.report)
        try:
            self.preferences = self.user.preferences()
        except AtticError as error:
            self.preferences = Preferences()
            message = str(error)
            self.background.post(lambda: self.toast(message, "danger"))
        self.theme = Theme(self.preferences.theme, self.preferences.font_size)
        self.notes_of: Callable[[Attic], Snapshot] = lambda attic: Snapshot()
        """What is known of a project, by which any view shows its links. The workspace sets it."""
        self._undoable: list[_Step] = []

    def toast(
        self,
        text: str,
        tone: str = "neutral",
        action: tuple[str, Callable[[], object]] | None = None,
    ) -> None:
        self.toasted.emit(Toast(without_commands(text), tone, action))

    def report(self, error: Exception) -> None:
        """Our own errors explain themselves; anything else is a bug, for the log and a dialog."""
        if isinstance(error, AtticError):
            self.toast(str(error), "danger")
        else:
            self.crashed.emit(error)

    def report_fault(self, error: Exception) -> None:
        """Only a bug: for work whose ordinary failures are shown elsewhere, or are no news."""
        if not isinstance(error, AtticError):
            self.crashed.emit(error)

    def write(
        self,
        attic: Attic,
        work: Callable[[], Change | Sequence[Change]],
        message: str = "",
        done: Callable[[list[Change]], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Run a library write on the write thread, then `announce` it."""

        def finish(result: Change | Sequence[Change]) -> None:
            changes = list(result) if isinstance(result, Sequence) else [result]
            self.announce(attic, changes, message)
            if done:
                done(changes)

        self.background.write(work, finish, failed)

    def announce(
        self, attic: Attic, changes: Sequence[Change], message: str = "", *, joined: bool = False
    ) -> None:
        """Refresh the views from a write, and let Ctrl+Z undo it. A `message` is toasted.

        `joined` makes it one step of undo with the write announced before it.
        """
        events = dict.fromkeys(change.event for change in changes if change.event)
        step = self._push([partial(self._undo_event, attic, event) for event in events], joined)
        self.written.emit(attic, list(changes))
        warnings = dict.fromkeys(warning for change in changes for warning in change.warnings)
        if message:
            said = " ".join([f"{message}.", *warnings]) if warnings else message
            self._offer(said, "warning" if warnings else "good", step)

    def announce_move(
        self,
        written: Sequence[tuple[Path, Sequence[Change]]],
        message: str,
        *,
        joined: bool = False,
    ) -> None:
        """Of a write to several projects. Undoing the last part takes back the others."""
        *others, (project, changes) = written
        for other, theirs in others:
            self.written.emit(Attic(other, self.settings), list(theirs))
        warnings = tuple(warning for _, each in written for warning in each[0].warnings)
        changes = [replace(change, warnings=warnings) for change in changes]
        self.announce(Attic(project, self.settings), changes, message, joined=joined)

    def offer_undo(self, message: str, undo: Callable[[], object]) -> None:
        """For a change that writes no note, but which Ctrl+Z should take back in its turn."""
        self._offer(message, "good", self._push([undo], joined=False))

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    def undo(self) -> None:
        """Take back this window's last write."""
        if self._undoable:
            self._undo(self._undoable[-1])

    def set_preferences(self, **values: Any) -> None:
        self.change_preferences(lambda old: replace(old, **values))

    def change_preferences(self, change: Callable[[Preferences], Preferences]) -> None:
        """Takes effect at once, even where the file cannot be written."""
        self.preferences = change(self.preferences)
        self.theme.choose(self.preferences.theme, self.preferences.font_size)
        self.preferences_changed.emit()
        self.background.write(partial(self.user.change_preferences, change))

    def copy(self, text: str, message: str = "Copied") -> None:
        QGuiApplication.clipboard().setText(text)
        self.toast(message, "good")

    def open_url(self, url: str) -> None:
        """Only http(s) ever leaves the app."""
        if address := web_address(url):
            QDesktopServices.openUrl(QUrl(address))
        else:
            self.toast("Only http and https links open outside Attic.", "warning")

    def open_in_editor(self, file: Path, line: int = 1) -> None:
        """The caller has made sure that `file` lies inside the project."""
        command = self.preferences.editor
        self.background.read(lambda: self.user.open_in_editor(command, file, line))

    def close(self) -> None:
        self.closing.emit()
        self.background.close()

    def _push(self, step: _Step, joined: bool) -> _Step:
        if step:
            step = (self._undoable.pop() if joined and self._undoable else []) + step
            self._undoable = [*self._undoable[-_UNDO_DEPTH:], step]
            self.undo_changed.emit()
        return step

    def _offer(self, message: str, tone: str, step: _Step) -> None:
        self.toast(message, tone, ("Undo", partial(self._undo, step)) if step else None)

    def _undo(self, step: _Step) -> None:
        if step in self._undoable:
            self._undoable.remove(step)
            self.undo_changed.emit()
            for call in reversed(step):
                call()

    def _undo_event(self, attic: Attic, event: str) -> None:
        self.background.write(partial(attic.undo, event), partial(self._undid, attic))

    def _undid(self, attic: Attic, changes: Sequence[Change]) -> None:
        self.written.emit(attic, list(changes))
        self.undone.emit(attic, list(changes))
        self.toast("Undone", "good")
