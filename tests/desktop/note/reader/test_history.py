from PySide6.QtCore import Qt


def changed(desk):
    return [row.kind + row.text for row in desk.pane.history.diff.code.rows if row.changed]


def test_versions_are_compared_and_one_is_restored(desk):
    desk.add("Five.", hook="Size")
    desk.project.attic.edit("pool", body="Ten.", tags=["db"])
    desk.project.attic.edit("pool", body="Twenty.")
    desk.open()
    desk.pane.show_history()
    desk.settle()
    assert changed(desk) == ["-Ten.", "+Twenty."]
    assert not desk.pane.history.restore_button.isEnabled()
    desk.key(Qt.Key.Key_Down)
    assert changed(desk) == ["+tags: db", "-Five.", "+Ten."]
    desk.press("Compared with now")
    assert changed(desk) == ["-Twenty.", "+Ten."]
    desk.press("Full text")
    assert desk.pane.history.text.toPlainText() == "Ten."
    desk.press("Restore")
    assert desk.on_disk().body == "Ten."
    assert desk.page.isVisible()
    assert "Ten." in desk.page.toPlainText()
    desk.services.undo()
    desk.settle()
    assert desk.on_disk().body == "Twenty."


def test_a_change_made_by_another_editor_can_be_taken_back(desk):
    file = desk.add("Five.").file
    desk.project.write(file, desk.project.read(file).replace("\nFive.", "\nOops."))
    desk.open()
    desk.pane.show_history()
    desk.settle()
    desk.key(Qt.Key.Key_Down)
    desk.press("Restore")
    assert desk.on_disk().body == "Five."


def test_a_note_with_no_past_says_so(desk):
    desk.read("Five.")
    desk.pane.show_history()
    desk.settle()
    assert desk.pane.history.empty.isVisible()
    desk.key(Qt.Key.Key_Escape)
    assert desk.page.hasFocus()
