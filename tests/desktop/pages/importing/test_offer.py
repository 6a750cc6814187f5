import pytest

from tests.desktop.shell import conftest as shell
from tests.fake_tokens import token
from tests.support import Project

start = shell.start


@pytest.fixture
def remembering(repo):
    """No attic yet, and two memories, one about code that has changed since."""
    memories = {
        ".serena/memories/pool.md": "`pool_size` is ten.",
        ".serena/memories/style.md": "Tabs.",
    }
    repo.commit(files={"pool.py": shell.POOL, **memories})
    repo.commit(files={"pool.py": shell.POOL.replace("10", "20")})
    return repo


def view(user):
    return user.window.navigator.place.view.name


def listed(user):
    return {item.text: item.number for item in user.window.sidebar.items}


def previewed(user):
    user.until(lambda: view(user) == "import")
    user.until(lambda: all(card.plan for card in user.window.page.cards.values()))
    return list(user.window.page.cards.values())


def test_a_project_with_no_attic_opens_on_the_offer_and_ends_on_its_stale_notes(start, remembering):
    remembering.write(".serena/memories/ci.md", token())
    user = start(remembering)
    (card,) = previewed(user)
    assert card.status.text() == "1 of 2 notes needs a second look."
    assert card.reasons.isVisible()
    assert "ci.md: Line 1 looks like a credential" in card.reasons.text()
    assert not (remembering.path / ".attic").exists()
    user.click("Import 2 notes")
    user.until(lambda: listed(user)["Review"] == 1 and "Import" not in listed(user))
    assert view(user) == "review"
    user.press("Ctrl+Z")
    assert [note.archived for note in remembering.attic.notes().notes] == [True, True]
    user.until(lambda: listed(user).get("Import") == 1)


def test_a_project_with_notes_is_not_interrupted_and_a_refusal_lasts(start, remembering):
    remembering.attic.stash("Mine.", title="Mine")
    user = start(remembering)
    user.until(lambda: listed(user).get("Import") == 1)
    assert view(user) == "all"
    user.click_view("Import")
    user.click("No thanks")
    assert (view(user), "Import" in listed(user)) == ("all", False)
    user.quit()
    assert "Import" not in listed(start(remembering))


def test_a_chosen_folder_fits_a_small_window_and_an_overtaken_plan_is_made_again(start, folder):
    folder.write("wiki/a.md", "<b>A</b>")
    user = start(folder)
    user.window.resize(900, 600)
    user.window.context.actions["import"].trigger()
    user.window.page.add_folder(folder.path / "wiki")
    (card,) = previewed(user)
    assert (user.window.width(), user.window.height()) == (900, 600)
    folder.attic.stash("Mine.", slug="a")
    user.click("Import 1 note")
    assert "nothing was written" in card.status.text()
    user.click("Try again")
    user.click("Import 1 note")
    assert view(user) == "all"
    assert [note.body for note in folder.attic.notes().notes] == ["Mine.", "<b>A</b>"]


def test_one_project_is_never_offered_the_folders_of_another(start, remembering, tmp_path):
    other = Project(tmp_path / "other")
    user = start(other)
    user.window.context.actions["import"].trigger()
    user.window.projects.open(remembering.path)
    assert len(previewed(user)) == 1
    user.window.projects.open(other.path)
    user.settle()
    assert (view(user), user.window.page.cards) == ("import", {})
