"""`review --since`: what a branch is to blame for."""

import pytest

from attic.errors import InvalidInput
from tests.freshness.helpers import CONNECT, POOL, change, stash, write_old_note


def listed(project):
    return {item.note.slug: item.verdict.cause for item in project.attic.review(since="main").items}


def test_only_what_the_branch_invalidates_and_does_not_verify(pool):
    for slug in ("connect", "size", "drain", "LIMIT"):
        stash(pool, f"pool.py::{slug}", slug=slug)
    stash(pool, slug="workaround", type="workaround")
    stash(pool, slug="uncited")
    write_old_note(pool, "lost", revision="abcdef1", files="[README.md]")
    change(pool, "pool.py", "close", "stop")
    pool.commit("Already stale on main")
    pool.git("switch", "-c", "topic")
    assert listed(pool) == {}
    change(pool, "pool.py", "flush", "drop")
    change(pool, "pool.py", "min(", "max(")
    pool.attic.verify("size")
    pool.commit(files={"README.md": "New\n"})
    pool.git("switch", "main")
    pool.commit("Main moves on", {"pool.py": pool.read("pool.py").replace("10", "20")})
    pool.git("switch", "topic")
    assert listed(pool) == {"connect": "changed", "lost": "changed"}
    change(pool, "pool.py", "stop", "halt")
    assert "drain" in listed(pool)


def test_a_note_made_on_the_branch_and_then_undercut(pool):
    pool.git("switch", "-c", "topic")
    change(pool, "pool.py", "flush", "drop")
    stash(pool, "pool.py::connect")
    pool.commit()
    assert listed(pool) == {}
    pool.commit(files={"pool.py": POOL})
    assert listed(pool) == {"note": "changed"}


def test_what_was_gone_before_is_not_listed_but_what_the_branch_removes_is(pool):
    stash(pool, "pool.py::connect", slug="before")
    stash(pool, "pool.py::drain", slug="renamed")
    pool.commit(files={"pool.py": POOL.replace(CONNECT, "")})
    pool.git("mv", "pool.py", "lake.py")
    pool.commit()
    pool.git("switch", "-c", "topic")
    pool.git("rm", "lake.py")
    assert listed(pool) == {"renamed": "missing"}


@pytest.mark.parametrize("ref", ["nowhere", "--all", "", "a\nHEAD"])
def test_a_ref_that_is_none_is_refused(pool, ref):
    stash(pool)
    with pytest.raises(InvalidInput, match="branch or commit"):
        pool.attic.review(since=ref)


def test_a_folder_renamed_earlier_and_changed_on_the_branch(pool):
    pool.commit(files={"src/pool.py": POOL})
    stash(pool, "src")
    pool.git("mv", "src", "lib")
    pool.commit()
    pool.git("switch", "-c", "topic")
    pool.commit(files={"lib/pool.py": CONNECT})
    assert list(listed(pool)) == ["note"]
