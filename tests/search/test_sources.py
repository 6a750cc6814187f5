import pytest

from attic.actions.recall import answers
from attic.errors import NotFound
from attic.files import remove_folder
from attic.search.searcher import Searcher
from attic.search.sources import known_stores
from attic.user.preferences import remember_project
from tests.search.notes import Notes
from tests.support import Project


def add_worktree(repo, name, *options):
    path = repo.path.parent / name.replace("/", "-")
    repo.git("worktree", "add", "--quiet", *(options or ("-b", name)), path)
    return Project(path)


def found(notes, query, **options):
    return sorted((hit.slug, hit.branch) for hit in notes.search(query, **options).hits)


@pytest.fixture
def main(repo):
    notes = Notes(repo)
    notes.put("shared", "walrus")
    repo.commit()
    return notes


def test_a_note_only_in_a_sibling_worktree_is_found_with_its_branch(repo, main):
    agent = Notes(add_worktree(repo, "agent/pool"))
    agent.put("theirs", "A walrus of theirs.")
    agent.put("shared", "walrus badger")
    main.put("ours", "walrus")
    assert found(main, "walrus") == [("ours", None), ("shared", None), ("theirs", "agent/pool")]
    assert found(agent, "walrus") == [("ours", "main"), ("shared", None), ("theirs", None)]
    assert found(main, "badger") == found(main, "theirs", worktrees=False) == []
    (hit,) = main.search("theirs").hits
    assert (hit.store.project, hit.snippet) == (agent.store.project, "A walrus of theirs.")
    assert answers(main.store, "theirs").sure == []


def test_a_note_is_listed_once_however_many_worktrees_hold_it(repo, main):
    for name in ("one", "two"):
        Notes(add_worktree(repo, name)).put("theirs", "walrus")
    (main.store.root / "items/shared.md").unlink()
    main.put("shared", "walrus", place="archive")
    assert found(main, "walrus") == [("shared", None), ("theirs", "one")]
    main.put("theirs", "walrus")
    assert found(main, "walrus") == [("shared", None), ("theirs", None)]


def test_worktrees_come_and_go_under_an_open_searcher(repo, main):
    searcher = main.searcher()
    agent = Notes(add_worktree(repo, "loose", "--detach"))
    agent.put("theirs", "badger")
    searcher.refresh()
    ranking, id = searcher.search("badger"), searcher.id_of(agent.store, "items/theirs.md")
    assert ranking.ids == [id]
    assert ranking.source(id).branch == f"detached at {repo.git('rev-parse', 'HEAD')[:7]}"
    remove_folder(agent.project.path)
    searcher.refresh()
    assert searcher.search("badger").ids == []
    assert len(main.index_files("manifest")) == 1


def test_a_worktree_with_no_store_searches_its_siblings(repo):
    bare = add_worktree(repo, "agent")
    with pytest.raises(NotFound, match="attic init"):
        bare.attic.search("walrus")
    Notes(repo).put("ours", "walrus")
    assert [hit.branch for hit in bare.attic.search("walrus").hits] == ["main"]


def test_a_project_in_a_subfolder_finds_the_same_subfolder(repo):
    inner = Notes(Project(repo.path / "api"))
    agent = add_worktree(repo, "agent")
    Notes(Project(agent.path / "api")).put("inner", "walrus")
    Notes(agent).put("outer", "walrus")
    assert found(inner, "walrus") == [("inner", "agent")]


def test_known_projects_are_ranked_as_one_collection(notes, tmp_path):
    other = Notes(Project(tmp_path / "other"))
    for project in (other.project.path, tmp_path / "gone", tmp_path, notes.project.path):
        remember_project(notes.store.settings, project)
    notes.put("same", "A walrus.")
    other.put("same", "A walrus.")
    other.put("best", "A walrus.", title="Walrus")
    stores = known_stores(notes.store)
    assert [store.project for store in stores] == [notes.project.path, other.project.path]
    hits = notes.search("walrus", all_projects=True).hits
    assert [hit.slug for hit in hits] == ["best", "same", "same"]
    assert hits[1].score == hits[2].score
    assert {hit.store.project.name for hit in hits[1:]} == {"project", "other"}


def test_another_project_that_cannot_be_read_is_a_warning(notes, tmp_path):
    other = Project(tmp_path / "other")
    other.write(".attic/retired.c", "")
    notes.put("1", "walrus")
    searcher = Searcher([notes.store, other.store])
    searcher.refresh()
    assert searcher.search("walrus").ids == ["items/1.md"]
    assert "not an Attic store" in searcher.warnings[0]
