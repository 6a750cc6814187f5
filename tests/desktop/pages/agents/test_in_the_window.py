from PySide6.QtWidgets import QApplication

from attic.actions.history import log


def test_a_draft_from_the_command_line_is_approved_and_then_undone(start, shop):
    user = start(shop)
    shop.json("edit", "pool-size", "--title", "The pool holds twenty", "--draft")
    user.until(lambda: user.counts["Inbox"] == 1)
    user.click_view("Inbox")
    user.press("A")
    assert shop.attic.note("pool-size").title == "The pool holds twenty"
    user.until(lambda: user.counts["Inbox"] == 0)
    user.click_view("Activity")
    user.press("U")
    assert [entry.action for entry in log(shop.store)] == ["undo", "edit", "stash"]
    user.press("O")
    assert user.reading == "The pool is fixed at ten"


def test_an_agent_is_connected_from_settings(start, shop, home):
    user = start(shop)
    user.click_view("Activity")
    user.window.page.view.empty.button.click()
    user.settle()
    dialog = QApplication.activeModalWidget()
    user.click("Connect OpenCode", dialog)
    assert '"--agent"' in (home / ".config/opencode/opencode.json").read_text()
    dialog.close()
