from PySide6.QtWidgets import QLabel


def test_the_review_count_leaves_out_snoozed_notes(user, project):
    project.write("pool.py", "def pool_size():\n    return 20\n")
    user.until(lambda: user.counts["Review"] == 1)
    user.click_view("Review")
    user.until(lambda: user.window.page.can("snooze"))
    user.click("Snooze")
    user.until(lambda: user.counts["Review"] == 0)
    user.press("Ctrl+Z")
    user.until(lambda: user.counts["Review"] == 1)


def test_the_overview_does_not_call_snoozed_code_unchanged(user, project):
    project.write("pool.py", "def pool_size():\n    return 20\n")
    user.until(lambda: user.counts["Review"] == 1)
    user.click_view("Review")
    user.until(lambda: user.window.page.can("snooze"))
    user.click("Snooze")
    user.until(lambda: user.counts["Review"] == 0)
    user.click_view("Overview")
    said = user.window.page.attention.findChild(QLabel)
    user.until(said.isVisible)
    assert said.text() == "Nothing is waiting for review."
