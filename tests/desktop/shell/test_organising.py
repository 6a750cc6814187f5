from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.support import Project

CONFIG = "retries:\nbackoff: exponential\nceiling_in_seconds: 3600\njitter: full\n"


def run(user, command, *answers):
    user.press("Ctrl+K")
    for typed in (f">{command}", *answers):
        user.type(typed)
        user.press("Return")


def paste(user, *, text=None, image=None):
    clipboard = QApplication.clipboard()
    clipboard.setImage(image) if image else clipboard.setText(text)
    user.press("Ctrl+V")
    clipboard.clear()


def look_of(user, words):
    found = user.pane.reader.page.document().find(words)
    assert found.hasSelection(), user.pane.reader.page.toPlainText()
    letters = found.charFormat()
    return "retired" if letters.fontStrikeOut() else letters.underlineStyle().name


def test_retitling_offers_a_rename_and_links_show_the_title(user, project):
    user.click_note("Pool size")
    user.press("E")
    user.pane.editor.fields.title.setPlainText("Ten connections")
    user.press("Ctrl+Return")
    user.click("Rename it to match")
    assert (user.pane.note.slug, user.window.targets[0].slug) == ("ten-connections",) * 2
    user.press("F2")
    user.type("limit")
    user.press("Return")
    assert user.pane.note.former_slugs == ("pool-size", "ten-connections")
    user.click_note("Cache keys")
    assert "See Ten connections." in user.pane.reader.page.toPlainText()
    assert look_of(user, "Ten connections") == "NoUnderline"
    project.attic.archive("limit")
    user.until(lambda: look_of(user, "Ten connections") == "retired")
    (project.path / ".attic/archive/limit.md").unlink()
    user.until(lambda: "See limit." in user.pane.reader.page.toPlainText())
    assert look_of(user, "limit") == "DashUnderline"


def test_superseding_merging_and_moving_are_each_one_undo(user, project, folder):
    user.window.workspace.remember(folder.path)
    user.click_note("Pool size")
    run(user, "supersede", "postgres")
    assert user.badges["Pool size"] == "Superseded"
    assert "Superseded by Use Postgres" in user.pane.reader.page.toPlainText()
    run(user, "merge into", "cache")
    assert (user.reading, "Pool size" in user.titles) == ("Cache keys", False)
    run(user, "move to another", "project")
    assert (user.titles, folder.attic.slugs()) == (["Use Postgres"], ["cache-keys"])
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (len(user.titles), folder.attic.slugs()) == (3, [])
    assert project.git("diff", "--", ".attic/items") == ""


def test_a_selection_becomes_a_note_from_the_editor_or_the_reader(user, project):
    user.click_note("Pool size")
    user.press("E", "Return", "Return")
    user.type("Drain **it** first.")
    user.press("Shift+Home", "Ctrl+Shift+E", "Return")
    assert user.pane.editor.body.text() == "Ten connections suffice.\n\n[[drain-it-first]]"
    user.press("Esc")
    page = user.pane.reader.page
    page.setTextCursor(page.document().find("connections suffice"))
    run(user, "extract", "Enough")
    assert project.attic.note("pool-size").body == "[[enough]]\n\n[[drain-it-first]]"


def test_pasted_code_is_fenced_and_cited_and_a_picture_is_attached(user, project):
    project.commit("Configure", {"retry.yaml": CONFIG})
    user.press("N")
    user.type("Retries")
    user.press("Return")
    user.type("Unlike `pool_size`:")
    paste(user, text=CONFIG)
    (image := QImage(8, 8, QImage.Format.Format_RGB32)).fill(0)
    QApplication.clipboard().setImage(image)
    for key in (Qt.Key.Key_V, Qt.Key.Key_Return):  # saved before the picture is ready
        QTest.keyClick(user.pane.editor.body, key, Qt.KeyboardModifier.ControlModifier)
    user.until(lambda: user.reading == "Retries")
    QApplication.clipboard().clear()
    found = project.attic.recall("retries")
    assert found.note.body.startswith(f"Unlike `pool_size`:\n```yaml\n{CONFIG}```\n![picture](")
    assert found.citations == ("retry.yaml:1-4", "pool.py::pool_size")
    assert len([*project.path.glob(".attic/attachments/picture-*.png")]) == 1


def test_a_file_dropped_on_a_note_is_attached_and_exported_with_it(user, project, tmp_path):
    (log := tmp_path / "run.log").write_text("ok\n")
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(log)])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    how = (actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    middle = QPointF(user.pane.mapTo(user.window, user.pane.rect().center()))
    for event in (QDragEnterEvent(middle, *how), QDropEvent(middle, *how)):
        QApplication.sendEvent(user.window.windowHandle(), event)
    user.settle()
    assert event.dropAction() == Qt.DropAction.CopyAction
    (name,) = user.pane.note.attachments
    run(user, "export", "list markdown")
    user.window.findChild(QFileDialog).fileSelected.emit(str(tmp_path / "all.md"))
    user.settle()
    user.window.findChild(QFileDialog).reject()
    exported = (tmp_path / "all.md").read_text()
    assert f"[run.log](all-attachments/{name})" in exported
    assert "See [Pool size](#pool-size)." in exported
    assert (tmp_path / "all-attachments" / name).read_text() == "ok\n"


def test_one_picker_sets_kind_and_type_and_words_are_replaced(user, project):
    user.click_note("Pool size")
    user.press("E")
    user.type(" ten, ten")
    user.pane.editor.fields.kind.choose("workaround")
    user.press("Ctrl+H")
    user.type("ten\tten+1")
    user.press("Return")
    assert user.pane.editor.body.text() == "ten+1 connections suffice. ten, ten"
    user.press("Return", "Ctrl+Return", "Ctrl+Z", "Ctrl+Return")
    note = project.attic.note("pool-size")
    assert (note.body, note.type) == ("ten+1 connections suffice. ten+1, ten", "workaround")


def test_tags_in_use_come_first_and_can_be_renamed(user, project):
    user.click_note("Pool size")
    user.press("T")
    user.type("caches")
    assert [each.text for each in user.window.picker.choices] == ["Add #cache", "Add #caches"]
    user.press("Esc")
    user.click_view("db")
    run(user, "rename a tag", "storage")
    assert (user.window.notes.listing.view.value, len(user.titles)) == ("storage", 2)
    assert [item.text for item in user.window.sidebar.items].count("Decisions") == 1


def test_a_tag_that_only_has_tags_below_it_can_be_renamed(user, project):
    project.attic.stash("Nightly.", title="Backups", tags=["ops/backup"])
    user.until(lambda: user.counts.get("ops"))
    user.click_view("ops")
    run(user, "rename a tag", "infra")
    assert (project.attic.note("backups").tags, user.titles) == (("infra/backup",), ["Backups"])


def test_open_tasks_are_one_list_and_are_ticked_in_their_notes(user, project):
    project.attic.stash("- [ ] Ship\n- [x] Test\n- [ ] Tell\n\n```\n- [ ] no\n```", title="Plan")
    project.attic.archive(project.attic.stash("- [ ] Old", title="Old").note.key)
    user.until(lambda: user.counts.get("Tasks") == 2 and user.counts["Archive"])
    user.click_view("Tasks")
    listed = user.window.page.list
    user.press("Tab", "Tab", "Return")
    assert project.attic.note("plan").body.startswith("- [x] Ship")
    assert (listed.toPlainText(), user.counts["Tasks"]) == ("Plan\n☑\tShip\n☐\tTell", 1)
    user.press("Ctrl+Z")
    assert "☐\tShip" in listed.toPlainText()


def test_a_second_window_keeps_its_note_while_the_palette_leads_elsewhere(user, project, tmp_path):
    (other := Project(tmp_path / "other")).attic.stash("Far.", title="Billing runs nightly")
    user.window.workspace.remember(other.path)
    user.click_note("Pool size")
    user.press("Ctrl+Shift+W")
    (second,) = user.window.note_windows
    user.until(second.isActiveWindow)
    user.press("E")
    user.type(" Mostly.")
    user.until(lambda: user.services.background.idle and second.pane.editor.editing.unsaved.changed)
    assert user.pane.banner.isHidden()
    user.activate()
    user.press("Ctrl+K")
    user.type("billing")
    user.press("Return")
    assert (user.window.workspace.title, user.reading) == ("other", "Billing runs nightly")
    project.attic.organising.rename("pool-size", "limit")
    user.until(lambda: second.pane.note.slug == "limit")
    second.pane.save()
    user.settle()
    assert project.attic.note("limit").body == "Ten connections suffice. Mostly."


def test_a_narrow_window_shows_one_pane_at_a_time(user):
    window = user.window
    panes = {"views": window.sidebar, "list": user.list, "note": window.notes.detail}

    def shown():
        return " ".join(name for name, pane in panes.items() if pane.isVisible())

    window.resize(420, 700)
    user.settle()
    assert (window.width(), shown()) == (420, "list")
    user.click_note("Pool size")
    assert (shown(), user.reading) == ("note", "Pool size")
    user.press("Esc")
    assert shown() == "list"
    user.press("Ctrl+E")
    user.type("!")
    assert (shown(), user.pane.editor.body.text()[-1]) == ("note", "!")
    user.click("Show or hide the sidebar")
    assert shown() == "views"
    user.click_view("All notes")
    assert shown() == "list"
    user.press("Ctrl+\\", "Down", "Ctrl+Shift+A")
    assert (shown(), user.counts["Archive"]) == ("views", 0)
    user.press("Ctrl+2")
    assert "views" not in shown()
    window.resize(1000, 700)
    assert shown() == "views list note"
