from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut

from attic.actions.editing.unsaved import left_unsaved
from tests.desktop.pane_support import CONTROL
from tests.fake_tokens import token


def test_a_note_is_written_by_keyboard_alone(desk, qtbot):
    desk.project.commit(files={"pool.py": "SIZE = 5\n"})
    desk.add("Elsewhere.", title="Other", tags=["database"])
    desk.write_new()
    desk.type("Pool\tp\tdat")
    desk.key(Qt.Key.Key_Return)
    desk.type("Slow Start\tpool.py:1")
    desk.key(Qt.Key.Key_Return)
    assert not desk.editor.fields.hook.isVisible()
    desk.press("Summary…")
    desk.type("Keep it at five")
    assert desk.editor.fields.hook_count.text() == "15/100"
    desk.type("\tSee [[oth\n\n- a\nb")
    desk.key(Qt.Key.Key_Return, CONTROL)
    note = desk.on_disk()
    assert (note.kind, note.type, note.tags) == ("plan", None, ("database", "slow-start"))
    assert (note.hook, note.files) == ("Keep it at five", ("pool.py",))
    assert note.body == "See [[other]]\n- a\n- b"
    assert (desk.pane.is_editing, desk.pane.note.key, desk.page.hasFocus()) == (
        False,
        note.key,
        True,
    )
    assert left_unsaved(desk.project.store) == []


def test_a_letter_on_a_drop_down_is_not_the_windows_shortcut(desk):
    desk.edit("Text.")
    pinned = []
    QShortcut(Qt.Key.Key_P, desk.pane, lambda: pinned.append(True))
    desk.editor.fields.kind.setFocus()
    desk.type("p")
    assert (desk.editor.fields.kind.currentText(), pinned) == ("Plan", [])


def test_saving_twice_without_closing_makes_one_note(desk):
    desk.write_new("Pool")
    desk.type("One ")
    desk.pane.save()
    desk.type("two ")
    desk.pane.save()
    desk.settle()
    assert (desk.editor.body.text(), desk.editor.status.text()) == ("One two ", "Saved")
    assert [note.body for note in desk.project.attic.notes().notes] == ["One two"]
    assert left_unsaved(desk.project.store) == []


def test_saving_with_no_change_leaves_the_file_alone(desk):
    text = "---\ntitle:   Odd\ntags: [A B, c]\n---\n\n\nText\xa0\u2029here.\n\n"
    desk.project.write(".attic/items/pool.md", text)
    desk.open()
    desk.press("Edit")
    desk.press("Save")
    assert (desk.pane.is_editing, desk.project.read(".attic/items/pool.md")) == (False, text)


def test_a_template_sets_the_type_and_the_cursor(desk, qtbot):
    desk.write_new("Pool")
    menu = desk.editor.template_menu
    menu.popup(desk.pane.pos())
    (action,) = (each for each in menu.actions() if each.text() == "Failed approach")
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    desk.type("A larger pool.")
    desk.press("Save")
    note = desk.on_disk()
    assert (note.type, note.hook) == ("failed-approach", "A larger pool.")
    assert note.body.startswith("## Tried\n\nA larger pool.\n\n## Result")


def test_the_preview_follows_the_typing(desk, qtbot):
    desk.edit("Text.")
    desk.press("Live preview")
    desk.type(" **More**")
    qtbot.waitUntil(lambda: desk.editor.preview.toPlainText() == "Text. More")


def test_a_credential_stops_the_save_until_one_click_removes_it(desk):
    desk.edit("Text.")
    desk.type(f"\n{token()}")
    desk.press("Save")
    assert desk.on_disk().body == "Text."
    assert "Not saved" in desk.editor.notices.secret.words.text()
    desk.press("Redact")
    desk.press("Save")
    assert desk.on_disk().body == "Text.\nREDACTED"
    kept = [path for path in desk.project.store.data_dir.rglob("*") if path.is_file()]
    assert not any(token().encode() in path.read_bytes() for path in kept)


def test_a_credential_in_the_title_is_redacted_too(desk):
    desk.write_new(f"Key {token()}")
    desk.type("Text.")
    desk.press("Redact all")
    desk.press("Save")
    assert desk.on_disk("key-redacted").title == "Key REDACTED"


def test_what_is_no_secret_can_be_saved_once_refused(desk):
    desk.edit("Text.")
    desk.type(f" {token()}")
    assert not desk.buttons("It is no secret: save")
    desk.press("Save")
    desk.press("It is no secret: save")
    assert token() in desk.on_disk().body
    assert "Not saved" not in desk.editor.notices.secret.words.text()
    assert not desk.buttons("It is no secret: save")


def test_a_file_brought_to_a_project_document_is_refused_in_words(desk):
    desk.project.write("CLAUDE.md", "Rules.\n")
    desk.open_document("CLAUDE.md")
    desk.press("Edit")
    desk.pane.attach([desk.project.path / "CLAUDE.md"])
    desk.settle()
    assert desk.editor.body.text().strip() == "Rules."
    assert [toast.tone for toast in desk.services.toasts] == ["warning"]


def test_a_likely_duplicate_is_offered_and_opening_it_keeps_the_text(desk):
    body = "The pgbouncer pool is exhausted by idle workers."
    desk.add(body, title="Pool exhausted by idle workers", slug="first")
    desk.write_new("Idle workers exhaust the pool")
    desk.type(body)
    desk.press("Open it")
    assert desk.pane.note.slug == "first"
    desk.press("Continue")
    assert desk.editor.body.text() == body


def test_find_in_the_editor_selects_the_match(desk):
    desk.edit("One needle here.")
    desk.pane.find()
    desk.type("NEEDLE")
    desk.key(Qt.Key.Key_Escape)
    desk.type("pin")
    assert desk.editor.body.text() == "One pin here."


def test_a_text_too_large_to_edit_keeps_every_byte_when_its_title_changes(desk):
    desk.edit(body := "word " * 10_000 + "end")
    desk.type("ignored")
    desk.editor.fields.title.setFocus()
    desk.type("Big ")
    desk.press("Save")
    assert (desk.on_disk().title, desk.on_disk().body) == ("Big Pool", body)


def test_many_citations_are_folded_away_and_kept(desk):
    names = [f"part{number}.py" for number in range(9)]
    desk.project.commit(files=dict.fromkeys(names, "x = 1\n"))
    desk.edit("Text.", files=names)
    desk.press("Remove part0.py")
    assert not desk.buttons("Remove part8.py")
    desk.key(Qt.Key.Key_Return, CONTROL)
    assert desk.on_disk().files == tuple(names[1:])
    desk.press("Edit")
    desk.press("4 more")
    assert desk.buttons("Remove part8.py")
