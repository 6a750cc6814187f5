import subprocess

import pytest

from attic.sharing.setup import set_up
from attic.sharing.staged import check_staged
from tests.fake_tokens import token
from tests.support import Project

NOTE = ".attic/items/pool.md"


@pytest.fixture
def shared(repo):
    repo.attic.stash("Fine.", slug="pool")
    repo.commit()
    return repo


def codes(project):
    return [(entry.path, entry.problem.code) for entry in check_staged(project.store)]


def test_it_reads_what_is_staged_and_not_the_working_tree(shared):
    clean = shared.read(NOTE)
    shared.write(NOTE, clean + token())
    assert codes(shared) == []
    shared.git("add", NOTE)
    shared.write(NOTE, clean)
    assert codes(shared) == [(NOTE, "credential")]
    assert shared.json("git", "check", status=3)["problems"][0]["file"] == NOTE


def test_the_hook_stops_commit_all_and_does_not_show_the_value(shared, tmp_path, monkeypatch):
    set_up(shared.store)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(tmp_path))
    shared.write(NOTE, shared.read(NOTE) + token())
    done = subprocess.run(
        ["git", "commit", "-am", "Leak"], cwd=shared.path, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "GitHub token" in done.stderr
    assert token() not in done.stdout + done.stderr


def test_a_note_and_its_index_line_go_together(shared):
    shared.attic.stash("New.", slug="new")
    shared.git("add", ".attic/items")
    assert codes(shared) == [(".attic/items/new.md", "unlisted")]
    shared.git("add", ".attic")
    assert codes(shared) == []
    shared.git("rm", "--quiet", NOTE)
    assert codes(shared) == [(".attic/INDEX.md", "dangling-line")]


def test_only_new_faults_count(shared):
    shared.attic.stash(f"A made-up {token()}", slug="pool", force=True)
    shared.commit(files={".attic/items/bare.md": "No header.\n"})
    shared.attic.archive("pool")
    shared.write(".attic/items/bare.md", "Still no header.\n")
    shared.git("add", "--all")
    assert codes(shared) == []
    shared.attic.edit("pool", body=token(seed=1), force=True)
    shared.git("add", "--all")
    assert set(codes(shared)) == {(".attic/archive/pool.md", "credential")}  # body and hook


def test_a_first_commit_with_stores_in_subfolders(folder):
    folder.init_git()
    for name in ("api", "web [new]"):
        Project(folder.path / name).attic.stash(
            f"Words.\n\n{token()}", slug="a", hook="h", force=True
        )
    folder.write("other/.attic/retired.md", token())
    folder.git("add", "--all")
    assert codes(folder) == [
        (f"{name}/.attic/items/a.md", "credential") for name in ("api", "web [new]")
    ]


@pytest.mark.parametrize(
    "content", [b"\x00" * 9, b"a" * (6 << 20), None], ids=["binary", "large", "link"]
)
def test_what_cannot_be_read_is_an_error(shared, content):
    (shared.path / NOTE).unlink()
    if content:
        shared.write(NOTE, content)
    else:
        (shared.path / NOTE).symlink_to("../../README.md")
    shared.git("add", "--all")
    assert codes(shared) == [(NOTE, "unreadable")]


def test_removing_the_whole_store_is_allowed(shared):
    shared.git("rm", "-r", "--quiet", ".attic")
    assert codes(shared) == []


def test_half_of_a_switch_to_a_derived_index(shared):
    set_up(shared.store, derived_index=True)
    assert codes(shared) == [(".attic/INDEX.md", "no-index")]
    shared.git("add", ".attic")
    assert codes(shared) == []


def test_any_file_in_the_store_is_checked_for_credentials(repo):
    repo.attic.stash("Fine.", slug="pool")
    repo.write(".attic/items/pool.md.orig", f"Use {token()}")
    (repo.path / ".attic/chart.png").write_bytes(b"\x89PNG\0\xff")
    repo.git("add", "--all")
    assert [each.path for each in check_staged(repo.store)] == [".attic/items/pool.md.orig"]
