"""Silence is shown by making one more note stale, and seeing that the next alert names only it."""

import json
import queue
import subprocess
import sys
import threading

import pytest

from attic import Settings
from attic.actions.alerts import news
from attic.actions.alerts.api import Monitor
from attic.actions.alerts.events import Alert, Attention
from attic.actions.alerts.memory import Memory
from attic.actions.snooze import snooze, wake
from attic.catalog import follower
from attic.user.preferences import forget_project, remember_project
from attic.user.settings import data_home
from tests.support import ATTIC, Project, wait_for

SETTINGS = Settings(via="test")
PATIENCE = 60


def code(size=10, other=1):
    return f"def connect():\n    return Pool({size})\n\n\ndef other():\n    return {other}\n"


def with_notes(project):
    project.commit("Add code", {"db.py": code(), "last.py": "a = 0\n", ".gitignore": ".attic\n"})
    project.attic.stash("Ten.", title="The pool", files=["db.py::connect"])
    project.attic.stash("Last.", title="Last", files=["last.py"])
    remember_project(SETTINGS, project.path)
    return project


class Listener:
    def __init__(self):
        self.events, self.counts, self.alerts = queue.SimpleQueue(), {}, []
        self.monitor = Monitor(SETTINGS, "test", self.events.put)

    def until(self, condition):
        while not condition():
            event = self.events.get(timeout=PATIENCE)
            if isinstance(event, Exception):
                raise event
            if isinstance(event, Attention):
                self.counts[event.project] = event.problem or event.notes
            elif isinstance(event, Alert):
                self.alerts.append(event)

    def count(self, project, count):
        self.until(lambda: self.counts.get(project.path) == count)

    def alert(self):
        self.until(lambda: self.alerts)
        return self.alerts.pop(0)

    def assert_silent(self, project):
        project.write("last.py", "a = 1\n")
        project.git("commit", "--quiet", "--message", "Last", "last.py")
        assert [note.slug for note in self.alert().notes] == ["last"]


@pytest.fixture
def shop(repo):
    return with_notes(repo)


@pytest.fixture
def listen(monkeypatch):
    monkeypatch.setattr(news, "SETTLE_SECONDS", 0.1)
    listeners = []

    def listen(project, count=0):
        for earlier in listeners:
            earlier.monitor.close(PATIENCE)
        listeners.append(Listener())
        listeners[-1].count(project, count)
        return listeners[-1]

    yield listen
    listeners[-1].monitor.close(PATIENCE)


def test_typing_is_counted_and_only_its_commit_is_told(shop, listen):
    heard = listen(shop)
    shop.write("db.py", code(20))
    heard.count(shop, 1)
    heard.assert_silent(shop)
    commit = shop.commit("Grow the pool")
    alert = heard.alert()
    assert alert.title == "1 note may be stale in repo"
    assert alert.body == f"The pool\nCode changed in {commit}: Grow the pool"


def test_typing_beside_a_committed_change_to_the_same_file_is_silent(shop, listen):
    heard = listen(shop)
    shop.write("db.py", code(other=2))
    shop.git("add", "db.py")
    shop.write("db.py", code(20, other=2))
    shop.git("commit", "--quiet", "--message", "Other")
    heard.assert_silent(shop)


def test_vanished_code_is_told_and_the_most_urgent_comes_first(shop, listen):
    heard = listen(shop)
    (shop.path / "last.py").unlink()
    shop.commit("Tidy", {"db.py": code(20)})
    notes = heard.alert().notes
    assert [(note.slug, note.cause) for note in notes] == [
        ("last", "missing"),
        ("the-pool", "changed"),
    ]


def test_uncited_flagged_snoozed_and_changed_elsewhere_are_silent(shop, listen):
    shop.attic.archive("the-pool")
    shop.attic.stash("No code.", title="Uncited")
    shop.attic.stash("`connect` opens ten.", title="Elsewhere", files=["db.py"])
    shop.attic.stash("Wrong.", title="Flagged", files=["db.py::other"])
    shop.attic.verify("flagged", stale=True)
    asleep = shop.attic.stash("One.", title="Snoozed", files=["db.py::other"]).note
    shop.write("db.py", code(other=2))
    snooze(shop.store, [(asleep, shop.attic.judge([asleep])[0])])
    heard = listen(shop)
    shop.commit("Other")
    heard.assert_silent(shop)


def test_the_count_follows_a_snooze_and_its_end(shop, listen, monkeypatch):
    monkeypatch.setattr("attic.catalog.follower.SNOOZE_SECONDS", 0.1)
    shop.write("db.py", code(20))
    heard, note = listen(shop, 1), shop.attic.note("the-pool")
    for end in (lambda: wake(shop.store, [note]), lambda: shop.write("db.py", code(30))):
        snooze(shop.store, [(note, shop.attic.judge([note])[0])])
        heard.count(shop, 0)
        end()
        heard.count(shop, 1)


def test_nothing_is_told_twice_across_commits_branches_and_restarts(shop, listen):
    heard = listen(shop)
    shop.git("switch", "--quiet", "--create", "bigger")
    shop.commit("Twenty", {"db.py": code(20)})
    assert heard.alert().notes[0].slug == "the-pool"
    shop.commit("Thirty", {"db.py": code(30)})
    heard, head = listen(shop, 1), shop.git("rev-parse", "HEAD")
    # The count comes before the look, and a commit that was never looked at would be news.
    wait_for(lambda: Memory(SETTINGS, "test").seen[shop.path].head == head)
    for branch, count in [("main", 0), ("bigger", 1), ("main", 0)]:
        shop.git("switch", "--quiet", branch)
        heard.count(shop, count)
    heard = listen(shop)
    shop.git("switch", "--quiet", "bigger")
    heard.count(shop, 1)
    heard.assert_silent(shop)


def test_a_credential_in_the_subject_of_a_merge_is_never_told(shop, listen):
    token = "ghp_" + "aB3dE5fG7h" * 3 + "J9kL1m"
    shop.git("switch", "--quiet", "--create", "topic")
    shop.commit("Beside", {"other.txt": "x\n"})
    shop.git("switch", "--quiet", "main")
    heard = listen(shop)
    shop.git("merge", "--no-ff", "--no-commit", "topic")
    shop.commit(f"Use {token}", {"db.py": code(20)})  # so only the merge changes the code
    (told,) = heard.alert().notes
    assert told.subject.startswith("Use ")
    assert token not in told.subject


def test_a_commit_on_a_packed_branch_is_noticed(shop, listen):
    shop.git("switch", "--quiet", "--create", "topic/pool")
    shop.git("pack-refs", "--all")
    listen(shop).assert_silent(shop)


def test_a_verified_note_can_go_stale_again(shop, listen):
    heard = listen(shop)
    shop.commit("Twenty", {"db.py": code(20)})
    heard.alert()
    shop.attic.verify("the-pool")
    heard.count(shop, 0)
    shop.commit("Ten again", {"db.py": code(10)})
    assert heard.alert().notes[0].subject == "Ten again"


def test_what_was_pulled_while_nothing_ran_is_told_at_the_next_start(shop, listen, tmp_path):
    listen(shop).monitor.close(PATIENCE)
    shop.git("clone", "--quiet", ".", tmp_path / "theirs")
    theirs = Project(tmp_path / "theirs")
    commit = theirs.commit("Twenty", {"db.py": code(20)})
    theirs.commit("Unrelated", {"a.txt": "a"})
    shop.git("pull", "--quiet", "--ff-only", theirs.path, "main")
    assert listen(shop, 1).alert().notes[0].commit == commit


def test_a_newly_added_project_is_counted_in_silence(shop, listen, tmp_path):
    other = with_notes(Project(tmp_path / "other").init_git())
    heard = listen(other)
    heard.count(shop, 0)
    forget_project(SETTINGS, other.path)
    heard = listen(shop)
    other.commit("Twenty", {"db.py": code(20)})
    remember_project(SETTINGS, other.path)
    heard.monitor.read_list()
    heard.count(other, 1)
    other.commit("Thirty", {"db.py": code(30)})
    heard.assert_silent(other)


def test_a_commit_just_after_the_first_count_is_told(shop, listen, monkeypatch):
    tell, moved = Monitor._tell, threading.Event()

    def commit_before_going_on(monitor, attention):
        if not moved.is_set():
            shop.commit("Twenty", {"db.py": code(20)})
            head = shop.git("rev-parse", "HEAD").strip()
            watching = follower.Listener(
                lambda: followed.snapshot.head == head and moved.set(), print
            )
            followed = follower._followers[shop.store.cache_dir]
            follower.follow(shop.store, watching).refresh()
            moved.wait(PATIENCE)
            followed.leave(watching)
        tell(monitor, attention)

    monkeypatch.setattr(Monitor, "_tell", commit_before_going_on)
    assert listen(shop).alert().notes[0].subject == "Twenty"


def test_a_rebase_is_told_only_once_it_is_over(shop, listen, tmp_path):
    other = with_notes(Project(tmp_path / "other").init_git())
    shop.git("switch", "--quiet", "--create", "theirs")
    shop.commit("Twenty", {"db.py": code(20), "README.md": "Theirs\n"})
    shop.git("switch", "--quiet", "main")
    shop.commit("Ours", {"README.md": "Ours\n"})
    heard = listen(shop)
    heard.count(other, 0)
    shop.git("rebase", "theirs", check=False)
    assert (shop.path / ".git/rebase-merge").exists()
    heard.assert_silent(other)
    heard.count(shop, 1)  # counted, as the window would, but not told
    shop.git("rebase", "--quit")  # which ends it without a move of HEAD
    assert heard.alert().notes[0].subject == "Twenty"


def test_commits_in_quick_succession_make_one_alert_across_projects(shop, listen, tmp_path):
    other = with_notes(Project(tmp_path / "other").init_git())
    heard = listen(shop)
    heard.count(other, 0)
    heard.monitor.close(PATIENCE)
    shop.commit("Twenty", {"db.py": code(20)})
    shop.commit("One", {"last.py": "a = 1\n"})
    commit = other.commit("Thirty", {"db.py": code(30)})
    alert = listen(shop, 2).alert()
    assert alert.title == "3 notes may be stale in 2 projects"
    assert f"The pool ({commit})" in alert.body


def test_one_broken_project_does_not_stop_the_others(shop, folder, listen):
    folder.write(".attic/retired.c", "")
    remember_project(SETTINGS, folder.path)
    remember_project(SETTINGS, folder.path / "gone")
    (state := data_home(SETTINGS) / "alerts").mkdir(parents=True)
    (state / "test.json").write_text('{"format": 1, "entries": {"told": 3, "projects": []}}')
    heard = listen(shop)
    heard.until(lambda: len(heard.counts) == 3)
    assert "not an Attic store" in heard.counts[folder.path]
    assert "does not exist" in heard.counts[folder.path / "gone"]
    heard.assert_silent(shop)


def test_watch_prints_the_same_events_until_it_is_stopped(shop):
    command = [ATTIC, "watch", "--json"]
    with subprocess.Popen(command, cwd=shop.path, stdout=subprocess.PIPE) as watch:
        try:
            events = map(json.loads, watch.stdout)
            first = {"event": "attention", "project": str(shop.path), "count": 0, "problem": None}
            assert next(events) == {**first, "documents": 0}
            commit = shop.commit("Twenty", {"db.py": code(20)})
            assert next(events)["count"] == 1
            (note,) = next(events)["notes"]
            assert (note["slug"], note["commit"]) == ("the-pool", commit)
        finally:
            watch.terminate()
    assert watch.returncode == 0 or sys.platform == "win32"  # which can only kill


def test_watch_with_nothing_to_watch_says_so(folder):
    assert "no attic" in folder.json("watch", status=1)["error"]


def test_each_commit_that_outdates_a_document_is_told_with_no_attic(repo, listen):
    guide = "Start in `app/one.py`.\n\nEnd in `app/two.py`.\n"
    repo.commit("Add", {"app/one.py": "a = 1\n", "app/two.py": "b = 2\n", "CLAUDE.md": guide})
    remember_project(SETTINGS, repo.path)
    heard = listen(repo)
    for name in ("one", "two"):
        repo.git("rm", "--quiet", f"app/{name}.py")
        commit = repo.commit(f"Drop {name}")
        alert = heard.alert()
        assert alert.title == "1 document is outdated in repo"
        assert alert.body.startswith(f"CLAUDE.md\napp/{name}.py")
        assert alert.body.endswith(f"\nOutdated by {commit}: Drop {name}")
