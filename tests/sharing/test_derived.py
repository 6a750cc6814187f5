import shutil

import pytest

from attic.sharing.setup import remove, set_up
from attic.store.derived import catch_up
from attic.store.index_files import listed_hooks, read_decisions
from tests.support import FIXTURES


@pytest.fixture
def legacy(repo):
    """A store as Attic 1.6 left it: hooks and reasons only in the listing files."""
    shutil.copytree(FIXTURES / "flask-store", repo.path / ".attic")
    repo.commit()
    return repo


def test_a_fresh_clone_has_every_hook_and_reason(legacy, clone):
    hooks, decisions = listed_hooks(legacy.store), read_decisions(legacy.store)
    set_up(legacy.store, derived_index=True)
    legacy.commit()
    assert legacy.git("ls-files", ".attic/INDEX.md", ".attic/DECISIONS.md") == ""
    assert set_up(legacy.store, derived_index=True).steps == ()

    fresh = clone(legacy, "fresh")
    fresh.json("stash", "--slug", "new", "--body", "New.")
    assert listed_hooks(fresh.store) == hooks | {"new": "New."}
    assert sorted(read_decisions(fresh.store)) == sorted(decisions)
    fresh.json("validate")
    assert fresh.git("status", "--porcelain") == "?? .attic/items/new.md"


def test_lines_that_no_note_can_carry_go_into_one_that_can(repo):
    for why in ("it was first", "it is quicker"):
        repo.attic.stash("Chosen.", title="Use a pool", why=why)
    repo.write(".attic/INDEX.md", repo.read(".attic/INDEX.md") + "Ask before pruning.\n")
    set_up(repo.store, derived_index=True)
    kept = repo.attic.note("kept-index-lines").body
    assert "Ask before pruning." in kept
    assert "it was first" in kept
    assert "quicker" not in kept


def test_six_branches_merge_with_no_driver(legacy, clone, hide_attic):
    set_up(legacy.store, derived_index=True)
    legacy.commit()
    server = clone(legacy, "server")
    hide_attic()
    for number in range(6):
        legacy.git("switch", "--quiet", "--create", f"b{number}", "main")
        legacy.attic.stash(f"Finding {number}.", slug=f"n{number}", why=f"reason {number}")
        legacy.commit()
    server.git("fetch", "--quiet")
    for number in range(6):
        server.git("merge", "--no-ff", "--no-edit", f"origin/b{number}")
    catch_up(server.store)
    assert {f"n{number}" for number in range(6)} <= set(listed_hooks(server.store))
    assert server.read(".attic/DECISIONS.md").count("because reason") == 6


def test_hooks_keep_the_files_in_step_with_the_branch(repo):
    repo.attic.stash("Old hook.", slug="pool")
    set_up(repo.store, derived_index=True)
    repo.commit()
    repo.git("switch", "--quiet", "--create", "side")
    repo.attic.edit("pool", hook="New hook.")
    for why in ("earlier", "later"):
        repo.attic.stash("Chosen.", slug="choice", why=why)
    repo.commit()
    repo.git("switch", "--quiet", "main")
    assert (listed_hooks(repo.store), read_decisions(repo.store)) == ({"pool": "Old hook."}, [])
    repo.git("merge", "side")
    assert listed_hooks(repo.store) == {"pool": "New hook.", "choice": "Chosen."}
    assert [line.split()[-1] for line in read_decisions(repo.store)] == ["earlier", "later"]


def test_a_branch_from_before_the_switch_is_brought_over_by_running_setup_again(legacy):
    legacy.git("switch", "--quiet", "--create", "before")
    legacy.write(
        ".attic/items/late.md", "---\ntitle: Late\nkind: note\ndate: 2026-01-01\n---\n\nA\n"
    )
    line = "- [late](items/late.md) · note · Only in the index\n"
    legacy.commit(files={".attic/INDEX.md": legacy.read(".attic/INDEX.md") + line})
    legacy.git("switch", "--quiet", "main")
    set_up(legacy.store, derived_index=True)
    legacy.commit()
    legacy.git("merge", "before", check=False)
    assert "DU .attic/INDEX.md" in legacy.git("status", "--porcelain")
    set_up(legacy.store, derived_index=True)
    legacy.commit()
    assert "hook: Only in the index" in legacy.git("show", "HEAD:.attic/items/late.md")
    assert legacy.git("ls-files", ".attic/INDEX.md") == ""


def test_removing_it_puts_the_files_back_in_git(repo):
    repo.attic.stash("Chosen.", slug="pool", why="quick")
    repo.commit()
    set_up(repo.store, derived_index=True)
    remove(repo.store)
    assert repo.git("status", "--porcelain") == ""
