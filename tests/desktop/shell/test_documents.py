"""A project's own documents, with no import and no attic."""

import pytest

from attic.catalog import follower

GUIDE = "# Guide\n\nThe zeppelin is moored in `dock/moor.py`.\n"


@pytest.fixture
def guided(repo):
    repo.commit("Add", {"dock/moor.py": "def moor():\n    return 1\n", "CLAUDE.md": GUIDE})
    repo.git("mv", "dock/moor.py", "dock/berth.py")
    repo.commit("Rename")
    return repo


def test_a_repository_with_no_attic_opens_on_its_findings(start, guided, monkeypatch):
    monkeypatch.setattr(follower, "_FEW_BYTES", 0)  # so that a worker checks it
    user = start(guided)
    user.until(lambda: user.window.navigator.place.view.name == "review")
    view = user.window.page.view
    user.until(lambda: view.case.is_up and view.case.veil.seen)
    assert (user.counts["Review"], user.counts["Project docs"]) == (1, 2)
    user.press("F")
    user.until(lambda: user.counts["Review"] == 0)
    assert guided.read("CLAUDE.md") == GUIDE.replace("moor.py", "berth.py")
    user.press("Ctrl+Z")
    user.until(lambda: user.counts["Review"] == 1)
    assert not (guided.path / ".attic").exists()


def test_a_document_is_searched_read_edited_and_followed(start, guided):
    guided.attic.stash("A zeppelin floats.", title="Airships")
    user = start(guided)
    user.until(lambda: user.window.workspace.document_indexing.searcher)
    user.search("zeppelin")
    assert user.titles == ["Airships", "CLAUDE.md"]
    user.click_view("Project docs")
    assert user.badges == {"CLAUDE.md": "Outdated", "README.md": "No evidence"}
    page = user.pane.reader.page
    assert [each.cursor.selectedText() for each in page.extraSelections()] == ["dock/moor.py"]
    assert not user.window.context.actions["archive"].isEnabled()
    user.click("Fix")
    user.until(lambda: user.badges.get("CLAUDE.md") == "Current")
    user.press("E")
    user.type(" Mind it.")
    user.click("Save")
    assert guided.read("CLAUDE.md").endswith("`dock/berth.py`. Mind it.\n")
    guided.write("AGENTS.md", "Be kind.\n")
    guided.write("CLAUDE.md", GUIDE)
    user.until(lambda: "AGENTS.md" in user.titles and user.badges.get("CLAUDE.md") == "Outdated")


def test_an_imported_copy_asks_for_its_source_and_one_answer_does_for_both(start, guided):
    guided.json("import", "CLAUDE.md")
    user = start(guided)
    user.click_view("Review")
    view = user.window.page.view
    user.until(lambda: not view.backlog.busy and view.case.is_up and view.case.sources)
    assert (user.counts["Review"], [line.cases[0].is_document for line in view.queue.lines]) == (
        1,
        [False],
    )
    user.press("Y")
    user.until(lambda: user.counts["Review"] == 0 and not view.backlog.busy)
    assert guided.attic.check().is_clean
