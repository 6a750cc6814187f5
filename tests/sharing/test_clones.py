"""Real clones, with git running the installed driver and hooks."""

import pytest

from attic.actions.health.validate import validate
from attic.sharing.setup import set_up
from attic.store.index_files import read_index
from tests.support import Project


@pytest.fixture
def pair(repo, clone):
    for slug in ("pool", "old"):
        repo.attic.stash(f"About {slug}.\n\nThe size is 4.", slug=slug)
    set_up(repo.store)
    repo.commit("Share notes", {"a.py": "a = 1\n", "b.py": "b = 1\n"})
    other = clone(repo, "other")
    set_up(other.store)
    assert other.git("status", "--porcelain") == ""
    return repo, other


def errors(project):
    return [problem for problem in validate(project.store) if problem.level == "error"]


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_two_clones_that_write_at_once_lose_nothing(pair, how):
    first, second = pair
    for project, name, file in ((first, "first", "a.py"), (second, "second", "b.py")):
        project.attic.stash(f"Only {name}.", slug=name, why=f"{name} said so")
        project.attic.stash(f"Added by {name}.", slug="pool", tags=[name], files=[file])
        project.attic.stash(f"Same slug, {name}.", slug="twin", title=f"Twin of {name}")
        project.commit()
    first.attic.archive("old")
    first.write(".attic/INDEX.md", first.read(".attic/INDEX.md") + "\nTyped by hand.\n")
    first.commit()
    second.attic.stash("Once more.", slug="pool")
    second.attic.stash("A late word.", slug="old")
    second.commit()

    second.git("pull", "--quiet", how)

    pool = second.attic.note("pool")
    assert [pool.body.count(words) for words in ("by first", "by second", "Once more")] == [1] * 3
    assert (set(pool.tags), set(pool.files)) == ({"first", "second"}, {"a.py", "b.py"})
    assert second.attic.judge([pool])[0].status == "current"
    twin = second.read(".attic/items/twin.md")
    assert all(
        f"{words} {name}" in twin for words in ("slug,", "Twin of") for name in ("first", "second")
    )
    old = second.attic.note("old")
    assert old.in_archive
    assert "A late word." in old.body
    assert sorted(entry.slug for entry in read_index(second.store)) == [
        "first",
        "pool",
        "second",
        "twin",
    ]
    assert "Typed by hand." in second.read(".attic/INDEX.md")
    assert second.read(".attic/DECISIONS.md").count("said so") == 2
    assert errors(second) == []
    assert second.git("status", "--porcelain") == ""


@pytest.mark.parametrize("attic", ["installed", "absent", "another program"])
def test_a_real_conflict_stops_the_merge_with_both_sides(pair, hide_attic, attic):
    first, second = pair
    if attic != "installed":
        hide_attic("#!/bin/sh\nexit 2\n" if attic == "another program" else None)
    for project, size in ((first, 8), (second, 16)):
        project.attic.edit("pool", body=f"About pool.\n\nThe size is {size}.")
        project.commit()
    second.git("pull", "--no-rebase", check=False)
    assert "UU .attic/items/pool.md" in second.git("status", "--porcelain")
    note = second.attic.note("pool")
    assert note.conflicted
    assert "is 16.\n=======\nThe size is 8." in note.body


def test_without_attic_git_still_merges_what_it_can(pair, hide_attic):
    first, second = pair
    hide_attic()
    first.attic.pin("pool")
    second.attic.edit("pool", body="About pool.\n\nThe size is 8.")
    first.commit()
    second.commit()
    second.git("pull", "--no-rebase")
    note = second.attic.note("pool")
    assert (note.pinned, note.body[-2:]) == (True, "8.")


def test_emptying_a_folder_does_not_drag_the_other_sides_notes_along(pair):
    first, second = pair
    for slug in ("pool", "old"):
        first.attic.archive(slug)
    second.attic.stash("New.", slug="new")
    first.commit()
    second.commit()
    second.git("pull", "--no-rebase")
    assert [entry.slug for entry in read_index(second.store)] == ["new"]
    assert errors(second) == []


def test_a_subfolder_a_worktree_and_a_branch_older_than_the_setup(repo, tmp_path):
    inner = Project(repo.path / "services" / "my [api]")
    inner.attic.stash("Start.", slug="pool")
    inner.write(
        ".attic/items/Été 'x'.MD",
        "---\ntitle: É\nkind: note\ndate: 2026-01-01\n---\n\nA\n".encode("utf-16"),
    )
    inner.attic.pin("Été 'x'")
    repo.commit()
    repo.git("worktree", "add", "--quiet", "-b", "side", tmp_path / "side")
    side = Project(tmp_path / "side" / "services" / "my [api]")
    set_up(inner.store)
    for project, word in ((inner, "Main."), (side, "Side.")):
        for slug in ("pool", "Été 'x'"):
            project.attic.stash(word, slug=slug)
        project.commit()
    side.git("merge", "--no-edit", "main")
    for slug in ("pool", "Été 'x'"):
        assert {"Main.", "Side."} <= set(side.attic.note(slug).body.split())
    assert "Main." in (side.path / ".attic/items/Été 'x'.MD").read_text("utf-16")
