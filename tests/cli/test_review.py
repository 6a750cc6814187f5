import pytest

from tests.freshness.helpers import POOL, change, stash


@pytest.fixture
def branch(repo):
    """A branch that edits line 11, inside the function that a note cites."""
    repo.commit(files={"a,b/pool.py": POOL})
    title = "Flushes 100%\n::error::forged"
    stash(repo, "a,b/pool.py::connect", title=title, body="It flushes at once.")
    stash(repo, slug="uncited")
    repo.commit()
    repo.git("switch", "-c", "topic")
    repo.commit(files={"a,b/pool.py": "# top\n" + POOL.replace("flush", "drop")})
    return repo


def test_review_writes_nothing_and_exits_0(branch):
    done = branch.run("review")
    assert done.returncode == 0
    assert done.stdout.startswith("▲ Code changed  note")
    assert "1 note to check, 1 that can wait. 0 of 2 current, 1 with no evidence." in done.stdout
    assert branch.git("status", "--short") == ""
    found = branch.json("review", "--limit", "1")
    assert (found["needingReview"], found["truncated"]) == (2, 1)
    assert found["items"][0]["changedFiles"] == ["a,b/pool.py"]


def test_check_fails_until_the_note_is_verified(branch):
    assert branch.json("review", "--since", "main", "--check", status=3)["ok"] is False
    branch.attic.verify("note")
    assert [item["cause"] for item in branch.json("review", "--check")["items"]] == ["uncited"]


def test_github_annotates_the_changed_line_with_the_claim(branch):
    change(branch, "README.md", "Project", "Other")
    done = branch.run("review", "--since", "main", "--format", "github")
    annotation, summary = done.stdout.splitlines()
    assert annotation.startswith(
        "::warning file=a%2Cb/pool.py,line=11,title=Check the note note::"
        "Finding: Flushes 100%25 ::error::forged%0AIt flushes at once.%0A"
    )
    assert (done.returncode, summary) == (0, "1 note to check. 0 of 2 current, 1 with no evidence.")


def test_an_unreadable_note_hides_no_other(branch):
    branch.write(".attic/items/bad.md", b"\0\1\2\0\0")
    found = branch.json("review")
    assert (len(found["items"]), len(found["warnings"])) == (2, 1)


def test_bad_input(branch, folder):
    assert "nowhere" in branch.json("review", "--since", "nowhere", status=1)["error"]
    assert "attic init" in folder.json("review", status=1)["error"]
    folder.attic.init()
    assert "no git" in folder.json("review", "--since", "main", status=1)["error"]
