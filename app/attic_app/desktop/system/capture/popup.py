"""The quick capture popup. It is made once and kept, so that showing it costs little."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QApplication

from attic import Attic
from attic.actions.browsing.api import shown
from attic.actions.capture.api import Captured, Places, citation_id, mark_id, route
from attic.actions.search import Hit
from attic.errors import AtticError, CredentialRefused
from attic.text.plain import printable
from attic_app.desktop.runtime.services import Services, Toast
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.system.capture.advice import Advice, SimilarNotes
from attic_app.desktop.system.capture.chips import LEAD_LOOKS, ChipRow, chips_of
from attic_app.desktop.system.capture.field import CaptureEdit
from attic_app.desktop.system.capture.footer import Footer
from attic_app.desktop.system.capture.panel import Panel
from attic_app.desktop.system.focus import Focus
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import column, row
from attic_app.desktop.widgets.messages import Notice

TITLE = "Attic Quick Capture"
_HINT = "#tag    @project    decision:    failed:    todo:"
_KEEP_MS, _LEFT_MS = 1000, 300
_LONG_TEXT = 20_000


class Popup(Panel):
    captured = Signal(object)
    hidden = Signal()

    def __init__(self, services: Services, focus: Focus) -> None:
        super().__init__(services.theme)
        self._services, self._focus, theme = services, focus, services.theme
        self._places = Places(services.settings, ())
        self._dismissed: set[str] = set()
        self._target: Hit | None = None
        self._captures = Attic.captures(services.settings)
        self._kept = self._captures.kept_text()
        self.edit = CaptureEdit(services, lambda: self._places)
        self.glyph = Glyph(theme, "bolt", "neutral", 18)
        self.chips, self.similar = ChipRow(theme), SimilarNotes(theme)
        self.problem = Notice(theme, "alert", "danger")
        self.footer = self.foot = Footer(theme)
        self.advice = Advice(self, services)
        self._keep_soon = Soon(self, self.keep, _KEEP_MS)
        self._route_soon = Soon(self, self._reroute)
        self._left_soon = Soon(self, self._leave_if_empty, _LEFT_MS)
        self.setWindowTitle(TITLE)
        text = row(column(6, self.glyph, None), self.edit, margins=(20, 14, 14, 4), spacing=12)
        chips = row(self.chips, margins=(52, 0, 16, 0))
        self.setLayout(column(text, chips, self.problem, 12, self.similar, self.footer, spacing=0))
        self.edit.set_text(self._kept)
        self._connect()

    def prepare(self, here: Path | None) -> None:
        """`here` takes a capture that names no project. Text that waits keeps its own."""
        is_waiting = self._places.default != self._places.personal and self.edit.text().strip()
        self._use_place(self._places.default if is_waiting else here)
        self.place(composited=self._focus.is_composited)
        self._reroute()

    def present(self, here: Path | None, token: str = "") -> None:
        if not self.isVisible():
            self.prepare(here)
            self.edit.moveCursor(QTextCursor.MoveOperation.End)
        self.edit.setFocus()
        self._focus.bring_forward(self, token)

    def save(self, force: bool = False) -> None:
        if self.edit.isReadOnly() or not self.edit.text().strip():
            return
        self._reroute()
        self.edit.setReadOnly(True)
        text = self.edit.text()
        work = partial(
            self._captures.capture,
            text,
            self._places,
            dismissed=frozenset(self._dismissed),
            append_to=self._target.key if self._target else None,
            force=force,
        )
        self._services.background.write(partial(self._write, work, text), self._saved, self._failed)

    def keep(self) -> None:
        """Put the text where the next start finds it."""
        self._keep_soon.stop()
        if (text := self.edit.text()) != self._kept and not self.edit.isReadOnly():
            self._kept = text
            self._services.background.write(partial(self._captures.keep_text, text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in ENTER
        if is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.save()
        elif event.key() == Qt.Key.Key_Escape:
            self.hide()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self._left_soon.start()
        super().changeEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._left_soon.stop()
        self.keep()
        self.advice.clear()
        self.hidden.emit()

    def _connect(self) -> None:
        self.edit.edited.connect(self._edited)
        self.edit.document().documentLayout().documentSizeChanged.connect(self._route_soon.once)
        self.advice.changed.connect(self._reroute)
        self.chips.removed.connect(self._dismiss)
        self.similar.toggled.connect(self._choose_target)
        self.footer.place_chosen.connect(self._choose_place)
        self.footer.later.clicked.connect(self.hide)
        self.footer.save.clicked.connect(lambda: self.save())
        self._services.toasted.connect(self._toasted)
        self._services.theme.changed.connect(self._route_soon.once)
        QShortcut(QKeySequence("Ctrl+P"), self).activated.connect(self.footer.offer_places)

    def _use_place(self, here: Path | None) -> None:
        self._places = Places(self._services.settings, self._services.preferences.projects, here)

    def _edited(self) -> None:
        self.problem.hide()
        self._keep_soon.once()
        if not self.edit.text().strip():
            self._dismissed, self._target = set(), None
        self._route_soon.start(250 if len(self.edit.text()) > _LONG_TEXT else 0)

    def _reroute(self) -> None:
        self._route_soon.stop()
        routed = self._route = route(self.edit.text(), self._places, self._dismissed)
        if self._target and self._target.project != routed.project.resolve():
            self._target = None
        self.advice.follow(routed)
        cited = [each for each in self.advice.cited if citation_id(each) not in self._dismissed]
        self.edit.show_marks(routed.marks)
        self.chips.show_chips(chips_of(routed, self._places, cited))
        for before, after in pairwise((self.edit, *self.chips.buttons)):
            self.setTabOrder(before, after)
        self.similar.show_hits(self.advice.similar, self._target)
        lead = next((mark.value for mark in routed.marks if mark.kind == "lead"), "")
        self.glyph.set(*LEAD_LOOKS.get(lead, ("bolt", "accent" if routed.whole else "neutral")))
        self.footer.show_place(self._places, routed.project)
        self.footer.outcome.setText(self._outcome())
        self.footer.save.setText("Add to note" if self._target else "Save")
        self.footer.save.setEnabled(bool(routed.whole))
        self._fit()

    def _outcome(self) -> str:
        if self._target:
            return f"Adds to “{shown(self._target.title)}”"
        if self._route.warnings:
            return self._route.warnings[0]
        return _HINT if not self._route.whole else "Goes to the Inbox" * self._route.unrouted

    def _fit(self) -> None:
        # The first line of chips takes its room from the text, so the card does not jump.
        chips = self.chips.buttons[0].sizeHint().height() if self.chips.buttons else 0
        least = round(self.edit.look.em * 7) - chips
        wanted = round(self.edit.document().size().height()) + 4
        self.edit.setFixedHeight(max(least, min(wanted, self.room.height() * 2 // 5)))
        self.edit.setVerticalScrollBarPolicy(
            Qt.ScrollBarPolicy.ScrollBarAsNeeded
            if wanted > self.edit.height()
            else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        )
        self.fit()

    def _dismiss(self, id: str) -> None:
        self._dismissed.add(id)
        self.edit.setFocus()
        self._reroute()

    def _choose_target(self, hit: Hit | None) -> None:
        self._target = hit
        self.edit.setFocus()
        self._reroute()

    def _choose_place(self, project: Path) -> None:
        self._use_place(project)
        while named := [mark for mark in self._route.marks if mark.kind == "project"]:
            if self._route.project == project:
                break
            self._dismiss(mark_id(named[0]))
        self.edit.setFocus()
        self._reroute()

    def _write(self, work: Callable[[], Captured], text: str) -> Captured:
        """On the write thread, so that quitting in between leaves the text in one place only."""
        try:
            captured = work()
        except Exception:
            with suppress(AtticError):
                self._captures.keep_text(text)
            raise
        with suppress(AtticError):
            self._captures.keep_text("")
        return captured

    def _saved(self, captured: Captured) -> None:
        self.edit.setReadOnly(False)
        self.edit.set_text("")
        self._kept, self._dismissed, self._target = "", set(), None
        self.problem.hide()
        self.hide()
        self.captured.emit(captured)

    def _failed(self, error: Exception) -> None:
        self.edit.setReadOnly(False)
        self._kept = self.edit.text()
        if isinstance(error, CredentialRefused):
            ways = [
                ("Redact", self.edit.credentials.redact),
                ("Save anyway", lambda: self.save(True)),
            ]
            self.problem.say(str(error), ways)
        elif isinstance(error, AtticError):
            self.problem.say(printable(str(error)), [("Try again", self.save)])
        else:
            self.problem.say("A fault in Attic stopped the save. Your text is kept here.")
            self._services.report(error)
        self._fit()
        if not self.isVisible():
            self.present(None)

    def _toasted(self, toast: Toast) -> None:
        """The text field reports through the main window, which may well be hidden."""
        if self.isActiveWindow() and toast.tone == "warning" and not self.edit.isReadOnly():
            self.problem.say(toast.text)
            self._fit()

    def _leave_if_empty(self) -> None:
        """With text in it, it waits while the user goes to copy something."""
        is_in_use = self.isActiveWindow() or QApplication.activePopupWidget()
        if not is_in_use and not self.edit.text().strip():
            self.hide()
