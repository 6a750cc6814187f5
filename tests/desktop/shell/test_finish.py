from collections import Counter

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from attic import Settings
from attic.actions.browsing.views import Figures
from attic.user.preferences import load_preferences
from attic_app.desktop.shell.actions import key_sequences
from attic_app.desktop.shell.errors import log_path
from attic_app.desktop.shell.views import DESTINATIONS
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
    settings.sections.setFocus()
    user.press("Down", "Tab")
    assert QApplication.focusWidget().accessibleName() == "Editor command"
    user.type("zed {file}")
    user.press("Escape")
    saved = load_preferences(Settings())
    assert (saved.theme, saved.font_size, saved.editor) == ("dark", 18, "zed {file}")


def test_each_section_of_settings_fits_and_the_wheel_changes_nothing(user):
    def scroll_past(parent):
        fields = [*parent.findChildren(QComboBox), *parent.findChildren(QAbstractSpinBox)]
        for field in filter(QWidget.isVisible, fields):
            name = "currentText" if isinstance(field, QComboBox) else "text"
            before, at = field.property(name), QPointF(field.rect().center())
            for step in (120, -120):
                turn = (QPoint(), QPoint(0, step), Qt.MouseButton.NoButton)
                plain = (Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
                QApplication.sendEvent(field, QWheelEvent(at, at, *turn, *plain))
                assert field.property(name) == before
            yield field.accessibleName()

    user.window.resize(900, 600)
    user.press("E")
    passed = set(scroll_past(user.window))
    user.press("Ctrl+,")
    settings = dialog(user)
    rows = [settings.sections.visualItemRect(settings.sections.item(n)) for n in (0, 1)]
    assert not rows[0].intersects(rows[1])
    for _ in range(settings.sections.count()):
        passed |= set(scroll_past(settings))
        (page,) = filter(QWidget.isVisible, settings.findChildren(QScrollArea))
        assert page.widget().size() == page.viewport().size()
        user.press("Down")
    assert {"Kind", "Font size", "Level", "Most notes in a run"} <= passed
    user.press("Escape")


def test_recheck_without_an_agent_leads_to_its_section_of_settings(user):
    user.click_view("Review")
    user.window.page.view.recheck.toggle()
    user.click("Settings", user.window.toast)
    assert dialog(user).sections.currentItem().text() == "Re-checks"
    user.press("Escape")


def test_the_sidebar_can_shrink_before_it_was_laid_out(user):
    sidebar = user.window.sidebar
    sidebar.list.scheduleDelayedItemsLayout()
    sidebar.show_items(sidebar.items[:2], Figures())
    assert sidebar.list.count() == 2


def test_an_error_in_an_override_is_an_error_and_not_a_crash(user):
    class ImportedLater(QWidget):
        __module__ = "attic_app.later"

        def resizeEvent(self, event):
            return [][1]

    sidebar, later = user.window.sidebar, ImportedLater()
    with pytest.raises(IndexError):
        later.grab()
    items, sidebar.items = sidebar.items, sidebar.items[:-1]
    with pytest.raises(IndexError):
        sidebar.list.doItemsLayout()
    sidebar.items = items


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
