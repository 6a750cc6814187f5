"""The writing side of the note pane."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QResizeEvent, QTextCharFormat
from PySide6.QtWidgets import QLineEdit, QMenu, QTextEdit, QWidget

from attic import Note
from attic.actions.browsing.api import Entry
from attic.actions.editing.api import Form, Template, Templates, Unsaved
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.note.editor.editing import EditSession
from attic_app.desktop.note.editor.fields import HeaderFields
from attic_app.desktop.note.editor.markdown_edit import MarkdownEdit
from attic_app.desktop.note.editor.notices import Notices
from attic_app.desktop.note.editor.pasting import Pastes
from attic_app.desktop.note.editor.replace_bar import ReplaceBar
from attic_app.desktop.note.editor.suggestions import Suggestion
from attic_app.desktop.note.editor.text_field import fits
from attic_app.desktop.note.reader.body_view import BodyView
from attic_app.desktop.note.reader.column import side_margin
from attic_app.desktop.note.reader.find_bar import FindBar
from attic_app.desktop.note.reader.link_targets import Target, target_of
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.theme import qt_application
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.basics import ElidedLabel, button, header, icon_button, rule
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import Stretch, column, split
from attic_app.desktop.widgets.text_views import qt_length

_SIDE_BY_SIDE = 760
_MOST_MARKS = 300
_SHORT = 5000
_PLACEHOLDER = "What did you learn? Markdown works, and [[ links to another note."


class Editor(QWidget):
    close_requested = Signal()
    discard_requested = Signal()
    saved = Signal(object, object, bool)
    """(attic, note, whether to close)."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__()
        self._services, self._workspace, theme = services, workspace, services.theme
        self.editing: EditSession | None = None
        self._template: Template | None = None
        self._oversized: str | None = None
        """The text, if it is too large for the field, which then shows only its start."""
        self.fields = HeaderFields(services)
        self.body = MarkdownEdit(services, centred=True)
        self.preview = BodyView(services)
        self.find_bar = FindBar(theme, self.body)
        self.replace_bar = ReplaceBar(self.find_bar, self.body)
        self.pastes = self.body.pastes = Pastes(services)
        self._after_saving: Callable[[Note], object] | None = None
        self.notices = Notices(self.body, self._current, self._change)
        self.status = ElidedLabel(role="muted")
        self.template_menu = QMenu(self)
        self.template_button = icon_button(theme, "template", "Use a template")
        self.template_button.setMenu(self.template_menu)
        self.preview_button = icon_button(theme, "eye", "Live preview", self.toggle_preview)
        self.preview_button.setCheckable(True)
        self.details_button = icon_button(theme, "info", "Kind, tags, citations and summary")
        self.details_button.setCheckable(True)
        self.details_button.setChecked(True)
        self.details_button.toggled.connect(self.fields.show_details)
        self.discard_button = button("Discard", self.discard_requested.emit, "flat")
        self.save_button = button("Save", partial(self.save, close=True), "primary")
        self.save_button.setToolTip("Save and close")
        self._refresh_soon = Soon(self, self._refresh, 150)  # so steady typing is kept too
        self._duplicates_soon = Soon(self, self._ask_duplicates, 600)
        self._typed_in: QWidget = self.body
        self._lay_out()
        self._connect()

    def open(self, editing: EditSession) -> None:
        self.leave()
        self.editing, self._template = editing, None
        self.notices.reset()
        self.find_bar.hide()
        self.replace_bar.hide()
        self.fields.start_afresh(editing.attic)
        # A project's document has no header of ours, and nothing in the store.
        is_note = not editing.unsaved.is_document
        self.pastes.start_afresh(editing.attic if is_note else None)
        self.preview.document_file = None if is_note else editing.unsaved.file
        self.fields.title.setReadOnly(not is_note)
        self.fields.show_details(is_note and self.details_button.isChecked())
        self.details_button.setVisible(is_note)
        self.template_button.setVisible(is_note)
        self._show_form(afresh=True)
        editing.typed = self._typed
        editing.replaced.connect(self._show_form)
        editing.saved.connect(self._saved)
        editing.failed.connect(self._failed)
        editing.check_file()
        self._refresh()
        self._duplicates_soon.start()
        self.template_menu.clear()
        work = editing.attic.editing.templates
        self._services.background.read(work, self._list_templates, channel=(self, "templates"))

    def leave(self) -> None:
        """The text stays among the unsaved ones."""
        if editing := self.editing:
            QGuiApplication.inputMethod().commit()
            editing.keep()
            self.pastes.start_afresh(None)
            editing.typed = self.editing = self._after_saving = None
            editing.replaced.disconnect(self._show_form)
            editing.saved.disconnect(self._saved)
            editing.failed.disconnect(self._failed)
            self._refresh_soon.stop()
            self._duplicates_soon.stop()
            self.body.set_text("")

    def focus_start(self, progress: float = 0) -> None:
        """At the end of a short text. In a long one, about as far down as the reader was."""
        document = self.body.document()
        end = document.characterCount() - 1
        is_short = end < _SHORT and document.size().height() <= self.body.viewport().height()
        place = end if is_short else document.findBlock(round(end * progress)).position()
        self.body.setTextCursor(self.body.cursor_over(place, place))
        (self.body if self.fields.title.text() else self.fields.title).setFocus()

    def resume_typing(self) -> None:
        field = self._typed_in if self._typed_in.isVisible() else self.body
        field.setFocus()

    def save(self, *, close: bool, force: bool = False) -> None:
        editing = self.editing
        if not editing or self.pastes.delays(partial(self.save, close=close, force=force)):
            return
        self.notices.problem.hide()
        QGuiApplication.inputMethod().commit()  # a word that is still being composed
        if editing.current().changed or editing.saving or not editing.unsaved.key:
            editing.save(close=close, force=force)
            self._show_status()
        elif close:
            self.close_requested.emit()

    def save_then(self, call: Callable[[Note], object]) -> None:
        """The call is dropped if the text cannot be saved."""
        if self.editing:
            self._after_saving = call
            self.editing.save(close=False)

    def toggle_preview(self) -> None:
        opening = self.preview.isHidden()
        self.preview.setVisible(opening)
        self.preview_button.setChecked(opening)
        self._split.setSizes([10_000, 10_000])
        self._fit()
        self._refresh()

    def set_zoom(self, zoom: int) -> None:
        self.body.zoom = self.preview.zoom = zoom
        self.body.restyle()
        self.preview.restyle()
        self._fit()

    def event(self, event: QEvent) -> bool:
        # On a drop-down or a button too, a letter must not pin or archive the note.
        if event.type() == QEvent.Type.ShortcutOverride and _is_typing(event):
            event.accept()
            return True
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab goes round inside the editor: through the fields, the text, and then the buttons."""
        if not self.isVisible():
            return super().focusNextPrevChild(forward)
        finding = self.find_bar.field, self.replace_bar.field
        ring = list(
            dict.fromkeys([*finding, *self.fields.in_order, self.body, *self.findChildren(QWidget)])
        )
        focus = self.focusWidget()
        here = ring.index(focus) if focus in ring else 0
        onward = ring[here + 1 :] + ring[:here]
        reasons = Qt.FocusReason
        for widget in filter(_is_tab_stop, onward if forward else reversed(onward)):
            widget.setFocus(reasons.TabFocusReason if forward else reasons.BacktabFocusReason)
            break
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if event.key() in ENTER and control:
            self.save(close=True)
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.find_bar.isHidden():
            self.close_requested.emit()
        else:
            self.find_bar.finish()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _lay_out(self) -> None:
        close = icon_button(self._services.theme, "close", "Close, keeping unsaved text")
        close.clicked.connect(self.close_requested)
        tools = (self.template_button, self.details_button, self.preview_button)
        self._split = split(self.body, self.preview)
        self.preview.setAccessibleName("Preview")
        self.preview.hide()
        self.body.setPlaceholderText(_PLACEHOLDER)
        self._top = column(self.fields, rule(), spacing=8)
        top = header(close, 2, self.status, None, *tools, self.discard_button, self.save_button)
        parts = (
            top,
            self.find_bar,
            self.replace_bar,
            self._top,
            Stretch(self._split),
            self.notices,
            8,
        )
        self.setLayout(column(*parts, spacing=0))
        self.setFocusProxy(self.body)

    def _connect(self) -> None:
        qt_application().focusChanged.connect(self._focused)
        self.body.notes = self._other_notes
        self.body.describe = self._describe
        self.fields.tags.known = self._workspace.tags
        self.fields.title.finished.connect(self.body.setFocus)
        self.fields.changed.connect(self._edited)
        self.pastes.cited.connect(self.fields.add_citation)
        self.body.edited.connect(self._edited)
        self.body.credentials.changed.connect(self._refresh)
        self.body.verticalScrollBar().valueChanged.connect(self._scroll_preview)
        self.preview.loaded.connect(self._scroll_preview)
        self.find_bar.changed.connect(self._mark_matches)
        self.notices.save_requested.connect(lambda force: self.save(close=False, force=force))

    def _focused(self, _: QWidget | None, focus: QWidget | None) -> None:
        if isinstance(focus, QLineEdit | QTextEdit) and focus in (*self.fields.in_order, self.body):
            self._typed_in = focus

    def _fit(self) -> None:
        beside = self.width() >= _SIDE_BY_SIDE
        self._split.setOrientation(Qt.Orientation.Horizontal if beside else Qt.Orientation.Vertical)
        halved = beside and not self.preview.isHidden()
        side = side_margin(self.width() // 2 if halved else self.width(), self.body.look.column)
        self._top.setContentsMargins(side, 24 if self.height() > 600 else 12, side, 0)
        if notices := self.notices.layout():
            notices.setContentsMargins(side - 12, 0, side - 12, 0)

    def _current(self) -> Unsaved:
        assert self.editing
        return self.editing.current()

    def _change(self, unsaved: Unsaved) -> None:
        assert self.editing
        self.editing.change(unsaved)

    def _typed(self) -> Form:
        return self.fields.form(self._oversized or self.body.text())

    def _show_form(self, *, afresh: bool = False) -> None:
        assert self.editing
        form = self.editing.unsaved.form
        was_oversized, self._oversized = self._oversized, None if fits(form.body) else form.body
        self.fields.set_form(form)
        self.body.setReadOnly(bool(self._oversized))
        if afresh or self._oversized or was_oversized:
            self.body.set_text(f"{form.body[:4000]}…" if self._oversized else form.body)
        else:
            self.body.replace_text(form.body)
        self.notices.size_limit.hide()
        if self._oversized:
            words = "This text is too large to edit here. The fields above can be changed."
            self.notices.size_limit.say(words, [("Open in your editor", self._open_outside)])
        if not afresh:
            self._refresh()

    def _open_outside(self) -> None:
        if self.editing and (file := self.editing.unsaved.file):
            self._services.open_in_editor(self.editing.attic.project / file)

    def _edited(self) -> None:
        if self.editing and self.editing.typed:
            self._duplicates_soon.start()
            if not self._refresh_soon.isActive():
                self._show_status(typing=True)
                self._refresh_soon.start()

    def _refresh(self) -> None:
        if not (editing := self.editing):
            return
        editing.keep()
        body = editing.unsaved.form.body
        self._show_status()
        self.fields.follow_body(body)
        self.notices.refresh()
        if not self.find_bar.isHidden():
            self.find_bar.refresh()
        if not self.preview.isHidden() and self.preview.markdown != body:
            self.preview.show_markdown(body, editing.attic, at=self.preview.place())

    def _show_status(self, *, typing: bool = False) -> None:
        assert self.editing
        unsaved = self.editing.unsaved
        changed = typing or unsaved.changed
        state = "Unsaved" if changed else "Saved" if unsaved.key else "New note"
        self.status.setText("Saving…" if self.editing.saving else state)
        self.discard_button.setVisible(changed)

    def _saved(self, note: Note, close: bool) -> None:
        if editing := self.editing:
            self._show_status()
            self.notices.save_succeeded()
            self.saved.emit(editing.attic, note, close and not editing.unsaved.changed)
        call, self._after_saving = self._after_saving, None
        if call:
            call(note)

    def _failed(self, error: Exception) -> None:
        self._after_saving = None
        self._show_status()
        self.notices.save_failed(error)

    def _list_templates(self, found: Templates) -> None:
        for template in found.usable:
            name = template.name[:60].replace("&", "&&")
            self.template_menu.addAction(name, partial(self._apply, template))
        for problem in found.problems[:1]:
            self._services.toast(problem, "warning")

    def _apply(self, template: Template) -> None:
        if not self.editing or self._oversized:
            return
        unsaved = self._current()
        form = template.applied_to(unsaved.form, over=self._template)
        self._template = template
        self._change(replace(unsaved, form=form))
        place = qt_length(form.body[: template.first_gap(form)])
        self.body.setTextCursor(self.body.cursor_over(place, place))
        (self.body if form.title else self.fields.title).setFocus()

    def _ask_duplicates(self) -> None:
        if not (editing := self.editing):
            return
        unsaved = editing.current()
        if not unsaved.changed or unsaved.is_document:
            self.notices.duplicate.hide()
            return
        form, done = unsaved.form, partial(self._show_duplicates, editing)
        self._workspace.duplicates(editing.attic, form.title, form.body[:20_000], unsaved.key, done)

    def _show_duplicates(self, editing: EditSession, found: Sequence[Entry]) -> None:
        if self.editing is editing:
            self.notices.show_duplicates([e for e in found if e.key != editing.unsaved.key])

    def _other_notes(self) -> Iterable[Suggestion]:
        if not self.editing:
            return ()
        own, entries = self.editing.unsaved.key, self._workspace.entries(self.editing.attic)
        return ((entry.slug, entry.title) for entry in entries if entry.key != own)

    def _describe(self, slug: str) -> Target:
        return target_of(self._services, self.editing.attic if self.editing else None, slug)

    def _scroll_preview(self) -> None:
        bar, other = self.body.verticalScrollBar(), self.preview.verticalScrollBar()
        if bar.maximum() and not self.preview.isHidden():
            other.setValue(other.maximum() * bar.value() // bar.maximum())

    def _mark_matches(self) -> None:
        found, tokens, marks = self.find_bar, self.body.look.tokens, []
        middle = found.matches.index(found.current) if found.current else 0
        for span in found.matches[max(0, middle - _MOST_MARKS) : middle + _MOST_MARKS]:
            letters = QTextCharFormat()
            colour = tokens.fill("warning") if span == found.current else tokens.highlight
            letters.setBackground(QColor(colour))
            marks.append((span, letters))
        self.body.set_marks("found", marks)


def _is_typing(event: QEvent) -> bool:
    if not isinstance(event, QKeyEvent) or not event.text().strip():
        return False
    return event.modifiers() in (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier)


def _is_tab_stop(widget: QWidget) -> bool:
    takes_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    usable = widget.isVisible() and widget.isEnabled() and not widget.isWindow()
    return bool(takes_tab) and usable and not widget.focusProxy()
