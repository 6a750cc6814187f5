import shutil
from collections import Counter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.fake_tokens import token
from tests.support import FIXTURES


def test_the_sidebar_counts_and_filters(user):
    assert (user.counts["All notes"], user.counts["Findings"], user.counts["db"]) == (3, 2, 2)
    user.click_view("db")
    assert user.titles == ["Use Postgres", "Pool size"]
    user.click_view("Findings")
    assert user.titles == ["Cache keys", "Pool size"]


def test_the_sidebar_works_by_keys(user):
    user.click_view("Pinned")
    user.window.sidebar.list.setFocus()
    user.press("Down")
    assert user.titles == ["Use Postgres"]
    assert user.window.sidebar.list.hasFocus()
    user.press("Return")
    assert user.list.hasFocus()


def test_sorting_keeps_the_selection(user, project):
    project.attic.verify("pool-size", stale=True)
    user.until(lambda: user.badges["Pool size"] == "Flagged")
    for sort, first in (("title", "Cache keys"), ("urgency", "Pool size")):
        user.press("Ctrl+K")
        user.type(f"sort by {sort}")
        user.press("Return")
        assert (user.titles[0], user.reading) == (first, "Use Postgres")


def test_everything_on_the_overview_leads_somewhere(user):
    user.press("Ctrl+1")
    ring = user.window.page.ring
    QTest.mouseClick(
        ring, Qt.MouseButton.LeftButton, pos=QPoint(ring.width() - 8, ring.height() // 2)
    )
    assert user.titles == ["Pool size"]
    user.press("Ctrl+1")
    user.click("Findings, 2")
    assert user.titles == ["Cache keys", "Pool size"]
    user.press("Ctrl+1")
    user.click("Cache keys")
    assert user.reading == "Cache keys"
    user.press("Ctrl+1")
    user.click("Use Postgres, because we know it")
    assert user.list.rows.timeline


def test_a_logged_decision_with_no_note_is_still_on_the_timeline(user, project):
    log = project.read(".attic/DECISIONS.md") + "- 2020-01-02 · Use tabs · because of habit\n"
    project.write(".attic/DECISIONS.md", log)
    user.click_view("Decisions")
    user.until(lambda: user.titles == ["Use Postgres", "Use tabs"])
    user.press("J", "P")
    assert "of habit" in user.pane.empty.detail.text()
    assert not user.services.can_undo


def test_review_keys_reach_the_review_and_an_edit_left_there_is_offered_in_the_pane(user, project):
    project.commit("Grow the pool", {"pool.py": "def pool_size():\n    return 20\n"})
    user.until(lambda: user.counts["Review"] == 1)
    user.click_view("Review")
    user.until(lambda: user.window.page.can("edit"))
    user.press("E")
    user.until(lambda: user.window.page.view.is_editing)
    user.type(" Or not.")
    user.press("Escape", "Ctrl+2")
    assert "Unsaved changes" in user.pane.banner.words.text()
    user.press("Ctrl+3")
    user.until(lambda: user.window.page.view.case.ready)
    user.press("Y")
    assert project.attic.note("pool-size").confidence == "verified"
    user.until(lambda: user.counts["Review"] == 0)


def test_health_mends_the_index_links_and_credentials(user, project):
    secret = token()
    project.attic.stash("See [[pool-sise|the pool]] and [[retry-rules]].", title="Links")
    project.attic.stash(f"It was {secret} then.", title="Leak", force=True)
    project.write(
        ".attic/items/loose.md", "---\ntitle: Loose\nkind: note\ndate: 2024-01-01\n---\n\nx\n"
    )
    user.until(lambda: "Loose" in user.titles)
    user.click_view("Health")
    user.click("Fix 1 automatically")
    assert "items/loose.md" in project.read(".attic/INDEX.md")
    user.click("Redact")
    assert secret not in project.read(".attic/items/leak.md")
    user.click("Link to pool-size")
    assert "[[pool-size|the pool]]" in project.attic.note("links").body
    user.click("Write that note")
    user.type("Three times.")
    user.press("Ctrl+Return")
    user.click_view("Health")
    assert project.attic.note("retry-rules").body == "Three times."
    assert user.window.page.empty.title.text() == "All is well"


def test_a_store_from_1_6_opens_with_the_librarys_verdicts(start, repo):
    shutil.copytree(FIXTURES / "flask-store", repo.path / ".attic")
    live = [note for note in repo.attic.notes().notes if not note.archived]
    user = start(repo)
    user.until(lambda: len(user.badges) == 13)
    assert Counter(user.badges.values()) == Counter(v.label for v in repo.attic.judge(live))
    user.until(lambda: user.counts["Archive"] == 1)
