"""Works through the notes that may have gone stale, the most urgent first, one key to each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from attic import Attic
from attic.actions.browsing.api import GROUP, NOTE, SNOOZED, Address, QueueRow, View
from attic.text.plain import counted, printable
from attic_app.desktop.model.backlog import Backlog
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.pages.page import Context, Page
from attic_app.desktop.pages.recheck import RecheckButton
from attic_app.desktop.pages.review.answering import Answering
from attic_app.desktop.pages.review.bars import KeyBar, ReviewHeader
from attic_app.desktop.pages.review.case_view import CaseView
from attic_app.desktop.pages.review.cursor import Cursor
from attic_app.desktop.pages.review.keys import ANSWERS, KEYS
from attic_app.desktop.pages.review.queue_view import QueueView
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import Stretch, column, holder, row, split, stack

_ROOM_FOR_THE_QUEUE = 940
_BY_KEY = {key.key: key.name for key in KEYS}
_ANSWERS = {key.name for key in ANSWERS}
Open = Callable[[Attic, str], object]


class ReviewView(QWidget):
    note_requested = Signal(object, str)
    edit_requested = Signal(object, str)
    """Both give a store and a key."""
    state_changed = Signal()
    """`can` may now say otherwise."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.backlog = Backlog(services, self)
        self._cursor = Cursor()
        self._answering = Answering(services, self.backlog)
        self._queue_wanted: bool | None = None
        self.queue = QueueView(services.theme)
        self.queue.setAccessibleName("Notes to review")
        self.queue.setMinimumWidth(200)
        self.case = CaseView(services)
        self.empty = EmptyState(services.theme)
        self.recheck = RecheckButton(services, lambda: list(self.backlog.attics.values()))
        self.header = ReviewHeader(services.theme, self.run, self._toggle_queue, self.recheck)
        self.keys = KeyBar(services.theme, self.run)
        self._stage = stack(self.empty, self.case)
        self._side = holder(column(self.queue, margins=(0, 8, 0, 0)))
        panes = split(self._side, self._stage)
        panes.setStretchFactor(1, 1)
        panes.setSizes([264, 800])
        self.setLayout(column(self.header, Stretch(panes), self.keys, spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Review")
        self.backlog.changed.connect(self._lines_changed)
        self.backlog.evidence_changed.connect(self.case.judge)
        self.queue.picked.connect(self._go)
        self.queue.stepped.connect(self._step)
        self.queue.doubleClicked.connect(lambda: self.run("open_note"))
        self.case.changed.connect(self._show_state)
        self.case.page.note_clicked.connect(self._follow_link)
        self._answering.returned.connect(self._returned)
        self._answering.refused.connect(self.case.veil.allow_a_glance)
        self._lines_changed()

    @property
    def line(self) -> QueueRow | None:
        return self._cursor.line

    def set_attics(self, attics: Sequence[Attic]) -> None:
        self.queue.names_projects = len(attics) > 1
        self.case.close_case()
        self.backlog.set_attics(attics)

    def show_key(self, attic: Attic, key: str) -> None:
        """Now, or as soon as the queue has it."""
        self._returned([(str(attic.project), key)], False)

    def can(self, name: str) -> bool:
        line, lines = self.line, self.backlog.rows
        if name in ("next", "previous"):
            return self._cursor.after(1 if name == "next" else -1) is not None
        if name == "snoozed":
            return bool(lines) and lines[-1].section == SNOOZED
        if not line:
            return False
        if name not in ("group", "open_note") and self.case.veil.opaque:
            return False
        if name in ("edit", "open_note"):
            return line.kind == NOTE
        if name == "group":
            return line.culprit is not None
        return name not in _ANSWERS or self.case.ticked(line) > 0

    def run(self, name: str) -> None:
        """`name` is that of one of `KEYS`."""
        moves: dict[str, Callable[[], object]] = {
            "next": partial(self._step, 1),
            "previous": partial(self._step, -1),
            "group": lambda: self._go(self._cursor.group_or_first_note()),
            "snoozed": lambda: self._go(self._cursor.first_of(SNOOZED)),
            "next_change": partial(self.case.go_to_change, 1),
            "previous_change": partial(self.case.go_to_change, -1),
            "open_code": self.case.open_code,
        }
        if not self.can(name):
            return
        if name in moves:
            moves[name]()
        elif line := self.line:
            self._answer(name, line)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifier = event.key(), Qt.KeyboardModifier
        name = _BY_KEY.get(event.text().upper())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            name = "open_note"
        name = {Qt.Key.Key_Down: "next", Qt.Key.Key_Up: "previous"}.get(Qt.Key(key), name)
        # On some layouts a bracket is typed with Alt.
        chord = event.modifiers() & (
            modifier.ControlModifier | modifier.AltModifier | modifier.MetaModifier
        )
        pages = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1, Qt.Key.Key_Space: 1}
        if not chord and (step := pages.get(Qt.Key(key))):
            self.case.turn_page(-1 if event.modifiers() & modifier.ShiftModifier else step)
        elif not name or (chord and event.text() not in ("[", "]")):
            event.ignore()
        else:
            self.run(name)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.backlog.begin_visit()
            self.case.judge()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.backlog.end_visit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_queue()
        self.header.show_place(self._cursor, self.can)

    def _answer(self, name: str, line: QueueRow) -> None:
        project, key = line.cases[0].address
        attic, shown = self.backlog.attics[project], self.case.answerable()
        if name in ("edit", "open_note"):
            (self.edit_requested if name == "edit" else self.note_requested).emit(attic, key)
        elif not shown or (name == "still_true" and not self.case.ready):
            return  # the key came before the note did, so it was meant for nothing that was seen
        elif name != "snooze":
            self._answering.write(name, attic, shown)
        elif line.section == SNOOZED:
            self._answering.wake(attic, shown)
        else:
            self._answering.snooze(attic, shown)

    def _returned(self, addresses: list[Address], changed: bool) -> None:
        self._cursor.want(addresses)
        self._open(scroll=True)
        if changed:
            self.case.ask_again()

    def _follow_link(self, slug: str) -> None:
        if (attic := self.case.page.attic) and (key := attic.find_key(slug)):
            self.note_requested.emit(attic, key)

    def _lines_changed(self) -> None:
        before = self.line
        self._cursor.set_lines(self.backlog.rows, settled=not self.backlog.busy)
        self.queue.set_lines(self.backlog.rows)
        if before and self.line and before.id != self.line.id and not self.backlog.writing:
            self.case.veil.allow_a_glance()  # it was not an answer that took the note away
        self._open(scroll=(before and before.id) != (self.line and self.line.id))

    def _step(self, by: int) -> None:
        self._go(self._cursor.after(by))

    def _go(self, row: int | None) -> None:
        if row is not None:
            self._cursor.go(row)
            self.case.veil.expect()
            self._open(scroll=True)

    def _open(self, *, scroll: bool) -> None:
        self.queue.select(self._cursor.row, scroll=scroll)
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        if line := self.line:
            self.case.open(self.backlog.projects[line.cases[0].address[0]], line)
        else:
            self.case.close_case()
            self._show_empty()
        self._stage.setCurrentWidget(self.case if line else self.empty)
        self._fit_queue()
        self._show_state()
        if had_focus and scroll and not self.queue.hasFocus():
            self.setFocus()

    def _show_state(self) -> None:
        line = self.line
        self.keys.setVisible(line is not None)
        for name, button in self.keys.buttons.items():
            button.setEnabled(self.can(name))
        ticked = self.case.ticked(line) if line else 0
        together = f" ({ticked:,})" if line and line.kind == GROUP else ""
        self.keys.buttons["still_true"].setText(f"Still true{together}")
        self.keys.buttons["snooze"].setText(
            "Wake" if line and line.section == SNOOZED else "Snooze"
        )
        self.header.show_place(self._cursor, self.can)
        self.state_changed.emit()

    def _show_empty(self) -> None:
        backlog, snoozed = self.backlog, self._cursor.count(SNOOZED)
        show = (f"Show {counted(snoozed, 'snoozed note')}", partial(self.run, "snoozed"))
        if backlog.checking:
            self.empty.set("refresh", "Checking your notes against the code…")
        elif backlog.problems:
            detail = printable("\n".join(backlog.problems[:3]))
            title = "Some notes could not be checked"
            self.empty.set("alert", title, detail, ("Try again", backlog.reload), "danger")
        else:
            detail = "A note comes up here, beside the diff, when the code that it cites changes."
            action = show if snoozed else ("Check again", backlog.reload)
            title = "All caught up" if backlog.has_notes else "Nothing to review yet"
            self.empty.set("check-circle", title, detail, action, "good")

    def _toggle_queue(self) -> None:
        self._queue_wanted = self._side.isHidden()
        self._fit_queue()

    def _fit_queue(self) -> None:
        roomy = self.width() >= _ROOM_FOR_THE_QUEUE
        wanted = roomy if self._queue_wanted is None else self._queue_wanted
        self._side.setVisible(wanted and bool(self.backlog.rows))


class ReviewPage(Page):
    def __init__(self, context: Context, open_note: Open, edit_note: Open) -> None:
        super().__init__(context)
        self.view = ReviewView(context.services)
        self.view.note_requested.connect(open_note)
        self.view.edit_requested.connect(edit_note)
        self.view.state_changed.connect(self.state_changed)
        self.view.recheck.settings_requested.connect(lambda: context.show_settings("Re-checks"))
        self.view.recheck.drafts_requested.connect(
            lambda: context.navigator.show_view(View("inbox"))
        )
        self.setLayout(row(self.view))
        self._attics: list[Attic] = []

    def enter(self, place: Place) -> None:
        self.refresh()
        if place.note and (project := self.context.workspace.projects.get(place.note[0])):
            self.view.show_key(project.attic, place.note[1])

    def refresh(self) -> None:
        if (attics := self.context.workspace.attics) != self._attics:
            self._attics = attics
            self.view.set_attics(attics)

    def can(self, name: str) -> bool:
        return self.view.can(name)

    def run(self, name: str) -> None:
        self.view.run(name)

    def take_focus(self) -> None:
        self.view.setFocus()
