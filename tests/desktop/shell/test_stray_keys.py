"""No key or click writes to a note unless it was meant for that note."""

import threading
from contextlib import contextmanager

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from attic_app.desktop.shell import keyboard
from attic_app.desktop.widgets import veil
from tests.support import Project

CHANGED_POOL = {"pool.py": "def pool_size():\n    return 20\n"}


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """So that a busy machine cannot outlast the waits."""
    for module, name in ((keyboard, "_WARY_MS"), (keyboard, "_PAUSE_MS"), (veil, "_GLANCE_MS")):
        monkeypatch.setattr(module, name, 600_000)


@contextmanager
def slow_disk(user):
    done = threading.Event()
    for _ in range(8):
        user.services.background.read(done.wait)
    try:
        yield
    finally:
        done.set()
    user.settle()


def hurry(*keys):
    for key in keys:
        chord = QKeySequence(key)[0]
        QTest.keyClick(QApplication.focusWidget(), chord.key(), chord.keyboardModifiers())


def written(project):
    return [line.split()[-1] for line in project.git("status", "--porcelain").splitlines()]


def review(user):
    user.press("Ctrl+3")
    view = user.window.page.view
    rest(user, view)
    return view


def rest(user, view):
    user.until(lambda: user.services.background.idle and not view.backlog.busy)
    user.settle()


def test_tab_moves_through_a_table(user, project):
    user.press("E", "Ctrl+A")
    user.pane.editor.body.insertPlainText("| 🙂 | b |\n|---|---|\n| 🙂")
    user.type("\tpat\tand")
    user.press("Shift+Tab")
    user.type("s")
    user.press("Ctrl+Return")
    assert project.attic.note("use-postgres").body.endswith("| 🙂 | pats |\n| and |  |")


@pytest.mark.parametrize("key", ["Tab", "Shift+Tab"])
def test_tab_goes_round_the_editor_and_never_out(user, key):
    user.press("J", "J", "E")
    editor, stops = user.pane.editor, []
    for _ in range(30):
        hurry(key)
        stops.append(QApplication.focusWidget())
    assert all(map(editor.isAncestorOf, stops))
    assert {
        *editor.fields.in_order[:-1],
        editor.fields.summarise,
        editor.body,
        editor.save_button,
    } <= set(stops)


def test_tab_out_of_cites_reaches_the_text(user):
    user.press("J", "J", "E", "Shift+Tab")
    assert user.pane.editor.fields.citations.field.hasFocus()
    user.press("Tab")
    assert user.pane.editor.body.hasFocus()


@pytest.mark.parametrize("leave", [lambda u: u.press("Tab"), lambda u: u.click_note(u.reading)])
def test_words_find_the_open_editor_wherever_the_focus_fell(user, project, leave):
    user.press("E")
    leave(user)
    user.type("and a pat")
    assert user.pane.editor.body.text().endswith("database.and a pat")
    assert written(project) == []


@pytest.mark.parametrize(
    "keys",
    [
        ("E", "Ctrl+Return"),
        ("E", "Escape"),
        ("Ctrl+F", "Escape"),
        ("Ctrl+K", "Escape"),
        ("T", "Escape"),
        ("/", "Return"),
        ("/", "Tab"),
    ],
)
def test_words_that_outlast_their_field_are_not_commands(user, project, keys):
    user.press(*keys)
    user.type("a new pat")
    assert (written(project), user.pane.is_editing) == ([], False)
    user.click("Copy it")
    assert QApplication.clipboard().text() == "a new pat"


def test_words_after_a_save_are_ignored_and_a_lone_letter_still_runs(user, project):
    user.press("E")
    user.type(" More.")
    user.press("Ctrl+Return")
    user.type("and so on")
    assert not project.attic.note("use-postgres").archived
    user.press("Escape", "P")
    assert project.attic.note("use-postgres").pinned


def test_a_waiting_letter_runs_before_the_cursor_moves(user, project):
    user.press("E", "Escape", "Escape")
    hurry("P", "Down")
    user.settle()
    assert [n.slug for n in project.attic.notes().notes if n.pinned] == ["use-postgres"]


@pytest.mark.parametrize(("view", "key"), [("Ctrl+2", "A"), ("Ctrl+3", "A"), ("Ctrl+3", "Y")])
def test_a_key_that_is_held_down_writes_nothing_more(user, project, view, key):
    project.commit("Grow", CHANGED_POOL)
    review(user)
    user.press(view)
    code, plain = QKeySequence(key)[0].key(), Qt.KeyboardModifier.NoModifier
    events = [QKeyEvent(QEvent.Type.KeyPress, code, plain, key.lower(), True)]
    for kind in (QEvent.Type.KeyRelease, QEvent.Type.KeyPress):  # X11 did not mark this repeat
        events.append(QKeyEvent(kind, code, plain, key.lower()))
        events[-1].setTimestamp(5000)
    for event in events:
        QApplication.sendEvent(QApplication.focusWidget(), event)
    user.settle()
    assert written(project) == []


def test_nothing_is_written_while_the_next_note_loads(user, project):
    project.commit("Grow", CHANGED_POOL)
    user.until(lambda: user.badges["Pool size"] == "Code changed")
    user.click_note("Pool size")
    cover, yes = user.window.notes.detail.veil, user.pane.reader.card.yes
    yes.setFocus()
    with slow_disk(user):
        hurry("K")
        assert not cover.opaque
        hurry("A", "P", "Ctrl+Shift+Y", "Ctrl+Shift+X", "Space")
        middle = yes.mapTo(user.window, yes.rect().center())
        QTest.mouseClick(user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=middle)
        user.until(lambda: cover.opaque)
    assert (written(project), user.reading, cover.isVisible()) == ([], "Cache keys", False)


def test_another_projects_note_and_editor_go_at_once(user, project, tmp_path):
    other = Project(tmp_path / "other")
    other.attic.stash("Elsewhere.", title="Other")
    user.press("E")
    user.type(" kept")
    with slow_disk(user):
        user.window.workspace.add(other.path)
        assert (user.pane.is_editing, user.pane.reader.isVisible()) == (False, False)
    user.until(lambda: user.reading == "Other")
    user.window.workspace.choose(str(project.path))
    user.click("Continue")
    assert user.pane.editor.body.text().endswith(" kept")


def test_a_key_meant_for_a_note_that_vanished_spares_its_neighbour(user, project):
    (project.path / ".attic/items/use-postgres.md").unlink()
    user.until(lambda: user.reading == "Cache keys")
    user.settle()
    user.press("A")
    assert not project.attic.note("cache-keys").archived
    user.press("J", "A")  # a note that the user went to is theirs at once
    assert project.attic.note("pool-size").archived


def test_words_after_edit_in_review_reach_the_editor(user, project):
    project.commit("Grow", CHANGED_POOL)
    review(user)
    with slow_disk(user):
        hurry("E", "Space", "A", "P")
    typed = user.window.page.view.editor.body.text()
    assert (typed, written(project)) == ("Ten connections suffice. ap", [])


def test_review_answers_nothing_that_came_up_unasked(user, project):
    project.attic.stash("Also ten.", title="Pool too", files=["pool.py"])
    project.commit("Grow", CHANGED_POOL)
    view = review(user)
    project.attic.archive(view.case.page.note.slug)
    project.commit("Archive")
    first = view.line
    user.until(lambda: view.line.id != first.id)
    rest(user, view)
    user.press("Y")
    assert written(project) == []


def test_a_note_that_comes_back_refused_does_not_take_the_next_ones_answer(user, project):
    project.commit("Grow", CHANGED_POOL)
    view = review(user)
    project.write("pool.py", "def pool_size():\n    return 30\n")
    hurry("Y")
    rest(user, view)
    user.press("X")
    assert ".attic/items/pool-size.md" not in written(project)


def test_no_evidence_is_not_counted_as_current(user):
    assert user.badges["Cache keys"] == "No evidence"
    user.click_note("Cache keys")
    user.press("Ctrl+Shift+Y")
    assert user.toast == "Verified “Cache keys”"
    shares = {badge.label: (badge.tone, n) for badge, n in user.window.workspace.figures.badges}
    assert shares == {"Current": ("good", 1), "No evidence": ("neutral", 2)}


def test_verify_first_opens_a_diff_that_was_folded_away(user, project):
    project.commit("Grow", CHANGED_POOL)
    user.until(lambda: user.badges["Pool size"] == "Code changed")
    user.click_note("Pool size")
    user.click("Hide", user.pane)
    user.press("Ctrl+Shift+Y")
    assert (written(project), user.pane.reader.card.yes.isVisible()) == ([], True)
    user.press("Ctrl+Shift+Y")
    assert project.attic.note("pool-size").confidence == "verified"
