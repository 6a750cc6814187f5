"""The note pane on a real store, with the small part of the window that it talks to."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton

from attic.catalog.catalog import Catalog
from attic.catalog.snapshot import Snapshot
from attic.store.layout import Store
from attic_app.desktop.note.pane import NotePane
from attic_app.desktop.widgets.text_views import reveal

CONTROL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


class FileWorkspace:
    """Answers from the catalog and the real index each time it is asked."""

    def __init__(self, attic):
        self._attic = attic

    def entries(self, attic):
        def judged(view):
            view.judge()
            return view.entries()

        return Catalog(Store(attic.project, attic.settings)).ask(judged)

    def snapshot(self, attic):
        return Snapshot({entry.key: entry for entry in self.entries(attic)}, loaded=True)

    def find(self, attic, slug):
        return self.snapshot(attic).find(slug)

    def backlinks(self, attic, note):
        return [entry for entry in self.entries(attic) if note.slug in entry.links]

    def tags(self):
        return sorted({tag for entry in self.entries(self._attic) for tag in entry.tags})

    def related(self, attic, note, done):
        # Asked by a timer, which may fire after a test has deleted the note.
        hits = attic.finder.related(note.key).hits if self.find(attic, note.slug) else []
        done([self.find(attic, hit.slug) for hit in hits])

    def duplicates(self, attic, title, body, exclude_key, done):
        hits = attic.finder.duplicates(title, body, exclude_key=exclude_key)
        done([self.find(attic, hit.slug) for hit in hits])


class Desk:
    """A person at the pane."""

    def __init__(self, project, services, qtbot, settle, show):
        self.project, self.services, self.qtbot = project, services, qtbot
        self.settle, self._show = settle, show
        project.attic.init()
        services.written.connect(self._written)
        self.start()

    def start(self):
        """A new pane, as after a restart."""
        workspace = FileWorkspace(self.project.attic)
        self.services.notes_of = workspace.snapshot
        self.pane = NotePane(self.services, workspace)
        self.pane.note_requested.connect(lambda store, key: self.open(key, wait=False))
        self._show(self.pane, 700, 600)
        self.pane.offer_unsaved(self.project.attic)
        self.settle()

    @property
    def page(self):
        return self.pane.reader.page

    @property
    def editor(self):
        return self.pane.editor

    def add(self, body, title="Pool", **more):
        return self.project.attic.stash(body, title=title, cite=False, **more).note

    def open(self, name="pool", wait=True, **how):
        self.pane.show_note(self.project.attic, self.project.attic.note(name), None, **how)
        if wait:
            self.settle()

    def open_document(self, file):
        self.pane.show_note(self.project.attic, self.project.attic.documents.note(f"../{file}"))
        self.settle()

    def read(self, body, **more):
        self.open(self.add(body, **more).key)

    def edit(self, body, **more):
        self.read(body, **more)
        self.press("Edit")

    def write_new(self, title=""):
        self.pane.new_note(self.project.attic, title)
        self.settle()

    def on_disk(self, name="pool"):
        return self.project.attic.note(name)

    def type(self, text):
        for letter in text:
            self.key(
                {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}.get(letter, letter), wait=False
            )

    def key(self, key, modifiers=Qt.KeyboardModifier.NoModifier, wait=True):
        self.qtbot.keyClick(self.pane.focusWidget(), key, modifiers)
        if wait:
            self.settle()

    def buttons(self, name):
        found = self.pane.findChildren(QAbstractButton)
        return [b for b in found if b.isVisible() and name in (b.text(), b.accessibleName())]

    def press(self, name, number=0):
        self.qtbot.waitUntil(lambda: len(self.buttons(name)) > number)
        self.qtbot.mouseClick(self.buttons(name)[number], Qt.MouseButton.LeftButton)
        self.settle()

    def click_text(self, words):
        found = self.page.document().find(
            words, 0, self.page.document().FindFlag.FindCaseSensitively
        )
        assert found.hasSelection(), self.page.toPlainText()
        found.setPosition(found.selectionStart())
        reveal(self.page, found.position())
        point = self.page.cursorRect(found).center() + QPoint(4, 0)
        self.qtbot.mouseClick(self.page.viewport(), Qt.MouseButton.LeftButton, pos=point)
        self.settle()

    def marked(self):
        units = self.page.toPlainText().encode("utf-16-le")
        return [units[2 * a : 2 * b].decode("utf-16-le") for a, b in self.page.marks]

    def _written(self, store, changes):
        for change in changes:
            if self.pane.note and self.pane.note.slug == change.note.slug:
                self.pane.show_note(store, change.note)


@pytest.fixture
def desk(repo, services, qtbot, settle, show):
    return Desk(repo, services, qtbot, settle, show)
