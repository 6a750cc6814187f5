from attic.catalog.follower import FEW
from tests.support import Project


def lit(user, title):
    rows = user.list.rows
    match = rows.matches[rows.entries[user.titles.index(title)].address]
    return [match.snippet[start:end] for start, end in match.snippet_spans]


def test_the_list_follows_each_key_and_the_note_follows_the_list(user):
    user.until(lambda: user.window.workspace.indexing.searcher)
    user.press("/")
    user.type("conn")
    assert user.titles == ["Pool size"]
    assert lit(user, "Pool size") == ["connections"]
    user.until(lambda: user.reading == "Pool size")
    user.press("Escape")
    assert len(user.titles) == 3
    assert user.list.hasFocus()
    assert user.reading == "Pool size"


def test_letters_in_the_search_field_are_not_commands(user, project):
    user.search("pan ajk?")
    assert user.window.notes.search.text() == "pan ajk?"
    assert project.git("status", "--porcelain") == ""


def test_a_typo_is_corrected_and_says_so(user):
    user.search("conenctions ")
    assert user.titles == ["Pool size"]
    assert "connections" in user.window.notes.list_pane.correction.text()


def test_enter_with_no_match_starts_that_note(user, project):
    user.search("Zeppelin mooring")
    user.press("Return")
    user.type("Tie it twice.")
    user.press("Ctrl+Return")
    assert project.attic.note("zeppelin-mooring").body == "Tie it twice."
    user.until(lambda: user.titles[:1] == ["Zeppelin mooring"])
    assert [entry.title for entry in user.list.selected()] == ["Zeppelin mooring"]
    assert not user.pane.is_editing


def test_a_match_outside_the_view_is_offered_before_a_new_note(user):
    user.click_view("cache")
    user.search("connections")
    assert user.titles == []
    user.press("Return")
    assert user.titles == ["Pool size"]
    assert not user.pane.is_editing


def test_a_facet_narrows_the_search(user):
    user.search("tag:db")
    user.until(user.window.notes.list_pane.facets.isVisible)
    user.click("Narrow to decision")
    assert user.titles == ["Use Postgres"]


def test_is_stale_agrees_with_the_badges(user, project):
    project.write("pool.py", "def pool_size():\n    return 99\n")
    user.until(lambda: user.badges["Pool size"] == "Code changed")
    user.search("is:stale")
    assert user.titles == ["Pool size"]


def test_a_sibling_worktrees_note_is_labelled_and_left_alone(start, project, tmp_path):
    project.git("worktree", "add", "--quiet", "-b", "spike", tmp_path / "spike")
    sibling = Project(tmp_path / "spike")
    sibling.attic.stash("Shard by tenant.", title="Sharding")
    user = start(project)
    user.search("tenant")
    user.press("Return", "P")
    assert user.list.rows.origin(user.list.rows.entries[0]) == ("branch", "spike")
    assert user.reading == "Sharding"
    assert not sibling.attic.note("sharding").pinned


def test_a_large_store_is_read_judged_and_indexed_by_the_worker(start, repo):
    count = FEW * 3
    for number in range(count):
        text = f"---\ntitle: Note {number}\nkind: note\n---\n\nWord{number}x in common.\n"
        repo.write(f".attic/items/note-{number}.md", text)
    user, progress = start(), []
    user.window.workspace.indexing.progressed.connect(lambda *step: progress.append(step))
    user.window.projects.open(repo.path)
    user.until(lambda: len(user.badges) == count)
    user.search("common")
    assert len(user.titles) == count
    assert any(total == count for _, total in progress)
    user.press("Return", "End")
    user.until(lambda: user.list.rows.entries[-1].address in user.list.rows.matches)
    assert lit(user, user.titles[-1]) == ["common"]
