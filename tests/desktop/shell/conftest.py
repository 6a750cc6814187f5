import shutil

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from attic import Settings
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.shell.window import MainWindow
from tests.support import Project

POOL = "def pool_size():\n    return 10\n"


class User:
    """Works a real window by keys and clicks, and says what it shows."""

    def __init__(self, qtbot, *projects):
        self.qtbot, self.crashes = qtbot, []
        self.services = Services(Settings(via="window"))
        self.services.crashed.connect(self.crashes.append)
        self.window = MainWindow(self.services)
        self.list = self.window.notes.list
        for project in projects:
            self.window.projects.open(project.path)
        self.window.start()
        self.window.show()
        self.activate()
        self.settle()

    def activate(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def quit(self):
        if self.window:
            self.window.close()
            self.window.shut_down()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()))

    def settle(self):
        def quiet():
            QApplication.processEvents()
            busy = self.window.workspace.busy or self.window.keyboard.undecided
            return self.services.background.idle and not busy

        self.until(quiet)

    def press(self, *keys):
        for key in keys:
            chord = QKeySequence(key)[0]
            QTest.keyClick(self._focus(), chord.key(), chord.keyboardModifiers())
            self.settle()

    def type(self, text):
        for letter in text:
            QTest.keyClicks(self._focus(), letter)
        self.settle()

    def search(self, text):
        self.until(lambda: self.window.workspace.indexing.searcher)
        self.press("Ctrl+Shift+F")
        self.type(text)

    def click(self, name, within=None):
        """The visible button whose words, or spoken name, start with `name`."""

        def found():
            buttons = (within or self.window).findChildren(QAbstractButton)
            shown = filter(QAbstractButton.isVisible, buttons)
            return [b for b in shown if (b.accessibleName() or b.text()).startswith(name)]

        self.until(found)
        QTest.mouseClick(found()[0], Qt.MouseButton.LeftButton)
        self.settle()

    def click_note(self, title, modifier=Qt.KeyboardModifier.NoModifier):
        self._click_row(self.list, self.titles.index(title), modifier)

    def click_view(self, text):
        sidebar = self.window.sidebar
        self._click_row(sidebar.list, [item.text for item in sidebar.items].index(text))

    @property
    def titles(self):
        return [entry.title for entry in self.list.rows.entries]

    @property
    def badges(self):
        rows = self.list.rows
        return {entry.title: rows.badge(entry).label for entry in rows.entries if entry.status}

    @property
    def counts(self):
        return {item.text: item.number for item in self.window.sidebar.items if item.view}

    @property
    def pane(self):
        return self.window.notes.detail.pane

    @property
    def reading(self):
        return self.pane and self.pane.note and self.pane.note.title

    @property
    def toast(self):
        return self.window.toast.words.text() if self.window.toast.isVisible() else ""

    def _focus(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.window

    def _click_row(self, view, row, modifier=Qt.KeyboardModifier.NoModifier):
        index = view.model().index(row, 0)
        view.scrollTo(index)
        middle = view.visualRect(index).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, middle)
        self.settle()


@pytest.fixture
def start(qtbot):
    """Opens a window on these projects, or with none as it was last left."""
    yield from starting(qtbot, User)


def starting(qtbot, kind):
    users = []

    def start(*projects):
        users.append(kind(qtbot, *projects))
        return users[-1]

    yield start
    for user in users:
        user.quit()
    for user in users:
        for crash in user.crashes:
            raise crash


@pytest.fixture
def project(tmp_path, tmp_path_factory):
    """Newest first: Use Postgres, Cache keys, Pool size. The last cites pool.py."""
    model = tmp_path_factory.getbasetemp() / "three-notes"
    if not model.exists():
        _three_notes(Project(tmp_path / "model").init_git()).path.rename(model)
    project = Project(tmp_path / "repo")
    shutil.copytree(model, project.path, dirs_exist_ok=True)
    return project


def _three_notes(repo):
    repo.commit("Add the pool", {"README.md": "# Project\n", "pool.py": POOL})
    attic = repo.attic
    attic.stash("Ten connections suffice.", title="Pool size", files=["pool.py"], tags=["db"])
    attic.stash("They hold the locale. See [[pool-size]].", title="Cache keys", tags=["cache"])
    attic.stash(
        "One database.", title="Use Postgres", kind="decision", why="we know it", tags=["db"]
    )
    repo.commit("Add notes")
    return repo


@pytest.fixture
def user(start, project):
    user = start(project)
    user.until(lambda: len(user.badges) == 3 and user.reading)
    user.settle()
    return user
