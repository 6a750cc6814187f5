from PySide6.QtWidgets import QLabel, QScrollArea

from attic_app.desktop.model.workspace import EVERY_PROJECT
from attic_app.desktop.pages.insights import InsightsPanel
from tests.insights.transcripts import Claude
from tests.insights.untended import LONG, note


def overview(user):
    user.click_view("Overview")
    return user.window.findChild(InsightsPanel)


def words(panel):
    return "\n".join(each.text() for each in panel.findChildren(QLabel) if each.isVisible())


def test_a_fix_is_a_click_away_and_so_is_undoing_it(start, folder, home):
    note(folder, "Ask about quotas", "Finance knows.", age=20, tags=("inbox",))
    Claude(folder.path).run("attic recall ask-about-quotas", "x" * 900).save(home / ".claude")
    user = start(folder)
    assert not user.window.findChild(InsightsPanel), "nothing is built before it is asked for"
    panel = overview(user)
    user.until(lambda: "1 note in the inbox" in words(panel))
    assert "costs more than it gives" in words(panel)
    assert "reported by the provider" in words(panel)

    user.settle()
    user.click("File", panel)
    assert (user.toast, folder.attic.note("ask-about-quotas").tags) == (
        "Filed ask-about-quotas",
        (),
    )
    user.until(lambda: "Nothing to suggest" in words(panel))
    user.press("Ctrl+Z")
    assert folder.attic.note("ask-about-quotas").tags == ("inbox",)
    user.until(lambda: "1 note in the inbox" in words(panel))
    user.click("Open", panel)
    user.until(lambda: user.reading == "Ask about quotas")


def test_every_project_is_ranked_together_and_no_title_widens_the_page(start, folder, repo):
    note(folder, "<b>" + "W" * 300, LONG)
    note(repo, "Ask about quotas", "Finance knows.", age=20, tags=("inbox",))
    user = start(folder, repo)
    user.window.resize(900, 600)
    user.window.workspace.choose(EVERY_PROJECT)
    user.settle()
    panel = overview(user)
    user.until(lambda: "2 suggestions" in words(panel))
    user.until(lambda: "project · “<b>WWW" in words(panel))
    user.settle()
    (area,) = (a for a in user.window.findChildren(QScrollArea) if a.isAncestorOf(panel))
    assert area.widget().width() <= area.viewport().width()
    user.click("Split", panel)
    assert [len(each.attic.notes().notes) for each in (folder, repo)] == [2, 1]
    user.click("Undo")
    assert [each.body for each in folder.attic.notes().notes if not each.archived] == [LONG.strip()]
