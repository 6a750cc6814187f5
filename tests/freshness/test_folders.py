import pytest

from attic.freshness.explain.showing import show
from tests.freshness.helpers import POOL, place, ruling, stash, status, verdict, write_old_note


@pytest.fixture(params=["anchored", "by revision"])
def cited(request, repo):
    revision = repo.commit(files={"src/pool.py": POOL, "src/a/b.txt": "b\n", ".gitignore": "*.o\n"})
    if request.param == "anchored":
        stash(repo, "src/")
    else:
        write_old_note(repo, revision=revision, files="[src/]")
    return repo


def test_ignored_files_siblings_and_white_space_are_no_change(cited):
    cited.commit(files={"src/x.o": "x", "src2/a": "a", "src/pool.py": POOL.replace("    ", "\t")})
    assert status(cited) == "current"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/a/b.txt", "c\n"),
        ("src/new.py", ""),
        ("src/pool.py", POOL.replace("    handle.fl", "handle.fl")),
    ],
)
def test_an_edit_or_a_new_file_is_a_change(cited, path, text):
    cited.write(path, text)
    assert ruling(cited) == ("possibly-stale", "changed")
    commit = cited.commit("Touch it")
    (shown,) = show(cited.store, verdict(cited))
    assert [diff.path for diff in shown.diffs] == [path]
    assert ([each.short for each in shown.commits], shown.uncommitted) == ([commit], False)


def test_a_removed_file_is_a_change(cited):
    (cited.path / "src/a/b.txt").unlink()
    assert status(cited) == "possibly-stale"


def test_a_folder_is_followed_when_renamed_and_gone_when_removed(cited):
    cited.git("mv", "src", "lib")
    assert (status(cited), place(cited)) == ("current", "lib")
    cited.git("rm", "-rf", "lib")
    assert ruling(cited) == ("needs-review", "missing")


def test_an_append_keeps_the_folders_baseline(cited):
    cited.commit(files={"src/a/b.txt": "c\n"})
    stash(cited, body="More.")
    assert status(cited) == "possibly-stale"
    cited.commit(files={"src/a/b.txt": "b\n"})
    assert status(cited) == "current"


def test_the_root_does_not_include_the_store(pool):
    stash(pool, ".")
    stash(pool, slug="another")
    pool.commit()
    assert status(pool) == "current"
    pool.write("new.txt", "new")
    assert status(pool) == "possibly-stale"


def test_an_ignored_folder_is_still_watched(repo):
    repo.commit(files={".gitignore": "build/\n", "build/out.txt": "1"})
    stash(repo, "build")
    repo.write("build/out.txt", "2")
    assert status(repo) == "possibly-stale"


def test_what_git_ignores_does_not_keep_a_moved_folder_in_place(cited):
    cited.git("mv", "src", "lib")
    cited.write("src/__pycache__/pool.o", "x")
    assert (status(cited), place(cited)) == ("current", "lib")
