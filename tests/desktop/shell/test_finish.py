from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
)

from attic import Settings
from attic.preferences import load_preferences
from attic_app.desktop.actions import key_sequences
from attic_app.desktop.errors import log_path
from attic_app.desktop.pages import DESTINATIONS
from tests.fake_tokens import token


def dialog(user):
    user.until(QApplication.activeModalWidget)
    shown = QApplication.activeModalWidget()
    shown.activateWindow()
    user.until(shown.isActiveWindow)
    return shown


def test_settings_apply_at_once_and_are_saved(user):
    height = user.list.rowHeight(0)
    user.press("Ctrl+,")
    settings = dialog(user)
    user.click("Dark", settings)
    assert user.window.grab().toImage().pixelColor(400, 500).lightness() < 60
    settings.findChild(QComboBox).setFocus()
    user.press("End")
    assert user.list.rowHeight(0) > height
    settings.findChild(QLineEdit).setFocus()
    user.type("zed {file}")
    user.press("Escape")
    saved = load_preferences(Settings())
    assert (saved.theme, saved.font_size, saved.editor) == ("dark", 18, "zed {file}")


def test_no_key_has_two_commands(user):
    commands = [command for command in user.window.commands.commands.values() if command.bound]
    keys = Counter(key.toString() for command in commands for key in key_sequences(command))
    assert [key for key, uses in keys.items() if uses > 1] == []


def test_the_help_and_the_palette_come_from_the_table(user):
    commands = user.window.commands
    user.press("Ctrl+K")
    user.type(">")
    offered = {choice.text.removeprefix("Go to ") for choice in user.window.picker.choices}
    enabled = {a.text().removeprefix("Go to ") for a in commands.by_id.values() if a.isEnabled()}
    assert enabled - offered == {"Command palette…"}
    user.press("Escape", "?")
    said = {label.text() for label in dialog(user).findChildren(QLabel)}
    assert {c.text.rstrip("…") for c in commands.commands.values() if c.keys} <= said
    user.press("Escape")


def test_every_view_fits_900_by_600_and_names_its_controls(user):
    user.window.resize(900, 600)
    for destination in DESTINATIONS:
        user.click_view(destination.title)
        assert (user.window.width(), user.window.height()) == (900, 600)
        for kind in (QAbstractButton, QLineEdit, QAbstractItemView):
            for control in filter(kind.isVisible, user.window.findChildren(kind)):
                words = control.text() if kind is QAbstractButton else ""
                assert control.accessibleName() or words, (destination.name, control)


def test_a_screen_reader_hears_the_badge(user):
    said = user.list.rows.index(2).data(Qt.ItemDataRole.AccessibleTextRole)
    assert said.startswith("Pool size, Current, finding, ")


def test_an_unexpected_error_is_logged_and_shown_and_the_editor_stays(user, project):
    secret = token()
    user.press("E")
    user.type("Unsaved words ")

    def fail():
        raise KeyError(secret)

    user.services.background.read(fail)
    user.until(lambda: user.window.errors.dialog)
    logged = log_path(Settings()).read_text()
    assert "KeyError" in logged
    assert secret not in logged
    assert "KeyError" in user.window.errors.dialog.details.toPlainText()
    kept = [file for file in project.store.data_dir.rglob("*") if file.is_file()]
    assert any(b"Unsaved words" in file.read_bytes() for file in kept)
    user.click("Carry on")
    assert user.pane.is_editing
    user.crashes.clear()
