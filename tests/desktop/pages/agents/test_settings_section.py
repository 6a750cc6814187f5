from PySide6.QtCore import Qt
from shiboken6 import delete

from attic.agents.choices import choices_path, load_choices
from attic_app.desktop.pages.agents.settings_section import ConnectionsSection, PolicySection
from tests.support import Project


def test_connecting_and_disconnecting_in_either_place(services, show, settle, qtbot, home, repo):
    section = show(ConnectionsSection(services, repo.path))
    claude = section.rows["claude"]

    def click(button):
        settle()
        assert button.isVisible()
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle()

    click(claude.add)
    assert "hook session-start" in (home / ".claude/settings.json").read_text()
    assert (claude.badge.text(), claude.add.isVisible()) == ("Connected", False)
    click(claude.remove)
    assert not (home / ".claude").exists()
    qtbot.keyClick(section.scope, Qt.Key.Key_Down)
    click(section.rows["cursor"].add)
    assert '"command": "attic"' in repo.read(".cursor/mcp.json")
    assert not (home / ".cursor").exists()


def test_a_broken_configuration_is_named_and_left(services, show, settle, home):
    path = Project(home).write(".cursor/mcp.json", "{broken")
    cursor = show(ConnectionsSection(services, None)).rows["cursor"]
    cursor.add.click()
    settle()
    assert "line 1" in cursor.detail.text()
    assert path.read_text() == "{broken"


def test_closing_settings_does_not_stop_a_connection(services, settle, home):
    section = ConnectionsSection(services, None)
    section.rows["codex"].add.click()
    delete(section)
    settle()
    assert (home / ".codex/config.toml").exists()


def test_the_policy_and_level_are_kept(services, show, settle, qtbot):
    section = show(PolicySection(services))
    settle()
    assert [name for name, box in section.rules.items() if box.currentData() == "apply"] == [
        "new",
        "append",
    ]
    qtbot.keyClick(section.rules["edit"], Qt.Key.Key_Up)
    qtbot.keyClick(section.level, Qt.Key.Key_Down)
    settle()
    found = load_choices(services.settings)
    assert (found.default_level, found.at_once) == ("ultra", {"new", "append", "edit"})
    choices_path(services.settings).write_text("[policy")
    qtbot.keyClick(section.level, Qt.Key.Key_Up)
    settle()
    assert "agents.toml" in section.problem.text()
