"""One note in a window of its own, to read or write beside another."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QAction, QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from attic import Attic, Note
from attic.errors import NotFound
from attic.freshness.verdict import Verdict
from attic_app.desktop.model.workspace import OpenProject, name_of
from attic_app.desktop.note.pane import NotePane
from attic_app.desktop.pages.library.detail import read_note, why_unreadable
from attic_app.desktop.shell.actions import key_sequences
from attic_app.desktop.shell.commands import MENUS
from attic_app.desktop.shell.frame import Frame
from attic_app.desktop.widgets.messages import ToastBar

_FIRST_SIZE = (720, 800)


class NoteWindow(QMainWindow):
    """It follows its project whichever one the main window shows. Once closed, it is used again."""

    def __init__(self, main: Frame) -> None:
        super().__init__()
        self._services, self._workspace = main.services, main.workspace
        self._project: OpenProject | None = None
        self._key = ""
        self._shown: object = None
        self.pane = NotePane(main.services, main.workspace, main.notes.detail.made_pane().texts)
        self.toast = ToastBar(self, main.services.theme)
        self.setCentralWidget(self.pane)
        self.resize(*_FIRST_SIZE)
        self.pane.note_requested.connect(self.show_note)
        self.pane.new_requested.connect(self._new_note)
        self.pane.search_requested.connect(main.search_for)
        self.pane.reader.set_actions((), (), self._menu())

    def show_note(self, attic: Attic, key: str) -> None:
        if not self._project:
            self._project = self._workspace.hold(attic)
            self._project.changed.connect(self._follow)
        self._key = key
        self._follow()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.pane.leave_project()
        self.pane.flush()
        self._services.background.cancel(self)
        if self._project:
            self._workspace.release(self._project)
        self._project = self._shown = None

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        for listed in MENUS.values():
            for command in (each for each in listed if each and each.is_of_pane):
                action = menu.addAction(command.text, getattr(self.pane, command.id))
                action.setShortcuts(key_sequences(command))
            menu.addSeparator()
        undo = QAction("Undo", self, shortcut=QKeySequence(QKeySequence.StandardKey.Undo))
        undo.triggered.connect(self._services.undo)
        menu.addAction("Close window", QKeySequence("Ctrl+W"), self.close)
        self.addActions([*menu.actions(), undo])
        return menu

    def _follow(self) -> None:
        if not (project := self._project) or not project.snapshot.loaded:
            return
        snapshot = project.snapshot
        # By its slug, it is found again after it was archived or renamed.
        entry = snapshot.entries.get(self._key) or snapshot.find(self._key.partition("/")[2])
        self.pane.refresh_links()
        if not entry:
            self._gone(NotFound(self._key))
        elif (entry, snapshot.head) != self._shown:
            self._shown, self._key = (entry, snapshot.head), entry.key
            read = partial(read_note, project.attic, entry, project)
            done = partial(self._present, project.attic)
            self._services.background.read(read, done, self._gone, channel=self)

    def _present(self, attic: Attic, found: tuple[Note, Verdict | None]) -> None:
        self.setWindowTitle(f"{found[0].title[:120]} — {name_of(str(attic.project))}")
        before = self.pane.note
        self.pane.show_note(attic, *found)
        if not self.pane.is_editing and not (before and before.key == found[0].key):
            self.pane.focus_content()

    def _gone(self, error: Exception) -> None:
        self._services.report_fault(error)
        self._shown = None
        self.pane.show_nothing(*why_unreadable(error))

    def _new_note(self) -> None:
        if self._project:
            self.pane.new_note(self._project.attic)
