"""User data that 2.0.0 really wrote, put where it would have been, opens whole."""

import base64
import hashlib
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from attic import Settings
from attic.actions import history as versions
from attic.actions.alerts.memory import Memory
from attic.actions.capture.api import kept_text
from attic.actions.capture.places import open_place, personal_folder
from attic.actions.drafts import apply, pending
from attic.actions.editing.unsaved import left_unsaved
from attic.actions.snooze import snoozed
from attic.actions.undo import undo
from attic.agents.choices import load_choices
from attic.clipper.tokens import ClientTokens
from attic.files import remove_folder
from attic.freshness.judging.judge import judge
from attic.importing.offers import find_offers
from attic.recheck.api import JournalEntry
from attic.store import history
from attic.user import usage
from attic.user.preferences import load_preferences, remember_project
from attic_app.desktop.shell.window_state import load_state
from tests.support import FIXTURES, Project, needs_linux

pytestmark = needs_linux  # where the files of 2.0.0 were recorded
FILES = json.loads((FIXTURES / "user-data-2.0.0/files.json").read_text("utf-8"))


@pytest.fixture
def shop(tmp_path, monkeypatch):
    root = tmp_path.resolve()
    settings = {"DATA": ".local/share", "CONFIG": ".config"}
    for kind, place in settings.items():
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(root / "home" / place))

    def name_for(match):
        return hashlib.sha256(os.fsencode(root / match[1])).hexdigest()[:16]

    shop = Project(root / "shop").init_git()
    shop.write("pool.py", "SIZE = 10\n")
    shop.git("add", "pool.py")
    for name, file in FILES.items():
        text = file.get("text", "").replace("@ROOT@", str(root))
        data = text.encode() + base64.b64decode(file.get("base64", ""))
        name = re.sub(r"-\d+\.log$", f"-{len(data)}.log", re.sub("@NAME (.+?)@", name_for, name))
        os.utime(Project(root).write(name, data), ns=(file["modified"],) * 2)
    for folder in (root / "home").rglob("*"):
        if folder.is_dir():
            os.utime(folder, ns=(max(file["modified"] for file in FILES.values()),) * 2)
    return shop


def assert_has_it_all(project):
    store, pool = project.store, project.attic.note("pool")
    assert [(each.action, *each.slugs) for each in versions.log(store)] == [
        ("edit", "plan"),
        ("stash", "plan"),
        ("stash", "pool"),
        ("stash", "lost"),
    ]
    assert [each.note.body for each in versions.lost(store)] == ["The only copy."]
    assert [each.form.body for each in left_unsaved(store)] == ["Typed words."]
    assert any("Refused words." in p.read_text() for p in history.kept_files(store, "unsaved"))
    assert usage.counts(store)["pool"].recalled == 2
    (verdict,) = judge(store, [pool])
    assert list(snoozed(store, [(pool, verdict)])) == ["items/pool.md"]
    assert JournalEntry(store, pool, verdict).answer.reasons == "It is twenty."
    assert (find_offers(store), len(find_offers(store, declined_too=True))) == ([], 1)
    assert undo(store)[0].note.body == "First words."
    (draft,) = pending(store)
    assert apply(store, draft.id)[0].note.body == "Proposed words."


def test_a_projects_data_opens_whole(shop):
    assert_has_it_all(shop)


@pytest.mark.skipif(sys.platform == "darwin", reason="its default is as it was")
def test_only_a_new_user_gets_the_new_shortcut(shop, tmp_path):
    old, new = Settings(), Settings(config_dir=tmp_path / "new")
    for settings, keys in ((old, "Ctrl+Alt+Space"), (new, "Ctrl+Alt+Shift+Space")):
        assert load_preferences(settings).capture_shortcut == keys
        remember_project(settings, tmp_path)
        assert load_preferences(settings).capture_shortcut == keys


def test_the_users_own_data_opens_whole(shop):
    settings = Settings()
    preferences, choices = load_preferences(settings), load_choices(settings)
    assert (preferences.projects, preferences.theme) == ((shop.path,), "dark")
    assert (choices.default_level, "edit" in choices.at_once) == ("lite", True)
    stored = json.loads(FILES["home/.config/attic-desktop/companion-tokens.json"]["text"])
    (secret,) = stored["secrets"].values()
    assert ClientTokens(settings).identify(secret).scope == "propose"
    assert kept_text(settings) == "Half a capture."
    assert (load_state(settings).project, load_state(settings).sidebar) == (str(shop.path), 251)
    assert not Memory(settings, "tray").is_news(["told"])
    personal = open_place(settings, personal_folder(settings))
    assert undo(personal)[0].note.body == "Mine."


@pytest.mark.parametrize("opened_first", [True, False])
def test_it_follows_a_move_before_or_after_the_upgrade(shop, tmp_path, opened_first):
    if opened_first:
        assert pending(shop.store)
    moved = Project(Path(shutil.copytree(shop.path, tmp_path / "moved")))
    remove_folder(shop.path)
    newcomer = Project(shop.path).init_git()
    newcomer.attic.stash("Another project's", slug="plan")
    assert (pending(newcomer.store), len(versions.log(newcomer.store))) == ([], 1)
    assert_has_it_all(moved)


def test_a_copy_that_is_opened_first_does_not_take_it(shop, tmp_path):
    twin = Project(shutil.copytree(shop.path, tmp_path / "twin"))
    assert versions.log(twin.store) == []
    assert_has_it_all(shop)


def test_another_clone_at_the_path_does_not_take_it(shop, tmp_path):
    shop.commit()
    shop.path.rename(tmp_path / "old")
    Project(tmp_path).git("clone", "--quiet", "old", "shop")
    assert versions.log(shop.store) == []
    assert len(versions.log(Project(tmp_path / "old").store)) == 4


def test_a_worktree_that_is_opened_first_takes_it_for_all(shop, tmp_path):
    shop.git("commit", "--quiet", "--message", "Start")
    shop.git("worktree", "add", "--quiet", tmp_path / "side")
    assert len(pending(Project(tmp_path / "side").store)) == 1
    assert undo(Project(shop.path.rename(tmp_path / "moved")).store)[0].note.slug == "plan"


def test_a_stranger_who_names_the_repository_does_not_take_it(shop, tmp_path):
    stranger = Project(tmp_path / "stranger")
    stranger.write(".git", "gitdir: ../shop/.git\n")
    assert versions.log(stranger.store) == []
    assert_has_it_all(shop)
