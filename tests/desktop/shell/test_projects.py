import shutil
from contextlib import suppress

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from attic import Settings
from attic.user.preferences import load_preferences
from attic.user.settings import data_home
from tests.support import Project


@pytest.fixture
def other(tmp_path):
    other = Project(tmp_path / "other")
    other.attic.stash("Ten connections each.", title="Worker count")
    return other


def listed():
    return load_preferences(Settings()).projects


def choose_folder(user, folder):
    dialog = user.window.findChild(QFileDialog)
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    field.setText(str(folder))
    QTest.keyClick(field, Qt.Key.Key_Return)
    user.activate()
    user.settle()


def test_first_run_offers_the_demo(start):
    user = start()
    assert user.window.welcome.isVisible()
    user.click("Try the demo")
    user.until(lambda: {"Current", "Code changed", "Code gone"} <= set(user.badges.values()))
    assert "Attic" in user.window.windowTitle()
    assert (listed()[0] / ".git").is_dir()


def test_open_a_project_by_dialog(start, project):
    user = start()
    user.click("Open a project")
    choose_folder(user, project.path)
    assert len(user.titles) == 3
    assert listed() == (project.path,)


def test_drop_a_folder(user, other):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(other.path)])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    for event in (QDragEnterEvent(QPointF(9, 9), *how), QDropEvent(QPointF(9, 9), *how)):
        QApplication.sendEvent(user.window, event)
    user.until(lambda: user.titles == ["Worker count"])


def test_all_projects_are_listed_searched_and_changed_together(start, project, other):
    user = start(project, other)
    user.press("Ctrl+P")
    user.type("all")
    user.press("Return")
    user.until(lambda: len(user.titles) == 4)
    user.search("connections")
    assert {user.list.rows.origin(entry)[1] for entry in user.list.rows.entries} == {
        "repo",
        "other",
    }
    user.press("Return", "Ctrl+A", "P")
    notes = [(project, "pool-size"), (other, "worker-count")]
    assert [each.attic.note(slug).pinned for each, slug in notes] == [True, True]
    user.press("Ctrl+Z")
    assert [each.attic.note(slug).pinned for each, slug in notes] == [False, False]


def test_removing_a_project_touches_no_file(start, project, other):
    user = start(other, project)
    user.click("Project: repo")
    user.press("Up", "Return")
    assert listed() == (other.path,)
    assert user.titles == ["Worker count"]
    assert project.git("status", "--porcelain") == ""


def try_to_rename(old, new):
    with suppress(PermissionError):
        return old.rename(new)
    return None


def test_a_vanished_project_says_so_and_comes_back(user, project, tmp_path):
    # On Windows, not while git is running in it.
    user.until(lambda: try_to_rename(project.path, tmp_path / "away"))
    user.until(user.window.notice.isVisible)
    assert user.window.notice.title.text() == "repo has vanished"
    (tmp_path / "away").rename(project.path)
    user.until(lambda: user.list.isVisible() and len(user.titles) == 3)


def test_a_moved_project_can_be_found_again(start, project, tmp_path):
    start(project).quit()
    moved = project.path.rename(tmp_path / "moved")
    user = start()
    user.click("Find it")
    choose_folder(user, moved)
    assert listed() == (moved.resolve(),)


def test_a_folder_with_no_attic_gets_one_with_its_first_note(start, folder):
    user = start(folder)
    assert user.window.notes.list_pane.empty.title.text() == "No attic here yet"
    assert list(folder.path.iterdir()) == []
    user.press("N")
    user.type("First")
    user.pane.editor.body.setFocus()
    user.type("Hello.")
    user.press("Ctrl+Return")
    assert folder.attic.note("first").body == "Hello."
    folder.attic.stash("Again.", title="Second")
    user.until(lambda: user.titles == ["Second", "First"])


def test_someone_elses_attic_folder_is_refused(user, folder, project):
    folder.write(".attic/old.c", "int main;")
    user.window.projects.open(folder.path)
    assert "not an Attic store" in user.toast
    shutil.rmtree(project.path / ".attic")
    project.write(".attic/old.c", "int main;")
    user.until(user.window.notice.isVisible)
    assert "not an Attic store" in user.window.notice.detail.text()


def test_layout_project_and_selection_return_after_a_restart(start, project, other):
    user = start(other, project)
    user.window.resize(780, 590)
    user.click_view("db")
    user.press("J", "Ctrl+=", "Ctrl+\\")
    user.quit()
    user = start()
    user.until(lambda: user.reading)
    assert (user.titles, user.reading) == (["Use Postgres", "Pool size"], "Pool size")
    assert (user.window.height(), user.pane.zoom, user.window.sidebar.isHidden()) == (590, 1, True)


@pytest.mark.parametrize(
    "state", ["{", '{"format": 1, "places": {"x": 1}, "sidebar": "wide", "sort": "?"}']
)
def test_a_damaged_state_file_is_passed_over(start, project, state):
    data_home(Settings()).mkdir(parents=True, exist_ok=True)
    (data_home(Settings()) / "window.json").write_text(state)
    assert len(start(project).titles) == 3


def test_an_empty_project_keeps_nothing_of_the_one_before(user, project, folder):
    user.press("E")
    user.type("Left unsaved")
    user.press("Escape")
    user.window.projects.open(folder.path)
    user.until(lambda: user.pane.empty.isVisible())
    assert not user.pane.banner.isVisible()
    user.click("New note", user.pane)
    user.type("Home")
    user.press("Return")
    user.type("It belongs here.")
    user.press("Ctrl+Return")
    assert folder.attic.note("home").body == "It belongs here."
    assert len(project.attic.notes().notes) == 3


def test_the_list_takes_the_keys_once_it_has_rows(start, folder):
    user = start(folder)
    folder.attic.stash("One.", title="First")
    folder.attic.stash("Two.", title="Second")
    user.until(lambda: len(user.titles) == 2)
    assert user.list.hasFocus()


def test_a_moved_project_takes_its_own_place_in_the_list(user, project, other, tmp_path):
    user.window.projects.open(other.path)
    user.settle()
    moved = other.path.rename(tmp_path / "moved")
    user.window.projects.open(moved)
    user.until(lambda: listed() == (project.path, moved))
