"""The editor, in the note's place beside the proof. Saving and closing marks the note true."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QTextCursor

from attic import Attic, Note
from attic.actions.editing.api import begin
from attic.actions.evidence import Finding
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.note.editor.editing import EditSession, UnsavedTexts
from attic_app.desktop.note.editor.editor import Editor
from attic_app.desktop.note.reader.marks import Marked, letters_for
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.theme import qt_application
from attic_app.desktop.widgets.text_views import Span, qt_spans

_Key = QKeySequence.StandardKey


class InPlaceEditor(Editor):
    corrected = Signal(object, bool)
    """The note as it now is, and whether it has just been saved."""
    reached = Signal(object)
    """F8 went to this finding."""

    def __init__(self, services: Services, workspace: Workspace, texts: UnsavedTexts) -> None:
        """`texts` are the note pane's, so that what is left unsaved here is offered there."""
        super().__init__(services, workspace)
        self._texts = texts
        self._note: Note | None = None
        self._places: dict[Marked, QTextCursor] = {}
        self.save_button.setText("Save and mark true")
        self.save_button.setToolTip("Ctrl+Enter. Ctrl+S only saves.")
        self.details_button.setChecked(False)
        self.saved.connect(self._take_saved)
        self.discard_requested.connect(self._discard)
        qt_application().aboutToQuit.connect(self._flush)
        self.bind(_Key.Save, partial(self.save, close=False))
        self.bind("F8", partial(self._step, 1))
        self.bind("Shift+F8", partial(self._step, -1))
        self.bind(_Key.Find, self.find_bar.begin)
        self.bind(_Key.Bold, partial(self.body.wrap, "**"))
        self.bind(_Key.Italic, partial(self.body.wrap, "*"))

    def bind(self, key: str | QKeySequence.StandardKey, call: Callable[[], object]) -> None:
        shortcut = QShortcut(QKeySequence(key), self)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.activated.connect(call)

    def begin(self, attic: Attic, note: Note, marked: Sequence[Marked], at: Marked | None) -> None:
        """Takes up its unsaved text, if there is any. Words at fault are selected, to type over."""
        kept = next((each for each in self._texts.of(attic) if each.is_of(note)), None)
        unsaved, self._note = kept or begin(note), note
        self.open(EditSession(self._services, self._texts, attic, unsaved))
        self._texts.being_edited[self] = unsaved.id
        self._texts.changed.emit()
        self.template_button.hide()
        spans = _spans(note, self.body.text(), marked)
        tokens = self.body.look.tokens
        self.body.set_marks("faults", [(spans[each], letters_for(each, tokens)) for each in spans])
        self._places = {each: self.body.cursor_over(*span) for each, span in spans.items()}
        self.focus_start()
        if at and not kept:
            self.go_to(at)

    def go_to(self, marked: Marked) -> None:
        """Its place has followed the edits made since."""
        if self.editing and (place := self._places.get(marked)):
            body, start = self.body, place.selectionStart()
            body.setTextCursor(
                place if isinstance(marked, Finding) else body.cursor_over(start, start)
            )
            body.ensureCursorVisible()
            bar = body.verticalScrollBar()
            bar.setValue(bar.value() + body.cursorRect().top() - body.viewport().height() // 3)
            body.setFocus()

    def leave(self) -> None:
        super().leave()
        if self._texts.being_edited.pop(self, None):
            self._texts.changed.emit()

    def save(self, *, close: bool, force: bool = False) -> None:
        editing = self.editing
        if self.pastes.delays(partial(self.save, close=close, force=force)):
            return
        if close and editing and not (editing.current().changed or editing.saving):
            self.corrected.emit(self._note, False)
        else:
            super().save(close=close, force=force)

    def hideEvent(self, event: QHideEvent) -> None:
        self._flush()

    def _step(self, way: int) -> None:
        here = self.body.textCursor().selectionStart()
        ahead = {m: (place.selectionStart() - here) * way for m, place in self._places.items()}
        if ahead:
            wanted = min(ahead, key=lambda each: (ahead[each] <= 0, ahead[each]))
            self.go_to(wanted)
            self.reached.emit(wanted)

    def _flush(self) -> None:
        if self.editing:
            self.editing.keep()
            self._texts.flush()

    def _take_saved(self, attic: Attic, note: Note, close: bool) -> None:
        self._note = note
        if close:
            self.corrected.emit(note, True)

    def _discard(self) -> None:
        if editing := self.editing:
            attic, unsaved = editing.attic, editing.current()
            self.close_requested.emit()
            self._texts.drop(attic, unsaved)
            undo = "Undo", partial(self._texts.put, attic, unsaved)
            self._services.toast("Unsaved text discarded", action=undo)


def _spans(note: Note, text: str, marked: Sequence[Marked]) -> dict[Marked, Span]:
    """Of those that still stand where they did."""
    starts, found = [0, *accumulate(len(line) + 1 for line in text.split("\n"))], {}
    for each in marked:
        if 0 <= (line := each.line - note.first_line) < len(starts):
            start = starts[line] + each.column
            if text.startswith(each.text, start):
                found[each] = qt_spans(text, [(start, start + len(each.text))])[0]
    return found
