import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from attic_app.desktop.system.instance.resident import Resident
from tests.desktop.shell.conftest import User, starting

POOL = "def connect(address):\n    pool = Pool(address, size=10)\n    return pool.acquire()\n"


class Capturer(User):
    """A user whose window has its popup and tray."""

    def __init__(self, qtbot, *projects):
        super().__init__(qtbot, *projects)
        self.resident = Resident(self.window)
        self.resident.presence.start()
        self.settle()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()))

    @property
    def popup(self):
        return self.resident.popup

    @property
    def chips(self):
        QApplication.processEvents()
        return [each.chip.text for each in self.popup.chips.buttons]

    def summon(self, text=""):
        self.activate()  # with no window manager, nothing else takes the focus back
        self.resident.capture()
        self.until(self.popup.edit.hasFocus)
        self.type(text)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        QTest.keySequence(self.popup.edit, QKeySequence("Ctrl+V"))


@pytest.fixture
def start(qtbot):
    yield from starting(qtbot, Capturer)


@pytest.fixture
def shop(repo):
    repo.commit("Add the pool", {"db.py": f"import os\n\n\n{POOL}"})
    body = "The database refuses an eleventh connection."
    repo.attic.stash(body, title="The pool holds ten connections", tags=["db"], files=["db.py"])
    repo.attic.stash("Pages are cached by locale.", title="Cache keys")
    return repo


@pytest.fixture
def user(start, shop):
    return start(shop)
