"""Works through the notes that may have gone stale, the most urgent first, one key to each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from attic import Attic, Change, Note
from attic.actions.browsing.api import GROUP, HEADING, NOTE, SNOOZED, Address, QueueRow, View
from attic.actions.evidence import Item, one_fix
from attic.text.plain import counted, printable
from attic_app.desktop.model.backlog import Backlog
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.note.evidence import deciding
from attic_app.desktop.note.evidence.finding_list import Fault
from attic_app.desktop.pages.page import Context, Page
from attic_app.desktop.pages.recheck import RecheckButton
from attic_app.desktop.pages.review.answering import Answering
from attic_app.desktop.pages.review.bars import KeyBar, ReviewHeader
from attic_app.desktop.pages.review.case_view import CaseView
from attic_app.desktop.pages.review.cursor import Cursor
from attic_app.desktop.pages.review.fixes_view import FixesView
from attic_app.desktop.pages.review.held_keys import HeldKeys
from attic_app.desktop.pages.review.keys import ANSWERS, KEYS
from attic_app.desktop.pages.review.queue_view import QueueView
from attic_app.desktop.runtime.services import Services, named
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import Stretch, column, holder, row, split, stack

if TYPE_CHECKING:
    from attic_app.desktop.note.pane import NotePane
    from attic_app.desktop.pages.review.in_place import InPlaceEditor

_ROOM_FOR_THE_QUEUE = 1180
_BY_KEY = {key.key: key.name for key in KEYS}
_ANSWERS = {key.name for key in ANSWERS}
_WRITING = {"still_true", "record", "archive", "snooze", "fix"}
"""These write at once, so they are only for a note that has been seen. Other keys wait for it."""
_TYPING = {"edit", "no_longer_true"}
_TOO_SOON = "That key came before the note was on the screen, so nothing was done. Press it again."
_NOT_FOR_DOCUMENTS = "A project's document stays where it is. Correct it, or keep it as history."
_BACK_IN_THE_QUEUE = "An earlier note was not verified, since you had not seen all. It is back."
_NO_FIX = "There is no fix to accept here. E edits the note."
Open = Callable[[Attic, str], object]


class ReviewView(QWidget):
    note_requested = Signal(object, str)
    """A store and a key."""
    state_changed = Signal()
    """`can` may now say otherwise."""

    def __init__(self, services: Services, make_editor: Callable[[], InPlaceEditor]) -> None:
        super().__init__()
        self._services, self._make_editor = services, make_editor
        self.backlog = Backlog(services, self)
        self.editor: InPlaceEditor | None = None
        self._cursor = Cursor()
        self._answering = Answering(services, self.backlog)
        self._held = HeldKeys(services)
        self._is_fixing = self._fixed_in_hand = self._can_fix_all = False
        self._in_hand: object = None
        self._queue_wanted: bool | None = None
        self.queue = QueueView(services.theme)
        self.queue.setAccessibleName("Notes to review")
        self.queue.setMinimumWidth(200)
        self.case = CaseView(services)
        self.fixes = FixesView(services)
        self.empty = EmptyState(services.theme)
        self.recheck = RecheckButton(services, self._with_notes)
        self.header = ReviewHeader(services.theme, self.run, self.recheck)
        self.keys = KeyBar(services.theme, self.run)
        self._stage = stack(self.empty, self.case)
        self._side = holder(column(self.queue, margins=(0, 8, 0, 0)))
        panes = split(self._side, self._stage)
        panes.setStretchFactor(1, 1)
        panes.setSizes([264, 800])
        self._work = holder(column(Stretch(panes), self.keys, spacing=0))
        self._modes = stack(self._work, self.fixes)
        self.setLayout(column(self.header, Stretch(self._modes), spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Review")
        self.backlog.changed.connect(self._lines_changed)
        self.backlog.evidence_changed.connect(self._evidence_changed)
        self.queue.picked.connect(self._go)
        self.queue.stepped.connect(self._step)
        self.queue.doubleClicked.connect(lambda: self.run("open_note"))
        self.case.changed.connect(self._case_changed)
        self.case.page.note_clicked.connect(self._follow_link)
        self.case.findings.fix_requested.connect(self._fix)
        self.fixes.closed.connect(self._close_fixes)
        self._answering.returned.connect(self._returned)
        self._answering.refused.connect(self.case.veil.allow_a_glance)
        self._lines_changed()

    @property
    def is_editing(self) -> bool:
        return bool(self.editor and self.editor.editing)

    @property
    def is_previewing(self) -> bool:
        return self._modes.currentWidget() is self.fixes

    @property
    def line(self) -> QueueRow | None:
        return self._cursor.line

    def set_attics(self, attics: Sequence[Attic]) -> None:
        self._stop_editing()
        self.fixes.close_preview()
        self.queue.names_projects = len(attics) > 1
        self.case.close_case()
        self.backlog.set_attics(attics)

    def show_key(self, attic: Attic, key: str) -> None:
        """Now, or as soon as the queue has it."""
        self._stop_editing()
        self._returned([(str(attic.project), key)], "")

    def can(self, name: str) -> bool:
        line, lines = self.line, self._cursor.lines
        if self.is_editing or self.is_previewing:
            return False
        if name in ("next", "previous"):
            return self._cursor.after(1 if name == "next" else -1) is not None
        whole = {"queue": bool(lines), "next_list": bool(lines), "fix_all": self._can_fix_all}
        whole["snoozed"] = bool(lines) and lines[-1].section == SNOOZED
        if name in whole or not line:
            return whole.get(name, False)
        if name in ("edit", "open_note", "fix"):
            return line.kind == NOTE
        if name == "group":
            return line.culprit is not None
        if name in ("no_longer_true", "archive") and all(each.is_document for each in line.cases):
            return False
        return name not in _ANSWERS or self.case.ticked(line) > 0

    def run(self, name: str) -> None:
        """`name` is that of one of `KEYS`."""
        moves: dict[str, Callable[[], object]] = {
            "next": partial(self._step, 1),
            "previous": partial(self._step, -1),
            "group": lambda: self._go(self._cursor.group_or_first_note()),
            "next_list": lambda: self._go(self._cursor.next_list()),
            "snoozed": lambda: self._go(self._cursor.first_of(SNOOZED)),
            "queue": self._toggle_queue,
            "fix_all": self._preview_fixes,
        }
        line = self.line
        if not self.can(name):
            if line and line.cases[0].is_document and name in ("no_longer_true", "archive"):
                self._services.toast(_NOT_FOR_DOCUMENTS)
        elif name in moves:
            moves[name]()
        elif line and name == "open_note":
            project, key = line.cases[0].address
            self.note_requested.emit(self.backlog.attics[project], key)
        elif line:
            self._run_on(line, name)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._held.takes(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifier = event.key(), Qt.KeyboardModifier
        name = _BY_KEY.get(event.text().upper())
        if key in ENTER:
            name = "open_note"
        name = {Qt.Key.Key_Down: "next", Qt.Key.Key_Up: "previous"}.get(Qt.Key(key), name)
        # On some layouts a bracket is typed with Alt.
        chord = event.modifiers() & (
            modifier.ControlModifier | modifier.AltModifier | modifier.MetaModifier
        )
        pages = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1, Qt.Key.Key_Space: 1}
        step = 0 if chord else pages.get(Qt.Key(key), 0)
        step = -abs(step) if event.modifiers() & modifier.ShiftModifier else step
        if self._held.takes(event):
            self._held.add(event)
        elif self.is_editing and self.editor:
            self.editor.resume_typing()
        elif self.is_previewing:
            self._key_in_preview(event, name, step)
        elif step:
            self.case.turn_page(step)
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
            self._held.drop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_queue()
        self._show_place()

    def _with_notes(self) -> list[Attic]:
        return [each.attic for each in self.backlog.projects.values() if each.snapshot.exists]

    def _run_on(self, line: QueueRow, name: str) -> None:
        """A key that comes before its note either waits for it, or is refused aloud."""
        case, writes = self.case, name in _WRITING
        is_back_soon = self._fixed_in_hand and (self._is_fixing or not case.is_up)
        # A snooze lasts until the verdict changes, so it needs the real one.
        is_back_soon |= name == "snooze" and case.is_up and case.is_provisional
        if is_back_soon or not (writes or case.is_up):
            self._held.hold(line.id, partial(self.run, name), more=is_back_soon or name in _TYPING)
        elif writes and not (case.answerable() and (case.ready or name != "still_true")):
            self._services.toast(_TOO_SOON)
        elif name == "open_code":
            case.open_code()
        elif name in ("next_change", "previous_change"):
            case.go_to_change(1 if name == "next_change" else -1)
        elif name == "fix":
            card = case.findings.current
            if card and card.fault.finding.fix:
                self._fix(card.fault)
            else:
                self._services.toast(_NO_FIX)
        else:
            case.veil.expect()
            if shown := case.answerable():
                self._answer(name, self.backlog.attics[line.cases[0].address[0]], shown)

    def _answer(self, name: str, attic: Attic, shown: list[Item]) -> None:
        if name in ("no_longer_true", "archive"):
            shown = [each for each in shown if not each.note.is_document]
        notes = [note for note, _ in shown]
        keys, what = [note.key for note in notes], named(notes)
        answer = partial(self._answering.write, attic, shown)
        if not shown:
            self._services.toast(_NOT_FOR_DOCUMENTS)
        elif name == "edit":
            self._edit(attic, notes[0])
        elif name == "still_true":
            confirm = partial(attic.evidence.confirm, shown, self.case.sources)
            answer(partial(confirm, edited=self.case.is_provisional), f"Verified {what}")
        elif name == "no_longer_true":
            deciding.ask_why(self._services, self, attic, notes, answer)
        elif name == "record":
            answer(partial(attic.evidence.keep_as_history, keys), f"Kept {what} as history")
        elif name == "archive":
            answer(partial(attic.editing.archive, keys), f"Archived {what}")
        elif self.line and self.line.section == SNOOZED:
            self._answering.wake(attic, shown)
        else:
            self._answering.snooze(attic, shown)

    def _fix(self, fault: Fault) -> None:
        """The note stays in hand while anything else is wrong with it."""
        line, case = self.line, self.case
        if not line or self._is_fixing or not case.shown:
            return
        attic = self.backlog.attics[line.cases[0].address[0]]
        chosen = one_fix(fault.note, fault.alike, case.sources)
        work, told = partial(attic.evidence.apply_fixes, chosen), deciding.fixed(chosen)

        def done(changes: list[Change]) -> None:
            self._is_fixing = False
            case.show_fixed(chosen, changes)

        def failed(error: Exception) -> None:
            self._is_fixing = False
            self._held.drop()
            self._services.report(error)
            case.reload()

        has_stale_code = any(each.stale for each in case.shown[0].verdict.evidence)
        # Pasted code is reported a line at a time, so its fix may bring up another finding.
        is_last = len(case.findings.faults) == 1 and fault.finding.rule != "snippet"
        if is_last and not has_stale_code and line.kind == NOTE and line.waiting:
            case.veil.expect()
            self._answering.write(attic, case.shown, work, told)
        else:
            self._is_fixing = self._fixed_in_hand = True
            self._services.write(attic, work, told, done, failed)

    def _preview_fixes(self) -> None:
        self._held.drop()
        projects = self.backlog.projects
        self.fixes.open({projects[folder]: keys for folder, keys in self.backlog.fixable.items()})
        self._modes.setCurrentWidget(self.fixes)
        self.setFocus()
        self._show_state()

    def _key_in_preview(self, event: QKeyEvent, name: str | None, pages: int) -> None:
        bar = self.fixes.diff.verticalScrollBar()
        if event.key() == Qt.Key.Key_Escape:
            self.fixes.close_preview()
        elif name == "open_note":
            self.fixes.apply()
        elif pages or name in ("next", "previous"):
            lines = bar.singleStep() * (3 if name == "next" else -3)
            bar.setValue(bar.value() + (pages * bar.pageStep() or lines))
        else:
            event.ignore()

    def _close_fixes(self) -> None:
        if self.is_previewing:
            self._modes.setCurrentWidget(self._work)
            self.setFocus()
            self._show_state()

    def _edit(self, attic: Attic, note: Note) -> None:
        if not self.editor:
            self.editor = self._make_editor()
            self.editor.close_requested.connect(self._stop_editing)
            self.editor.corrected.connect(self._corrected)
            self.case.findings.chosen.connect(self.editor.go_to)
            self.editor.reached.connect(self.case.show_finding)
        self.case.set_editor(self.editor)
        self.editor.begin(attic, note, self.case.marks.marked, self.case.in_focus)
        self._show_state()

    def _corrected(self, note: Note, is_saved: bool) -> None:
        if (line := self.line) and self.case.shown:
            attic = self.backlog.attics[line.cases[0].address[0]]
            # The source of an import has not been corrected, so it is not settled with it.
            shown = [Item(note, self.case.shown[0].verdict)]
            work = partial(attic.evidence.confirm, shown, edited=True)
            told = f"{'Saved and verified' if is_saved else 'Verified'} {named([note])}"
            self._answering.write(attic, shown, work, told, is_saved=is_saved)
        self._stop_editing()

    def _stop_editing(self) -> None:
        if self.editor and self.is_editing:
            self.editor.leave()
            self.case.set_editor(None)
            self.setFocus()
            self._lines_changed()

    def _evidence_changed(self) -> None:
        if not (self._is_fixing or self.backlog.is_behind):
            self.case.follow()

    def _case_changed(self) -> None:
        self._show_state()
        if self.line and self.case.is_up and not self._is_fixing:
            self._fixed_in_hand = False
            self._held.release(self.line.id)

    def _returned(self, addresses: list[Address], warning: str) -> None:
        if self.is_editing:  # another note, which must not be taken away
            if warning:
                self._services.toast(_BACK_IN_THE_QUEUE, "warning")
            return
        self._cursor.want(addresses)
        self._open(scroll=True)
        self.case.ask_again(warning) if warning else self.case.reload()

    def _follow_link(self, slug: str) -> None:
        if (attic := self.case.page.attic) and (key := attic.find_key(slug)):
            self.note_requested.emit(attic, key)

    def _lines_changed(self) -> None:
        if self.is_editing:
            return  # the note stays in hand, whatever a save does to its verdict
        before, self._can_fix_all = self.line, bool(self.backlog.fixable)
        self._cursor.set_lines(self.backlog.rows, settled=not self.backlog.busy)
        self.queue.set_lines(self.backlog.rows)
        if before and self.line and before.id != self.line.id and not self.backlog.writing:
            self.case.veil.allow_a_glance()  # it was not an answer that took the note away
        self._open(scroll=(before and before.id) != (self.line and self.line.id))

    def _step(self, by: int) -> None:
        self._go(self._cursor.after(by))

    def _go(self, row: int | None) -> None:
        if row is not None and self.is_editing:
            wanted = self._cursor.lines[row].id
            self._stop_editing()
            row = next((n for n, line in enumerate(self._cursor.lines) if line.id == wanted), None)
        if row is not None:
            self._cursor.go(row)
            self.case.veil.expect()
            self._open(scroll=True)

    def _open(self, *, scroll: bool) -> None:
        self.queue.select(self._cursor.row, scroll=scroll)
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        if (self.line and self.line.id) != self._in_hand:
            self._in_hand, self._fixed_in_hand = self.line and self.line.id, False
            self._held.drop()
        if line := self.line:
            if not self._is_fixing or not self._fixed_in_hand:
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
        self.keys.setVisible(line is not None and not self.is_editing)
        for name, button in self.keys.buttons.items():
            button.setEnabled(self.can(name) and not self.case.veil.opaque)
        ticked = self.case.ticked(line) if line else 0
        together = f" ({ticked:,})" if line and line.kind == GROUP else ""
        self.keys.buttons["still_true"].setText(f"Still true{together}")
        self.keys.buttons["snooze"].setText(
            "Wake" if line and line.section == SNOOZED else "Snooze"
        )
        self._show_place()
        self.state_changed.emit()

    def _show_place(self) -> None:
        """The preview of fixes is about no one note."""
        self.header.show_place(Cursor() if self.is_previewing else self._cursor, self.can)

    def _show_empty(self) -> None:
        backlog, snoozed = self.backlog, self._cursor.count(SNOOZED)
        show = (f"Show {counted(snoozed, 'snoozed note')}", partial(self.run, "snoozed"))
        if backlog.checking:
            self.empty.set("refresh", "Checking the notes and documents against the code…")
        elif backlog.problems:
            detail = printable("\n".join(backlog.problems[:3]))
            title = "Some notes could not be checked"
            self.empty.set("alert", title, detail, ("Try again", backlog.reload), "danger")
        else:
            detail = "A note comes up here, beside the diff, when the code that it cites changes."
            lists = [e for e in backlog.rows if e.kind == HEADING and e.section != SNOOZED]
            action = show if snoozed else ("Check again", backlog.reload)
            if lists:
                counts = ", ".join(f"{each.section}\xa0({len(each.cases):,})" for each in lists)
                detail = f"These have lists of their own, and are not counted: {counts}."
            if self._can_fix_all:
                action = "Apply all fixes…", partial(self.run, "fix_all")
            title = "All caught up" if backlog.has_notes else "Nothing to review yet"
            self.empty.set("check-circle", title, detail, action, "good")

    def _toggle_queue(self) -> None:
        self._queue_wanted = self._side.isHidden()
        self._fit_queue()

    def _fit_queue(self) -> None:
        roomy = self.width() >= (_ROOM_FOR_THE_QUEUE if self.line else _ROOM_FOR_THE_QUEUE / 2)
        wanted = roomy if self._queue_wanted is None else self._queue_wanted
        self._side.setVisible(wanted and bool(self.backlog.rows))


class ReviewPage(Page):
    def __init__(self, context: Context, open_note: Open, pane: Callable[[], NotePane]) -> None:
        super().__init__(context)
        self._pane = pane
        self.view = ReviewView(context.services, self._make_editor)
        self.view.note_requested.connect(open_note)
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
        projects = self.context.workspace.projects.values()
        if (attics := [p.attic for p in projects if not p.snapshot.problem]) != self._attics:
            self._attics = attics
            self.view.set_attics(attics)

    def can(self, name: str) -> bool:
        return self.view.can(name)

    def run(self, name: str) -> None:
        self.view.run(name)

    def take_focus(self) -> None:
        (self.view.editor if self.view.editor and self.view.is_editing else self.view).setFocus()

    def _make_editor(self) -> InPlaceEditor:
        from attic_app.desktop.pages.review.in_place import InPlaceEditor

        return InPlaceEditor(self.context.services, self.context.workspace, self._pane().texts)
