import pytest

from attic.actions.capture.places import personal_folder
from tests.support import Project, propose


@pytest.fixture
def user(start, shop):
    for text in ("First", "Second", "Third"):
        assert shop.json("capture", text)["inbox"]
    user = start(shop)
    user.until(lambda: user.counts["Inbox"] == 3)
    user.click_view("Inbox")
    return user


def waiting(user):
    return [entry.title for entry in user.window.page.captures.list.rows.entries]


def test_one_key_each_clears_it(user, shop):
    assert waiting(user) == ["Third", "Second", "First"]
    user.press("F", "A", "T")
    user.type("d")
    user.press("Return")
    assert shop.attic.note("third").tags == ()
    assert shop.attic.note("second").archived
    assert shop.attic.note("first").tags == ("db",)
    assert user.window.page.captures.empty.isVisible()
    assert user.counts["Inbox"] == 0
    user.press("Ctrl+Z")
    user.until(lambda: waiting(user) == ["First"])


def test_several_are_merged_into_a_note_as_one_step(user, shop):
    user.press("J", "Shift+Down", "G")
    user.type("cache")
    user.press("Return")
    body = shop.attic.note("cache-keys").body
    assert ("Second" in body, "First" in body, waiting(user)) == (True, True, ["Third"])
    user.press("Ctrl+Z")
    user.until(lambda: len(waiting(user)) == 3)
    assert shop.attic.note("cache-keys").body == "Pages are cached by locale."


def test_personal_captures_show_beside_any_project_and_move_into_it(start, shop, folder):
    folder.json("capture", "From nowhere")
    user = start(shop)
    user.until(lambda: user.counts["Inbox"] == 1)
    user.click_view("Inbox")
    user.press("M", "Return")
    personal = Project(personal_folder(user.services.settings))
    assert (shop.attic.note("from-nowhere").tags, waiting(user)) == ((), [])
    assert list(personal.path.rglob("from-nowhere.md")) == []
    user.press("Ctrl+Z")
    user.until(lambda: waiting(user) == ["From nowhere"])
    assert list(shop.path.rglob("from-nowhere.md")) == []
    project = user.window.inbox.projects[str(shop.store.project)]
    user.until(lambda: not any("from-nowhere" in key for key in project.snapshot.entries))


def test_a_write_that_fails_leaves_the_capture_in_the_list(user, shop):
    shop.write(".attic/archive", "In the way")
    user.press("A")
    assert "Cannot" in user.toast
    assert len(user.window.inbox.captures) == 3


def test_drafts_are_counted_and_shown(user, shop):
    propose(shop.store, lambda attic: attic.edit("cache-keys", body="By user."), author="agent")
    user.until(lambda: user.counts["Inbox"] == 4)
    user.press("D")
    user.press("A")
    assert shop.attic.note("cache-keys").body == "By user."
    user.until(lambda: user.counts["Inbox"] == 3)
