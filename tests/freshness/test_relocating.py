"""Renames, and moves to other files."""

import pytest

from tests.freshness.helpers import (
    BOTH,
    CONNECT,
    POOL,
    change,
    clone,
    place,
    ruling,
    stash,
    status,
    verdict,
    write_old_note,
)

EITHER = pytest.mark.parametrize("citation", BOTH)


@pytest.mark.parametrize("citation", ["pool.py", *BOTH])
def test_a_rename_is_followed_before_and_after_it_is_committed(pool, citation):
    stash(pool, citation)
    (pool.path / "pool.py").rename(pool.path / "lake.py")
    assert ruling(pool) == ("current", "moved")
    pool.commit()
    assert place(pool) == citation.replace("pool.py", "lake.py")
    assert ruling(clone(pool, "shallow", "--depth=1")) == ("current", "moved")
    change(pool, "lake.py", "handle.ready", "handle.open")
    assert ruling(pool) == ("possibly-stale", "changed")
    assert place(pool).startswith("lake.py")


def test_a_note_of_attic_1_6_follows_a_rename_and_ignores_a_chmod(pool):
    write_old_note(pool, revision=pool.commit(), files="[pool.py]")
    (pool.path / "pool.py").chmod(0o755)
    assert ruling(pool) == ("current", "unchanged")
    pool.git("mv", "pool.py", "lake.py")
    assert ruling(pool) == ("current", "moved")
    assert pool.attic.verify("note").note.files == ("lake.py",)


@EITHER
@pytest.mark.parametrize(
    ("target", "left"), [("new.py", "from new import connect\n"), ("other.py", "")]
)
def test_a_move_to_another_file_is_followed(pool, citation, target, left):
    pool.commit(files={"other.py": "x = 1\n"})
    stash(pool, citation)
    change(pool, "pool.py", CONNECT, left)
    pool.write(target, "x = 1\n" + CONNECT)
    assert ruling(pool) == ("current", "moved")
    pool.commit()
    assert place(pool).startswith(target)


@EITHER
def test_a_copy_elsewhere_hides_neither_an_edit_nor_a_removal(pool, citation):
    pool.commit(files={"vendor.py": CONNECT})
    stash(pool, citation)
    pool.commit(files={"vendor.py": "# touched\n" + CONNECT})
    change(pool, "pool.py", CONNECT, "")
    assert status(pool) == "needs-review"
    pool.commit()
    assert status(clone(pool, "shallow", "--depth=1")) != "current"
    pool.commit(files={"pool.py": POOL.replace("ready", "open"), "backup.py": POOL})
    assert status(pool) == "possibly-stale"


@pytest.mark.parametrize("citation", ["pool.py", *BOTH])
def test_an_old_copy_of_a_deleted_file_is_no_rename(pool, citation):
    pool.commit(files={"vendor/pool.py": POOL})
    stash(pool, citation)
    pool.git("rm", "pool.py")
    assert verdict(pool).missing_files == ("pool.py",)
    pool.commit()
    assert status(clone(pool, "shallow", "--depth=1")) == "possibly-stale"


@EITHER
def test_a_function_that_moved_and_was_edited_changed_there(pool, citation):
    stash(pool, citation)
    change(pool, "pool.py", CONNECT, "")
    pool.write("net.py", CONNECT.replace("flush", "drop"))
    assert (status(pool), place(pool)[:7]) == ("possibly-stale", "net.py:")
    pool.write("net.py", "def connect(x):\n    raise NotImplementedError\n")
    assert status(pool) == "needs-review"


@EITHER
def test_a_move_is_followed_after_the_notes_commit_was_squashed_away(pool, citation):
    pool.git("switch", "-c", "topic")
    pool.commit(files={"pool.py": POOL + "# more\n"})
    stash(pool, citation)
    pool.commit()
    pool.git("switch", "main")
    pool.git("merge", "--squash", "topic")
    pool.commit()
    pool.commit(files={"pool.py": POOL.replace(CONNECT, ""), "net.py": CONNECT})
    teammate = clone(pool, "teammate", "--single-branch")
    assert (status(teammate), place(teammate)[:6]) == ("current", "net.py")


@pytest.mark.parametrize("citation", ["a.py:2-3", "a.py::index"])
def test_common_text_in_new_code_is_no_move(repo, citation):
    view = "def test_{}():\n    def index():\n        return 'Hello, World'\n"
    repo.commit(files={"a.py": view.format("one") + "x = 1\n"})
    stash(repo, citation)
    repo.commit(files={"a.py": "x = 1\n", "b.py": view.format("two")})
    assert status(repo) == "needs-review"


def test_code_quoted_in_a_manual_has_not_moved_there(pool):
    stash(pool, "pool.py:6-11")
    pool.commit(files={"pool.py": POOL.replace(CONNECT, ""), "guide.md": f"```\n{CONNECT}```\n"})
    assert status(pool) == "needs-review"


def test_one_empty_file_is_not_another(pool):
    pool.commit(files={"a/marker": ""})
    stash(pool, "a/marker")
    pool.git("rm", "a/marker")
    pool.write("b/other", "")
    assert status(pool) == "needs-review"


def test_a_rename_is_followed_without_git(folder):
    folder.write("pool.py", POOL)
    stash(folder, "pool.py::connect")
    (folder.path / "pool.py").rename(folder.path / "lake.py")
    assert place(folder) == "lake.py::connect"
