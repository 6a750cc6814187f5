import json
import shutil

import pytest

from attic import Attic, NotFound, Settings, StaleEdit
from attic.actions import history as versions
from attic.actions.archive import archive
from attic.actions.redact import redact
from attic.actions.undo import undo
from attic.store import history
from attic.store.index_files import read_decisions
from tests.fake_tokens import token
from tests.support import FIXTURES, Project


def shared_files(project):
    files = (project.path / ".attic").rglob("*.md")
    return {path: sorted(path.read_bytes().split(b"\n")) for path in files}


def test_every_write_is_logged_with_its_way_in(repo):
    repo.attic.stash("One", slug="a")
    repo.json("pin", "a")
    repo.json("pin", "a")
    writes = repo.json("history")["writes"]
    logged = [(write["via"], write["action"], write["slugs"]) for write in writes]
    assert logged == [("cli", "pin", ["a"]), ("test", "stash", ["a"])]


def test_undo_walks_back_to_the_store_that_1_6_left(repo):
    shutil.copytree(FIXTURES / "flask-store", repo.path / ".attic")
    before = shared_files(repo)
    repo.attic.edit("app-discovery", hook="another", body="Rewritten")
    repo.attic.stash("More", slug="app-discovery", why="a reason")
    repo.attic.verify("app-discovery")
    repo.attic.archive("blueprint-names")
    repo.attic.restore("old-upgrade-plan")
    for _ in range(5):
        repo.json("undo")
    assert shared_files(repo) == before
    assert "nothing to undo" in repo.json("undo", status=1)["error"]


def test_undoing_a_new_note_archives_it_and_can_be_redone(folder):
    folder.attic.stash("Body", slug="a")
    (undone,) = undo(folder.store)
    assert undone.note.key == "archive/a.md"
    assert undo(folder.store, undone.event)[0].note.key == "items/a.md"
    assert undo(folder.store)[0].note.key == "archive/a.md"


def test_undo_never_overwrites_a_later_edit(folder):
    folder.attic.stash("One", slug="a")
    folder.attic.edit("a", body="Two")
    folder.write(".attic/items/a.md", "By hand")
    with pytest.raises(StaleEdit, match="attic history a"):
        undo(folder.store)
    assert folder.attic.note("a").body == "By hand"


def test_an_earlier_version_comes_back_and_the_replaced_one_is_kept(folder):
    first = folder.attic.stash("One", slug="a").note
    folder.write(".attic/items/a.md", "By hand")
    assert "One" in folder.json("history", "a", "--show", first.version[:8])["text"]
    folder.json("history", "a", "--restore", first.version[:8])
    assert folder.attic.note("a").body == "One"
    kept = versions.versions(folder.store, "a")
    assert [(each.note.body, each.action) for each in kept] == [
        ("One", "recover"),
        ("By hand", "found"),
    ]
    with pytest.raises(NotFound):
        versions.restore_version(folder.store, "a", "zz")


def test_a_note_from_a_removed_worktree_is_recovered(repo, tmp_path):
    repo.git("worktree", "add", "-b", "side", tmp_path / "side")
    Project(tmp_path / "side").attic.stash("Only here", slug="found-aside")
    assert repo.json("history", "--lost")["versions"] == []
    repo.git("worktree", "remove", "--force", tmp_path / "side")
    assert [each["slug"] for each in repo.json("history", "--lost")["versions"]] == ["found-aside"]
    repo.json("history", "found-aside", "--restore")
    assert repo.attic.note("found-aside").body == "Only here"
    assert repo.json("history", "--lost")["versions"] == []


@pytest.mark.parametrize(("bound", "value"), [("MOST_WRITES", 3), ("MOST_BYTES", 65_000)])
def test_the_history_keeps_the_newest_within_its_bound(folder, monkeypatch, bound, value):
    monkeypatch.setattr(history, bound, value)
    for slug in "abcde":
        folder.attic.stash("word " * 4000, slug=slug)
    assert [entry.slugs for entry in versions.log(folder.store)] == [("e",), ("d",), ("c",)]


@pytest.mark.usefixtures("lasting_birth")
def test_a_sandboxed_write_is_logged_in_the_store_and_collected_later(folder, tmp_path):
    (tmp_path / "file").touch()
    sandboxed = Attic(folder.path, Settings(data_dir=tmp_path / "file/data"))
    sandboxed.stash("One", slug="a")
    assert len(versions.log(sandboxed._store)) == 1
    folder.attic.stash("Two", slug="b")
    shutil.rmtree(folder.path / ".attic")
    assert [each.note.body for each in versions.lost(folder.store)] == ["Two", "One"]


def test_a_planted_event_cannot_write_outside_the_store(repo):
    repo.attic.init()
    head = {"format": 1, "via": "cli", "action": "edit", "project": str(repo.path), "hooks": [""]}
    head |= {"decision": None, "undoes": None, "versions": [["../x.md", 1], ["items/a.md", 1]]}
    repo.write(".attic/items/a.md", "b")
    repo.write(f".attic/.local/history/{'1' * 19}-9.log", json.dumps(head) + "\nab")
    repo.write(f".attic/.local/history/{'1' * 18}2-9.log", "[]")
    assert versions.log(repo.store) == []


def test_redact_leaves_no_copy_anywhere(repo, home):
    secret = token()
    body = f"{'x' * 75}:{secret} is the key."
    read = repo.attic.stash(body, slug="leak", kind="decision", force=True).note
    assert secret[:15] in read.hook
    repo.attic.edit("leak", title="Edited")
    with pytest.raises(StaleEdit):
        repo.attic.edit("leak", title="Late", version=read.version)
    repo.attic.search("key")
    assert len(redact(repo.store, "leak").kinds) == 1
    files = [path for top in (repo.path, home) for path in top.rglob("*") if path.is_file()]
    assert [
        path for path in files if secret[4:15].lower().encode() in path.read_bytes().lower()
    ] == []
    assert repo.attic.note("leak").body.endswith(":REDACTED is the key.")
    assert repo.json("validate")["problems"] == []
    assert undo(repo.store, versions.log(repo.store)[1].id)[0].note.title == "leak"


def test_redact_cleans_the_history_after_the_note_was_cleaned_by_hand(folder):
    folder.attic.stash(f"Key {token()}", slug="leak", hook="a key", force=True)
    folder.attic.edit("leak", body="Gone")
    done = redact(folder.store, "leak")
    assert (done.kinds, done.copies) == ((), 2)
    assert [each.note.body for each in versions.versions(folder.store, "leak")] == [
        "Gone",
        "Key REDACTED",
    ]


def test_redact_changes_nothing_of_another_note(folder):
    example = f"An example is {token()}"
    folder.attic.stash(example, slug="docs", kind="decision", force=True)
    folder.attic.stash("Plain", slug="leak", why=token(seed=1), force=True)
    archive(folder.store, ["docs", "leak"])
    redact(folder.store, "leak")
    assert [line.partition("because ")[2] for line in read_decisions(folder.store)] == [
        example,
        "REDACTED",
    ]
    archived = versions.log(folder.store)[1].id
    assert [change.note.body for change in undo(folder.store, archived)] == [example, "Plain"]


def test_redact_reaches_the_search_index_of_other_worktrees(repo, tmp_path):
    repo.attic.stash(f"Key {token()}", slug="leak", force=True)
    repo.commit()
    repo.git("worktree", "add", "--quiet", tmp_path / "other")
    other = Project(tmp_path / "other")
    other.attic.search("key")
    assert other.store.cache_dir.exists()
    redact(repo.store, "leak")
    assert not other.store.cache_dir.exists()


@pytest.mark.usefixtures("lasting_birth")
def test_a_recovered_decision_is_logged_again(folder):
    folder.attic.stash("Body", slug="a", why="bursts")
    logged = read_decisions(folder.store)
    shutil.rmtree(folder.store.root)
    versions.restore_version(folder.store, "a")
    assert read_decisions(folder.store) == logged


def test_the_versions_of_a_note_from_1_6_all_have_its_hook(folder):
    shutil.copytree(FIXTURES / "flask-store", folder.path / ".attic")
    hook = folder.attic.pin("app-discovery").note.hook
    kept = versions.versions(folder.store, "app-discovery")
    assert [each.note.hook for each in kept] == [hook, hook]
