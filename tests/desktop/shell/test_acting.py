import threading

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def test_j_and_k_move_through_the_notes(user):
    assert user.reading == "Use Postgres"
    user.press("J", "J", "J")
    assert user.reading == "Pool size"
    user.press("K")
    assert user.reading == "Cache keys"


def test_words_typed_before_the_editor_opens_are_text_and_not_commands(user, project):
    slow_disk = threading.Event()
    for _ in range(8):
        user.services.background.read(slow_disk.wait)
    try:
        for letter in "je a pat":
            QTest.keyClicks(user.list, letter)
    finally:
        slow_disk.set()
    user.settle()
    user.press("Ctrl+Return")
    note = project.attic.note("cache-keys")
    assert (note.body[-7:], note.archived, note.pinned) == (". a pat", False, False)
    user.list.setFocus()
    user.press("J")  # the edited note is now the first
    assert user.reading == "Use Postgres"


def test_pin_and_undo(user, project):
    user.press("J", "P")
    assert project.attic.note("cache-keys").pinned
    assert (user.titles[0], user.reading, user.counts["Pinned"]) == ("Cache keys", "Cache keys", 1)
    user.press("Ctrl+Z")
    assert project.git("status", "--porcelain") == ""


def test_archive_moves_on_and_the_toast_brings_the_note_back(user, project):
    user.press("J", "A")
    assert (project.path / ".attic/archive/cache-keys.md").exists()
    assert (user.reading, user.toast) == ("Pool size", "Archived “Cache keys”")
    user.click("Undo")
    assert not project.attic.note("cache-keys").archived
    assert user.reading == "Cache keys"


def test_restore_from_the_archive(user, project):
    user.press("A")
    user.click_view("Archive")
    assert user.titles == ["Use Postgres"]
    user.press("A")
    assert not project.attic.note("use-postgres").archived
    assert user.window.notes.list_pane.empty.title.text() == "The archive is empty"


def test_verify_and_undo(user, project):
    project.commit("Grow the pool", {"pool.py": "def pool_size():\n    return 20\n"})
    user.until(lambda: user.badges["Pool size"] == "Code changed")
    user.click_note("Pool size")
    user.press("Ctrl+Shift+Y")
    assert project.attic.note("pool-size").confidence == "verified"
    assert (user.badges["Pool size"], user.counts["Review"]) == ("Current", 0)
    user.press("Ctrl+Z")
    assert project.git("status", "--porcelain") == ""
    assert user.badges["Pool size"] == "Code changed"


def test_several_notes_are_tagged_pinned_and_archived_as_single_steps(user, project):
    def both(field):
        return [getattr(project.attic.note(slug), field) for slug in ("use-postgres", "pool-size")]

    user.click_note("Pool size", Qt.KeyboardModifier.ControlModifier)
    user.press("T")
    user.type("Storage")
    user.press("Return")
    assert both("tags") == [("db", "storage")] * 2
    user.press("T")
    user.type("db")
    user.press("Return")
    assert both("tags") == [("storage",)] * 2
    user.click("Pin")
    assert both("pinned") == [True, True]
    user.click("Archive")
    assert user.titles == ["Cache keys"]
    user.press("Ctrl+Z")
    assert both("archived") == [False, False]


def test_edit_right_after_moving_edits_the_note_moved_to(user, project):
    user.type("je")
    user.press("Ctrl+End")
    user.type(" jpa")
    user.press("Ctrl+Return")
    assert project.attic.note("cache-keys").body.endswith(" jpa")
    assert project.git("status", "--porcelain", ".attic/items") == "M .attic/items/cache-keys.md"


def test_letters_are_not_commands_on_the_editors_buttons(user, project):
    user.press("E")
    user.pane.editor.save_button.setFocus()
    user.press("P", "J")
    assert user.pane.is_editing
    assert not project.attic.note("use-postgres").pinned


def test_a_write_from_outside_leaves_a_new_note_being_typed(user, project):
    user.press("N")
    user.type("Half a thought")
    project.attic.stash("From elsewhere.", title="Other")
    user.until(lambda: "Other" in user.titles)
    user.settle()
    assert user.pane.is_editing


def test_a_refused_write_is_told_and_cannot_be_undone(user, project):
    project.write(".attic/items/use-postgres.md", "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n")
    user.until(lambda: "use postgres" in user.titles)
    user.click_note("use postgres")
    user.press("P")
    assert "conflict" in user.toast
    assert not user.services.can_undo


def test_the_palette_runs_commands_and_opens_notes(user, project):
    user.press("Ctrl+K")
    user.type("pool si")
    user.press("Return")
    assert user.reading == "Pool size"
    user.press("Ctrl+K")
    user.type("pin")
    user.press("Return")
    assert project.attic.note("pool-size").pinned
    user.press("Ctrl+K", "Escape")
    assert user.list.hasFocus()


def test_back_and_forward_cross_views_and_searches(user):
    user.click_note("Cache keys")
    user.click_view("Decisions")
    user.search("database")
    user.press("Escape", "Alt+Left")
    assert (user.window.navigator.place.view.name, user.reading) == ("all", "Cache keys")
    user.press("Alt+Right")
    assert (user.window.navigator.place.view.name, user.reading) == ("decisions", "Use Postgres")
