import os
import shutil
from pathlib import Path

import pytest

from attic import Attic, NotFound, StorageError
from tests.support import Project


def test_a_subfolder_finds_the_store_above_it(repo):
    deep = repo.write("a/b/file", "").parent
    assert Attic.find(deep).project == repo.path
    Attic(deep.parent).init()
    assert Attic.find(deep).project == deep.parent


def test_the_search_stops_at_the_git_root(repo):
    Attic(repo.path.parent).init()
    assert Attic.find(repo.path).project == repo.path


def test_without_git_the_search_stops_below_home(home):
    Attic(home).init()
    (deep := home / "code/src").mkdir(parents=True)
    assert Attic.find(deep).project == deep
    Attic(deep.parent).init()
    assert Attic.find(deep).project == deep.parent


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(NotFound, match="nowhere does not exist"):
        Attic(tmp_path / "nowhere")


@pytest.mark.parametrize("retired", ["old.py", "INDEX.md", "archive/old.tar"])
def test_a_foreign_folder_is_refused_by_name_and_left_alone(folder, retired):
    folder.write(f".attic/{retired}", "retired")
    with pytest.raises(StorageError, match=r"\.attic is not an Attic store"):
        folder.attic.stash("Body", slug="a")
    assert os.listdir(folder.path / ".attic") == [retired.split("/")[0]]


def test_a_clone_with_no_items_folder_is_a_store(folder):
    folder.write(".attic/INDEX.md", "# Attic index\n\n")
    assert folder.attic.notes().notes == ()
    assert folder.attic.stash("Body", slug="a").note.slug == "a"


@pytest.mark.parametrize("name", ["", "items", "archive", "INDEX.md", ".local", ".local/lock"])
def test_a_link_never_leads_a_write_outside(folder, tmp_path, name):
    (outside := tmp_path / "outside").mkdir()
    link = folder.path / ".attic" / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(outside / "file" if name in ("INDEX.md", ".local/lock") else outside)
    with pytest.raises(StorageError, match="symbolic link"):
        folder.attic.stash("Body", slug="a")
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize("name", ["../../README", "items/../../README.md", "/etc/hostname"])
def test_a_name_never_leaves_the_store(repo, name):
    repo.attic.init()
    with pytest.raises(NotFound):
        repo.attic.note(name)


def test_our_local_folder_ignores_itself(repo):
    repo.attic.stash("Body", slug="a")
    assert ".local" not in repo.git("status", "--porcelain", "--untracked-files=all")


@pytest.mark.parametrize("project", [".", "api"])
@pytest.mark.parametrize("leftover", [False, True])
def test_a_store_that_a_sparse_checkout_hides_is_named_and_never_begun_anew(
    repo, project, leftover
):
    inner = Project(repo.path / project)
    inner.attic.stash("Ten.", title="Pool size")
    inner.commit(files={"src/pool.py": ""})
    repo.git("sparse-checkout", "init", "--cone")
    repo.git("sparse-checkout", "set", (Path(project) / "src").as_posix())
    shutil.rmtree(inner.store.root, ignore_errors=True)
    if leftover:  # some versions of git leave what is ignored
        inner.write(".attic/.local/.gitignore", "*\n")
    attic, folder = Attic.find(inner.path / "src"), (Path(project) / ".attic").as_posix()
    for attempt in (attic.init, attic.notes, lambda: attic.stash("New.", title="Another")):
        with pytest.raises(StorageError, match=f"`git sparse-checkout add {folder}`"):
            attempt()
    assert not (inner.store.root / "items").exists()
    assert "sparse checkout" in attic.check().summary
    repo.git("sparse-checkout", "add", folder)
    assert attic.note("pool-size").body == "Ten."


def test_a_sparse_checkout_that_hides_no_store_can_begin_one(repo):
    repo.commit(files={"near/a": "", "far/b": ""})
    repo.git("sparse-checkout", "set", "near")
    assert Attic.find(repo.path / "near").init() == repo.path / ".attic"
