"""History, drafts and unsaved text follow their project, and go to no other."""

import shutil
from dataclasses import replace

import pytest

from attic import Attic, Settings
from attic.actions import history as versions
from attic.actions.drafts import pending
from attic.actions.editing.unsaved import begin, keep, left_unsaved
from attic.actions.undo import undo
from attic.agents.location import locate
from attic.files import remove_folder
from attic.user import birth, usage
from tests.support import Project, propose


def work_in(project):
    project.attic.stash("Precious", slug="n")
    typed = begin(project.attic.edit("n", body="Oops").note)
    propose(project.store, lambda attic: attic.stash("Proposed", slug="d"))
    keep(project.store, replace(typed, form=replace(typed.form, body="Typed")))
    usage.record(project.store, ["n"], usage.RECALLED)
    return project


def kept(project):
    store = project.store
    return len(versions.log(store)), len(pending(store)), len(left_unsaved(store))


def assert_has_it_all(project):
    assert kept(project) == (2, 1, 1)
    assert usage.counts(project.store)["n"].recalled == 1
    assert pending(project.store)[0].worktree == str(project.path)
    assert undo(project.store)[0].note.body == "Precious"


def rename(project, target):
    target.parent.mkdir(exist_ok=True)
    return Project(project.path.rename(target))


def copy(project, target):
    return Project(shutil.copytree(project.path, target, symlinks=True))


def carry(project, target):
    """What `mv` does between file systems."""
    moved = copy(project, target)
    remove_folder(project.path)
    return moved


def add_worktree(repo, path):
    repo.git("worktree", "add", "--quiet", path)
    return Project(path)


@pytest.fixture(params=["folder", "repo"])
def project(request):
    return work_in(request.getfixturevalue(request.param))


@pytest.mark.parametrize("move", [rename, carry])
def test_it_follows_a_move_and_the_old_path_gets_nothing(project, tmp_path, move):
    moved = move(project, tmp_path / "elsewhere/moved")
    newcomer = Project(project.path).init_git()
    assert kept(newcomer) == (0, 0, 0)
    newcomer.attic.stash("Mine", slug="n")
    assert_has_it_all(move(moved, tmp_path / "again"))
    assert kept(newcomer) == (1, 0, 0)


@pytest.mark.parametrize("move", [rename, carry])
def test_it_follows_where_the_file_system_keeps_no_birth(project, tmp_path, monkeypatch, move):
    monkeypatch.setattr(birth, "_statx_birth", lambda _: 0)
    assert kept(copy(project, tmp_path / "copy")) == (0, 0, 0)
    assert_has_it_all(move(project, tmp_path / "moved"))


def test_a_new_project_in_place_of_a_deleted_one_gets_nothing(project):
    held = project.store
    assert pending(held)
    remove_folder(project.path)
    assert kept(Project(project.path)) == (0, 0, 0)
    assert pending(held) == []


def test_another_clone_at_the_path_gets_nothing(repo, tmp_path):
    work_in(repo).commit()
    repo.git("clone", "--quiet", "--bare", ".", tmp_path / "origin")
    for entry in repo.path.iterdir():
        remove_folder(entry) if entry.is_dir() else entry.unlink()
    repo.git("clone", "--quiet", tmp_path / "origin", ".")
    assert kept(repo) == (0, 0, 0)


def test_it_follows_git_init_and_reaches_new_worktrees(folder, tmp_path):
    work_in(folder).init_git().commit()
    assert_has_it_all(folder)
    assert kept(add_worktree(folder, tmp_path / "side"))[:2] == (3, 1)
    assert "identity" not in folder.git("ls-files")


def test_it_follows_git_init_above_it(tmp_path):
    inner = work_in(Project(tmp_path / "outer/inner"))
    Project(tmp_path / "outer").init_git()
    assert_has_it_all(inner)


def test_it_outlasts_a_new_repository(repo):
    remove_folder(work_in(repo).path / ".git")
    assert_has_it_all(repo.init_git())


def test_it_outlasts_git_clean_and_then_a_move(repo, tmp_path):
    work_in(repo).git("clean", "-xfdq")
    moved = carry(repo, tmp_path / "moved")
    assert versions.restore_version(moved.store, "n").note.body == "Oops"


@pytest.mark.usefixtures("lasting_birth")
def test_a_draft_for_a_project_with_no_store_follows(folder, tmp_path):
    propose(folder.store, lambda attic: attic.stash("Proposed", slug="d"))
    assert not folder.store.exists()
    assert kept(rename(folder, tmp_path / "moved").init_git()) == (0, 1, 0)


def test_a_subfolder_has_its_own_which_follows_it(repo, tmp_path):
    inner = work_in(Project(repo.path / "api"))
    repo.commit()
    assert kept(repo) == kept(copy(inner, repo.path / "web")) == (0, 0, 0)
    moved = rename(inner, repo.path / "packages/api")
    newcomer = Project(repo.path / "api")
    assert kept(newcomer) == (0, 0, 0)
    assert kept(moved) == (2, 1, 1)
    assert kept(newcomer) == (0, 0, 0)
    assert_has_it_all(Project(carry(repo, tmp_path / "moved").path / "packages/api"))


def test_it_follows_the_contents_into_another_folder(project, tmp_path):
    moved = Project(tmp_path / "moved")
    for entry in project.path.iterdir():
        entry.rename(moved.path / entry.name)
    assert_has_it_all(moved)
    assert kept(project) == (0, 0, 0)


def test_it_follows_the_store_into_a_subfolder(repo):
    inner = Project(repo.path / "api")
    work_in(repo).store.root.rename(inner.store.root)
    assert_has_it_all(inner)
    assert kept(repo) == (0, 0, 0)


def test_a_first_use_is_enough_to_be_followed(repo, tmp_path):
    repo.write(".attic/items/a.md", "Text")
    usage.record(repo.store, ["a"], usage.RECALLED)
    assert list(usage.counts(carry(repo, tmp_path / "moved").store)) == ["a"]


def test_worktrees_of_a_separate_git_folder_share(folder, tmp_path):
    folder.git("init", "--quiet", "--separate-git-dir", tmp_path / "separate")
    work_in(folder).commit()
    assert kept(add_worktree(folder, tmp_path / "side")) == (2, 1, 0)


def test_each_worktree_keeps_its_own_writes_through_moves(repo, tmp_path):
    side = work_in(add_worktree(repo, tmp_path / "side"))
    repo.attic.stash("Main's", slug="m")
    repo.git("worktree", "move", side.path, tmp_path / "moved")
    assert versions.lost(repo.store) == []
    newcomer = add_worktree(repo, tmp_path / "other/side2")
    repo.git("worktree", "move", newcomer.path, side.path)
    side.attic.stash("The newcomer's", slug="s")
    moved, main = Project(tmp_path / "moved"), rename(repo, tmp_path / "main")
    assert undo(moved.store)[0].note.body == "Precious"  # though its link to git is broken
    main.git("worktree", "repair")
    assert [undo(each.store)[0].note.slug for each in (main, side)] == ["m", "s"]
    assert [len(left_unsaved(each.store)) for each in (main, side, moved)] == [0, 0, 1]


def test_a_worktree_moved_behind_gits_back_still_shares(repo, tmp_path):
    side = rename(add_worktree(work_in(repo), tmp_path / "side"), tmp_path / "moved")
    assert side.store.data_dir == repo.store.data_dir


@pytest.mark.usefixtures("lasting_birth")
def test_a_copy_neither_shares_nor_steals(project, tmp_path):
    twin = copy(project, tmp_path / "twin")
    original = rename(project, tmp_path / "deeper/original")
    assert kept(twin) == (0, 0, 0)
    twin.attic.stash("The copy's", slug="c")
    assert_has_it_all(original)
    remove_folder(original.path)
    assert kept(twin) == (1, 0, 0)


@pytest.mark.usefixtures("lasting_birth")
def test_a_copy_does_not_steal_from_an_original_that_lost_its_store(project, tmp_path):
    twin = copy(project, tmp_path / "twin")
    remove_folder(project.store.root)
    assert kept(twin) == (0, 0, 0)
    assert versions.restore_version(project.store, "n").note.body == "Oops"


def test_a_copy_of_a_worktree_is_not_that_worktree(repo, tmp_path):
    side = work_in(add_worktree(repo, tmp_path / "side"))
    assert kept(copy(side, tmp_path / "twin")) == (0, 0, 0)
    assert_has_it_all(side)


@pytest.mark.usefixtures("lasting_birth")
def test_an_original_that_was_out_of_sight_takes_back_its_own(project, tmp_path):
    twin = copy(project, tmp_path / "twin")
    original = rename(project, tmp_path / ".hidden/original")
    twin.attic.stash("The copy's", slug="c")
    assert_has_it_all(original)
    assert [entry.slugs for entry in versions.log(twin.store)] == [("c",)]


@pytest.mark.parametrize("trick", ["marks", "link", "gitdir", "git link", "commondir"])
def test_a_strangers_folder_cannot_name_another_projects_data(repo, tmp_path, trick):
    name = work_in(repo).store.data_dir.name
    stranger = Project(tmp_path / "stranger")
    stranger.write(".attic/items/a.md", "Theirs")
    stranger.write(".attic/.local/.gitignore", "*\n")
    if trick == "marks":
        for mark in (f"{name}.{'0' * 32}", f"...{'0' * 32}"):
            stranger.write(f".attic/.local/identity/{mark}", "../../elsewhere")
    elif trick == "link":
        (stranger.path / ".attic/.local/identity").symlink_to(repo.store.local / "identity")
    elif trick == "gitdir":
        stranger.write(".git", "gitdir: ../repo/.git\n")
    elif trick == "git link":
        (stranger.path / ".git").symlink_to(repo.path / ".git")
    else:
        stranger.write(".git/HEAD", "ref: refs/heads/main\n")
        stranger.write(".git/commondir", "../../repo/.git\n")
    marks = sorted(repo.path.rglob("*identity/*"))
    assert kept(stranger) == (0, 0, 0)
    stranger.attic.pin("a")
    assert stranger.store.data_dir.parent == repo.store.data_dir.parent
    assert sorted(repo.path.rglob("*identity/*")) == marks
    assert_has_it_all(repo)


def test_two_users_of_one_folder_each_keep_their_own(project, tmp_path):
    theirs = Settings(data_dir=tmp_path / "theirs")
    Attic(project.path, theirs).stash("Theirs", slug="t")
    moved = carry(project, tmp_path / "moved")
    assert len(versions.log(Attic(moved.path, theirs)._store)) == 1
    assert_has_it_all(moved)


def test_reading_writes_nothing_for_a_project_without_data(repo, home):
    repo.write(".attic/items/a.md", "Text")
    before = sorted([*repo.path.rglob("*"), *home.rglob("*")])
    assert kept(repo) == (0, 0, 0)
    assert sorted([*repo.path.rglob("*"), *home.rglob("*")]) == before


def test_a_damaged_record_is_made_again(project):
    (project.store.data_dir / "owners.json").write_text("{")
    assert_has_it_all(project)


def test_what_a_sandbox_kept_in_the_store_follows_a_rename(folder, tmp_path):
    (tmp_path / "file").touch()
    sandboxed = Attic(folder.path, Settings(data_dir=tmp_path / "file/data"))
    sandboxed.stash("One", slug="a")
    propose(sandboxed._store, lambda attic: attic.stash("Proposed", slug="d"))
    assert kept(copy(folder, tmp_path / "twin")) == (0, 0, 0)
    assert kept(rename(folder, tmp_path / "moved")) == (1, 1, 0)


def test_a_move_leaves_no_search_index_behind(project, tmp_path):
    project.attic.search("oops")
    old_cache = project.store.cache_dir
    assert old_cache.exists()
    kept(rename(project, tmp_path / "moved"))
    assert not old_cache.exists()


def test_hooks_agree_through_a_move_and_a_replacement(project, tmp_path):
    def data_for_hooks(each):
        return locate(str(each.path), str(tmp_path / "hooks")).data_dir

    data = str(project.store.data_dir)
    assert data_for_hooks(project) == data
    moved = carry(project, tmp_path / "moved")
    assert data_for_hooks(moved) == data
    newcomer = copy(moved, project.path)
    assert data_for_hooks(newcomer) == str(newcomer.store.data_dir) != data
