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
    assert "lake.py has its text, but is not tracked by git" in verdict(pool).reason
    pool.git("add", "lake.py")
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
    pool.git("add", target)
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
    pool.git("add", "net.py")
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


ANY = pytest.mark.parametrize("citation", ["pool.py", *BOTH])


@ANY
@pytest.mark.parametrize(
    "copy", ["pool.py~", "pool.py.bak", "pool_old.py", "backup/pool.py", "dist/pool.py", "pool.txt"]
)
def test_a_backup_or_build_output_is_no_move_even_if_tracked(pool, citation, copy):
    stash(pool, citation)
    pool.git("rm", "pool.py")
    pool.commit(files={copy: POOL})
    assert ruling(pool) == ("needs-review", "missing")
    assert status(clone(pool, "shallow", "--depth=1")) == "needs-review"


@ANY
def test_a_copy_made_before_the_deletion_is_no_move(pool, citation):
    stash(pool, citation)
    pool.commit(files={"spare/pool.py": POOL})
    pool.git("rm", "pool.py")
    assert verdict(pool).needs_attention
    pool.commit()
    assert verdict(pool).needs_attention


@EITHER
def test_a_copy_of_the_file_does_not_hold_what_was_taken_out_of_it(pool, citation):
    stash(pool, citation)
    pool.commit(files={"pool_v1.py": POOL, "pool.py": POOL.replace(CONNECT, "")})
    assert ruling(pool) == ("needs-review", "missing")


@ANY
def test_a_copy_does_not_hide_an_edit_after_a_rename(pool, citation):
    stash(pool, citation)
    pool.git("mv", "pool.py", "lake.py")
    pool.commit()
    pool.commit(files={"spare/pool.py": POOL, "lake.py": POOL.replace("flush", "drop")})
    assert (status(pool), place(pool)[:7]) == ("possibly-stale", "lake.py")


def test_a_method_that_moved_to_a_class_in_another_file_changed(pool):
    stash(pool, "pool.py::Pool.drain")
    method = POOL[POOL.index("    def drain") :]
    pool.commit(files={"pool.py": POOL.replace(method, ""), "lake.py": f"class Lake:\n{method}"})
    assert "it has left Pool" in verdict(pool).reason
    pool.commit(files={"pool.py": CONNECT, "lake.py": f"class Pool:\n{method}"})
    assert ruling(pool) == ("current", "moved")


@pytest.mark.parametrize("home", ["pool.py", "sockets/open.py"])
def test_a_symbol_rewritten_as_its_folder_moved_changed(repo, home):
    others = {f"src/{name}.py": f"def {name}():\n    return '{name}'\n" for name in ("a", "b")}
    repo.commit(files={"src/pool.py": POOL, **others})
    stash(repo, "src/pool.py::connect")
    repo.git("mv", "src", "game")
    repo.git("rm", "--force", "game/pool.py")
    repo.commit(files={f"game/{home}": "def connect(where):\n    raise Unreachable(where)\n"})
    assert (ruling(repo)[1], place(repo)) == ("changed", f"game/{home}::connect")


def test_what_a_clone_cannot_have_is_not_gone(repo):
    repo.commit(
        files={".gitignore": ".env\nbuild/\n", ".env": "A=1\n", "build/a": "1", "m.bin": "real"}
    )
    for slug, citation in (("env", ".env:1"), ("build", "build"), ("large", "m.bin")):
        stash(repo, citation, slug=slug)
    repo.commit(files={"m.bin": "version https://git-lfs.github.com/spec/v1\noid sha256:ab\n"})
    other = clone(repo, "other")
    assert {ruling(other, slug) for slug in ("env", "build", "large")} == {
        ("unknown", "no-baseline")
    }


def test_a_tracked_file_that_was_removed_and_ignored_is_gone(pool):
    stash(pool, "pool.py")
    pool.git("rm", "pool.py")
    pool.commit(files={".gitignore": "pool.py\n"})
    assert ruling(pool) == ("needs-review", "missing")


def test_a_renamed_file_is_followed_with_no_history_although_its_text_has_a_twin(pool):
    pool.commit(files={"twin.py": CONNECT})
    stash(pool, "pool.py::connect")
    pool.git("mv", "pool.py", "lake.py")
    pool.commit()
    assert ruling(clone(pool, "shallow", "--depth=1")) == ("current", "moved")
