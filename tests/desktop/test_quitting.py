"""A write that fails while the window quits is told, then and at the next start."""

import subprocess
import sys

from attic.actions.editing.unsaved import left_unsaved
from attic.store.locking import store_lock

PROGRAM = """
import sys
from dataclasses import replace
from pathlib import Path
import attic_app.desktop.runtime.whole_qt
from PySide6.QtCore import QTimer
from attic import Attic, Settings
from attic.actions.editing.api import begin
from attic_app.desktop.application import open_window, run
from attic_app.desktop.note.editor.editing import EditSession
from attic_app.desktop.note.editor.editing import UnsavedTexts
from attic_app.desktop.system.instance.handover import Request
from attic_app.desktop.system.unseen_failures import UnseenFailures

project = Path(sys.argv[1])
window = open_window(project)

def save_and_quit():
    attic = Attic(project, Settings(lock_timeout=0.3))
    text = begin(attic.note("a"))
    text = replace(text, form=replace(text.form, body="Typed"))
    EditSession(window.services, UnsavedTexts(window.services), attic, text).save(close=True)
    window.quit()

def read_and_quit():
    banner = window.findChild(UnseenFailures).banner
    print(banner.isVisible() and banner.words.text())
    banner.buttons[0].click()
    window.quit()

QTimer.singleShot(0, globals()[sys.argv[2]])
sys.exit(run(window, str(project / "socket"), Request("show")))
"""


def window(project, step):
    command = [sys.executable, "-c", PROGRAM, project.path, step]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_a_save_that_fails_while_quitting_is_told_and_its_text_kept(folder, home):
    folder.attic.stash("Old", slug="a")
    with store_lock(folder.store):
        first = window(folder, "save_and_quit")
    assert (first.returncode, "nothing was written" in first.stderr) == (1, True), first.stderr
    assert [each.form.body for each in left_unsaved(folder.store)] == ["Typed"]
    second = window(folder, "read_and_quit")
    assert (second.returncode, "nothing was written" in second.stdout) == (0, True), second.stderr
    assert list(home.rglob("unseen-failures.json")) == []
