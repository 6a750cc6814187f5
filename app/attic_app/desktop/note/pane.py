"""The window's right-hand pane: one note, to read, to edit, or to look back through."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from attic import Attic, Note
from attic.actions.browsing.api import Address
from attic.actions.editing.api import Form, Unsaved
from attic.freshness.verdict import Verdict
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.note.editor.editing import EditSession, UnsavedTexts
from attic_app.desktop.note.editor.editor import Editor
from attic_app.desktop.note.editor.pasting import Brought, as_files, files_in
from attic_app.desktop.note.editor.unsaved_banner import UnsavedBanner
from attic_app.desktop.note.reader.find_bar import FindBar
from attic_app.desktop.note.reader.history_view import HistoryView
from attic_app.desktop.note.reader.reader import Highlights, Reader
from attic_app.desktop.note.reader.typography import ZOOM_STEPS
from attic_app.desktop.runtime.services import Services, named
from attic_app.desktop.runtime.theme.theme import qt_application
from attic_app.desktop.widgets.basics import header
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import Stretch, column, holder
from attic_app.desktop.widgets.text_views import Span


class NotePane(QStackedWidget):
    """Each command does nothing where it does not apply. Editor and history are made when used."""

    note_requested = Signal(object, str)
    """(attic, key)"""
    search_requested = Signal(str)
    new_requested = Signal()
    """The window knows which project is in view; the last note shown may be another's."""
    mode_changed = Signal()
    left = Signal()

    def __init__(
        self, services: Services, workspace: Workspace, texts: UnsavedTexts | None = None
    ) -> None:
        """The panes of several windows share their `texts`."""
        super().__init__()
        self.attic: Attic | None = None
        self.note: Note | None = None
        self.zoom = 0
        self.editor: Editor | None = None
        self.history: HistoryView | None = None
        self._services, self._workspace = services, workspace
        self._in_view: Attic | None = None
        """The project whose unsaved texts are offered while no note is shown."""
        self.texts = texts or UnsavedTexts(services)
        self._left_saving: dict[str, EditSession] = {}
        """By the id of their text, the sessions that the editor left while a save was under way."""
        self._note_banner = UnsavedBanner(services.theme)
        self._empty_banner = UnsavedBanner(services.theme)
        self.reader = Reader(services, workspace, self._note_banner)
        self.empty = EmptyState(services.theme)
        self.empty.set("note", "No note selected")
        self._nothing = holder(column(header(), self._empty_banner, Stretch(self.empty), spacing=0))
        self._nothing.setFocusProxy(self.empty.button)
        self.addWidget(self._nothing)
        self.addWidget(self.reader)
        self.reader.edit_requested.connect(self.edit)
        self.reader.note_requested.connect(self.note_requested)
        self.reader.create_requested.connect(self.new_note)
        self.reader.left.connect(self.left)
        self.reader.page.tag_clicked.connect(self._search_tag)
        self.reader.page.zoom_asked.connect(lambda steps: self.set_zoom(self.zoom + steps))
        self.texts.changed.connect(self._refresh_banner)
        for banner in (self._note_banner, self._empty_banner):
            banner.continued.connect(self._continue)
            banner.discarded.connect(self._discard)
        self.setAcceptDrops(True)
        qt_application().aboutToQuit.connect(self.flush)

    @property
    def is_editing(self) -> bool:
        return self._open_editor() is not None

    @property
    def showing(self) -> Address | None:
        """The note that is on the screen, which lags behind `note` while that is being typeset."""
        if editing := self._editing:
            key = self.note.key if self.note and editing.unsaved.is_of(self.note) else None
            return str(editing.attic.project), key or editing.unsaved.key or ""
        if self.currentWidget() is self.reader:
            return self.reader.page.showing
        return (str(self.attic.project), self.note.key) if self.attic and self.note else None

    @property
    def banner(self) -> UnsavedBanner:
        return self._empty_banner if self.note is None else self._note_banner

    def show_note(
        self,
        attic: Attic,
        note: Note,
        verdict: Verdict | None = None,
        highlights: Highlights | None = None,
    ) -> None:
        """Call it again whenever the note or its verdict changes."""
        old = self.note if self.attic and self.attic.project == attic.project else None
        same = old is not None and old.slug in (note.slug, *note.former_slugs)
        editing = self._editing
        edited = editing and editing.attic.project == attic.project and editing.unsaved.is_of(note)
        self.attic, self.note = attic, note
        self.reader.show_note(attic, note, verdict, highlights)
        self.texts.load(attic)
        if editing and edited:
            editing.check_file()
        elif same and self.history and self.currentWidget() is self.history:
            if old and old.version != note.version:
                self.history.show_note(attic, note)
        elif not (same and editing):
            self._turn_to_reading()

    def show_nothing(self, title: str, detail: str = "") -> None:
        self.attic, self.note = self._in_view or self.attic, None
        self.empty.set("note", title, detail, ("New note", self.new_requested.emit))
        if not self.is_editing:
            self._turn_to_reading()

    def refresh_links(self) -> None:
        if self.note:
            self.reader.refresh_links()
        if self.editor and self.editor.editing:
            self.editor.editing.check_file()
            self.editor.body.refresh_links()

    def offer_unsaved(self, attic: Attic) -> None:
        self._in_view = attic
        if self.note is None:
            self.attic = attic
        self.texts.load(attic)
        self._refresh_banner()

    def flush(self) -> None:
        """Put every unsaved text on disk, now."""
        if editing := self._editing:
            editing.keep()
        self.texts.flush()

    def focus_content(self) -> None:
        if page := self.currentWidget():
            page.setFocus()

    def resume_typing(self) -> None:
        if editor := self._open_editor():
            editor.resume_typing()

    def new_note(self, attic: Attic, title: str = "") -> None:
        self.attic, self.note = attic, None
        self.texts.load(attic)
        start = Form(title=title.strip(), type="finding")
        self._begin_editing(attic, Unsaved(form=start, base=start))

    def edit(self) -> None:
        if self.is_editing:
            self.focus_content()
        elif self.attic and (note := self.note):
            self._begin_editing(
                self.attic, self.texts.to_edit(self.attic, note), self.reader.page.progress
            )

    def save(self) -> None:
        if editor := self._open_editor():
            editor.save(close=False)

    def close_editor(self) -> None:
        """Also closes the history."""
        self._turn_to_reading()
        self.focus_content()

    def leave_project(self) -> None:
        """Text that is being edited stays among the unsaved ones."""
        self.attic = self.note = self._in_view = None
        self._turn_to_reading()

    def toggle_preview(self) -> None:
        if editor := self._open_editor():
            editor.toggle_preview()

    def show_history(self) -> None:
        if not (self.attic and self.note):
            return
        if not self.history:
            self.history = HistoryView(self._services)
            self.history.closed.connect(self.close_editor)
            self.addWidget(self.history)
        self.history.show_note(self.attic, self.note)
        self._turn_to(self.history)
        self.history.setFocus()

    def find(self) -> None:  # type: ignore[override]
        if bar := self._find_bar():
            bar.begin()

    def replace(self) -> None:
        self.edit()
        if editor := self._writable_editor():
            editor.replace_bar.begin()

    def attach(self, brought: Sequence[Brought]) -> None:
        """At the cursor while editing, and else at the end of the note."""
        attic, note = self.attic, self.note
        if editor := self._writable_editor():
            editor.pastes.attach(editor.body.textCursor(), brought)
        elif attic and note:
            said = f"Attached to {named([note])}"
            self._services.write(
                attic, lambda: attic.organising.attach(note.key, as_files(brought)), said
            )

    def text_and_selection(self) -> tuple[str, Span | None]:
        """The markdown that is on the screen, and the part of it that is selected."""
        if editor := self._open_editor():
            start, end = editor.body.selection()
            return editor.body.text(), (start, end) if start < end else None
        if not (self.attic and self.note):
            return "", None
        selected = self.reader.page.textCursor().selectedText()
        span = self.attic.organising.span_shown(self.note.body, selected) if selected else None
        return self.note.body, span

    def when_saved(self, call: Callable[[Note], object]) -> None:
        if editor := self._open_editor():
            editor.save_then(call)
        elif self.note:
            call(self.note)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # Never a move: the source would then delete the file.
        if (self.note or self.is_editing) and files_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.attach(files_in(event.mimeData()))

    def find_next(self) -> None:
        if bar := self._find_bar():
            bar.step(1)

    def find_previous(self) -> None:
        if bar := self._find_bar():
            bar.step(-1)

    def zoom_in(self) -> None:
        self.set_zoom(self.zoom + 1)

    def zoom_out(self) -> None:
        self.set_zoom(self.zoom - 1)

    def zoom_reset(self) -> None:
        self.set_zoom(0)

    def set_zoom(self, zoom: int) -> None:
        if (zoom := min(max(zoom, ZOOM_STEPS[0]), ZOOM_STEPS[-1])) != self.zoom:
            self.zoom = self.reader.page.zoom = zoom
            self.reader.page.restyle()
            if self.editor:
                self.editor.set_zoom(zoom)

    def toggle_outline(self) -> None:
        if self.currentWidget() is self.reader:
            self.reader.toggle_outline()

    def copy_handle(self) -> None:
        if self.note:
            self.reader.copy_handle()

    def copy_markdown(self) -> None:
        if self.note:
            self._services.copy(f"# {self.note.title}\n\n{self.note.body}\n", "Copied as markdown")

    def insert_link(self) -> None:
        if editor := self._writable_editor():
            editor.body.setFocus()
            editor.body.begin_link()

    def toggle_bold(self) -> None:
        self._wrap("**")

    def toggle_italic(self) -> None:
        self._wrap("*")

    def toggle_code(self) -> None:
        self._wrap("`")

    def _wrap(self, mark: str) -> None:
        if (editor := self._open_editor()) and editor.body.hasFocus():
            editor.body.wrap(mark)

    @property
    def _editing(self) -> EditSession | None:
        return self.editor.editing if self.editor else None

    def _open_editor(self) -> Editor | None:
        return self.editor if self._editing else None

    def _writable_editor(self) -> Editor | None:
        editor = self._open_editor()
        return editor if editor and not editor.body.isReadOnly() else None

    def _find_bar(self) -> FindBar | None:
        if editor := self._open_editor():
            return editor.find_bar
        return self.reader.find_bar if self.currentWidget() is self.reader else None

    def _search_tag(self, tag: str) -> None:
        self.search_requested.emit(f'tag:"{tag}"' if " " in tag else f"tag:{tag}")

    def _turn_to_reading(self) -> None:
        self._turn_to(self.reader if self.note else self._nothing)

    def _turn_to(self, page: QWidget) -> None:
        if self.editor and (editing := self._editing):
            self._left_saving = {
                key: each for key, each in self._left_saving.items() if each.saving
            }
            self._left_saving[editing.unsaved.id] = editing
            del self.texts.being_edited[self]
            self.editor.leave()
            self.texts.changed.emit()
        self._refresh_banner()
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            if page is not self.editor:
                self.mode_changed.emit()

    def _begin_editing(self, attic: Attic, unsaved: Unsaved, progress: float = 0) -> None:
        if not self.editor:
            self.editor = Editor(self._services, self._workspace)
            self.editor.set_zoom(self.zoom)
            self.editor.close_requested.connect(self.close_editor)
            self.editor.discard_requested.connect(self._discard_edited)
            self.editor.saved.connect(self._saved)
            self.editor.notices.open_requested.connect(self._open_duplicate)
            self.addWidget(self.editor)
        self._turn_to(self.editor)
        # Its save is still under way: a second start from the old text would save it twice.
        editing = self._left_saving.pop(unsaved.id, None)
        if not (editing and editing.saving):
            editing = EditSession(self._services, self.texts, attic, unsaved)
        self.texts.being_edited[self] = unsaved.id
        self.texts.changed.emit()
        self.editor.open(editing)
        self.editor.focus_start(progress)
        self.mode_changed.emit()

    def _continue(self, attic: Attic, unsaved: Unsaved) -> None:
        self._begin_editing(attic, unsaved)
        if unsaved.key and not unsaved.is_of(self.note):
            self.note_requested.emit(attic, unsaved.key)

    def _saved(self, attic: Attic, note: Note, close: bool) -> None:
        shown = self.note and self.attic and (self.attic.project, self.note.key)
        is_new = shown != (attic.project, note.key)
        if is_new or (self.note and self.note.version != note.version):
            self.show_note(attic, note)
        if is_new:
            self.note_requested.emit(attic, note.key)
        if close:
            self.close_editor()

    def _open_duplicate(self, key: str) -> None:
        if editing := self._editing:
            self.close_editor()
            self.note_requested.emit(editing.attic, key)

    def _discard_edited(self) -> None:
        if editing := self._editing:
            self.close_editor()
            self._discard(editing.attic, editing.unsaved)

    def _discard(self, attic: Attic, unsaved: Unsaved) -> None:
        self.texts.drop(attic, unsaved)
        undo = "Undo", partial(self._continue, attic, unsaved)
        self._services.toast("Unsaved text discarded", action=undo)

    def _refresh_banner(self) -> None:
        if self.attic:
            self.banner.offer(self.attic, self.texts.of(self.attic), self.note)
        else:
            self.banner.hide()
