import os
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from attic import Attic
from attic.actions.editing.unsaved import left_unsaved
from attic.store.locking import store_lock
from tests.desktop.pane_support import CONTROL

BODY = "First.\n\nSecond.\n\nThird."
CRASH = """
import os, sys
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from attic import Attic, Settings
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.note.pane import NotePane
from attic_app.desktop.runtime.services import Services

application, attic = QApplication([]), Attic(sys.argv[1])
services = Services(Settings())
pane = NotePane(services, Workspace(services))
pane.new_note(attic, "Pool")
QTest.keyClicks(pane.editor.body, "Typed, then killed.")
while not any(each.form.body for each in attic.editing.left_unsaved()):
    application.processEvents()
os._exit(9)
"""


def changed_elsewhere(desk, **values):
    desk.project.attic.edit("pool", **values)
    desk.open()


def test_text_survives_a_crash(desk):
    crashed = subprocess.run([sys.executable, "-c", CRASH, desk.project.path], timeout=60)
    assert crashed.returncode == 9
    desk.start()
    assert desk.pane.banner.words.text() == "Unsaved note “Pool”"
    desk.press("Continue")
    desk.press("Save")
    assert desk.on_disk().body == "Typed, then killed."
    assert left_unsaved(desk.project.store) == []


def test_the_last_key_before_quitting_survives_and_meets_what_changed_since(desk):
    desk.edit(BODY)
    desk.type(" Mine.")
    desk.pane.flush()
    assert [each.form.body for each in left_unsaved(desk.project.store)] == [f"{BODY} Mine."]
    desk.project.attic.edit("pool", body=BODY.replace("First", "1st"))
    desk.start()
    desk.open()
    desk.press("Edit")
    assert desk.editor.body.text() == "1st.\n\nSecond.\n\nThird. Mine."


def test_text_survives_switching_notes_and_escape(desk):
    desk.add("Elsewhere.", title="Other")
    desk.edit(BODY)
    desk.type(" Mine.")
    desk.open("other")
    assert not desk.pane.is_editing
    desk.press("Edit")
    desk.type(" Too.")
    desk.key(Qt.Key.Key_Escape)
    desk.open("pool")
    assert desk.pane.banner.words.text() == "Unsaved changes to this note, and 1 more"
    desk.press("Continue")
    desk.press("Save")
    desk.press("Continue")
    desk.press("Save")
    assert (desk.on_disk().body, desk.on_disk("other").body) == (f"{BODY} Mine.", "Elsewhere. Too.")
    assert desk.pane.banner.isHidden()


def test_a_new_note_that_was_never_typed_in_leaves_nothing(desk):
    desk.write_new("From a search")
    desk.press("Save")
    assert "needs a body" in desk.editor.notices.problem.words.text()
    desk.key(Qt.Key.Key_Escape)
    assert (desk.pane.banner.isHidden(), left_unsaved(desk.project.store)) == (True, [])


def test_discarding_can_be_undone(desk):
    desk.edit(BODY)
    desk.type(" Mine.")
    desk.press("Discard")
    assert (desk.on_disk().body, left_unsaved(desk.project.store)) == (BODY, [])
    desk.services.toasts[-1].action[1]()
    desk.settle()
    assert desk.editor.body.text() == f"{BODY} Mine."
    assert len(left_unsaved(desk.project.store)) == 1


def test_a_failed_save_keeps_the_editor_and_can_be_tried_again(desk):
    store = desk.project.store
    impatient = Attic(store.project, replace(store.settings, lock_timeout=0.05))
    desk.pane.show_note(impatient, desk.add(BODY))
    desk.press("Edit")
    desk.type(" Mine.")
    with store_lock(desk.project.store):
        desk.press("Save")
    assert desk.editor.notices.problem.words.text().startswith("Not saved.")
    assert [each.form.body for each in left_unsaved(store)] == [f"{BODY} Mine."]
    desk.press("Try again")
    assert desk.on_disk().body == f"{BODY} Mine."


def test_a_save_that_ends_after_the_editor_moved_on_still_ends_well(desk):
    desk.add("Elsewhere.", title="Other")
    desk.write_new("Pool")
    desk.type("Mine.")
    with store_lock(desk.project.store):
        desk.key(Qt.Key.Key_Return, CONTROL, wait=False)
        desk.open("other", wait=False)
    desk.settle()
    assert (desk.on_disk().body, desk.pane.note.slug) == ("Mine.", "other")
    assert desk.pane.banner.isHidden()
    assert left_unsaved(desk.project.store) == []


def test_a_change_elsewhere_in_the_file_is_merged_under_the_cursor(desk):
    desk.edit(BODY)
    desk.type(" Mine ")
    changed_elsewhere(desk, body=BODY.replace("First", "A longer first"), tags=["db"])
    desk.type("too.")
    assert desk.editor.notices.overlap.isHidden()
    desk.press("Save")
    note = desk.on_disk()
    assert (note.body, note.tags) == ("A longer first.\n\nSecond.\n\nThird. Mine too.", ("db",))


@pytest.mark.parametrize(
    ("choice", "end"),
    [
        ("Keep mine", "Third. Mine."),
        ("Use the file’s", "3rd."),
        ("Keep both", "Third. Mine.\n3rd."),
    ],
)
def test_an_overlap_found_by_the_save_shows_both_sides(desk, choice, end):
    desk.edit(BODY)
    desk.type(" Mine.")
    theirs = desk.project.attic.edit("pool", body=BODY.replace("Third", "3rd")).note
    desk.press("Save")
    assert "Third. Mine.\n=======\n3rd." in desk.editor.body.text()
    desk.press("Save")
    assert desk.on_disk().version == theirs.version
    desk.press(choice)
    desk.press("Save")
    assert desk.on_disk().body == f"First.\n\nSecond.\n\n{end}"


def test_a_title_changed_on_both_sides_shows_both(desk):
    desk.edit(BODY)
    desk.editor.fields.title.setFocus()
    desk.type("My ")
    changed_elsewhere(desk, title="Their pool")
    assert desk.editor.fields.title.text() == "My Pool"
    assert "“Their pool”" in desk.editor.notices.overlap.words.text()
    desk.press("Use the file’s")
    assert desk.editor.fields.title.text() == "Their pool"


def test_a_new_timestamp_raises_nothing(desk):
    desk.edit(BODY)
    desk.type(" Mine.")
    os.utime(desk.project.path / ".attic/items/pool.md", (1, 2_000_000_000))
    desk.open()
    desk.press("Save")
    assert (desk.on_disk().body, desk.services.toasts) == (f"{BODY} Mine.", [])


def test_the_editor_outlives_its_file(desk):
    desk.edit(BODY)
    desk.type(" Mine.")
    (desk.project.path / ".attic/items/pool.md").unlink()
    desk.pane.show_nothing("This note is gone")
    desk.press("Save")
    assert desk.on_disk().body == f"{BODY} Mine."


def test_citations_too_many_to_show_outlast_saves_that_change_the_shown_ones(desk):
    paths = [f"part{number:02}.py" for number in range(63)]
    for path in paths:
        (desk.project.path / path).write_text("size = 1\n")
    desk.edit(BODY, files=paths)
    for path in paths[:2]:
        desk.press(f"Remove {path}")
        desk.editor.save(close=False)
        desk.settle()
    assert list(desk.on_disk().files) == paths[2:]
