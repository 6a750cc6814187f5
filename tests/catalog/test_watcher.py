import queue
import shutil

import pytest

from attic.catalog.watching import plan, watcher
from attic.catalog.watching.plan import Cited
from attic.catalog.watching.watcher import ProjectWatcher
from tests.support import wait_for


class Watched:
    def __init__(self, project):
        self.reports = queue.Queue()
        self.watcher = ProjectWatcher(project.store, self.reports.put)
        self.sees(lambda noticed: noticed.first)

    def sees(self, wanted):
        while not wanted(self.reports.get(timeout=20)):
            pass

    def is_silent(self):
        try:
            return not self.reports.get(timeout=0.3)
        except queue.Empty:
            return True

    def drain(self):
        while not self.is_silent():
            pass

    def cite(self, *paths):
        self.watcher.cite(paths)
        self.drain()


@pytest.fixture(params=sorted({plan.FROM_THE_TOP, True}), ids=lambda top: f"from_the_top={top}")
def watch(request, monkeypatch):
    monkeypatch.setattr(plan, "FROM_THE_TOP", request.param)
    made = []
    yield lambda project: made.append(Watched(project)) or made[-1]
    for each in made:
        each.watcher.close()


def test_a_store_that_is_made_deleted_and_made_again(watch, folder):
    watched = watch(folder)
    for _ in range(2):
        folder.attic.stash("Body.", title="First")
        watched.sees(lambda noticed: noticed.store)
        watched.drain()
        folder.write(".attic/items/first.md", "In place.")
        watched.sees(lambda noticed: noticed.notes == {"items/first.md"})
        shutil.rmtree(folder.path / ".attic")


def test_reading_and_uncited_files_are_no_news(watch, repo):
    repo.attic.stash("Body.", title="First")
    watched = watch(repo)
    watched.cite("README.md")
    repo.attic.notes()
    repo.git("status")
    repo.write("other.txt", "x")
    assert watched.is_silent()


def test_commits_and_checkouts_move_head(watch, repo):
    watched = watch(repo)
    for command in (["commit", "--allow-empty", "-m", "x"], ["checkout", "-b", "a/b", "HEAD~"]):
        repo.git(*command)
        watched.sees(lambda noticed: noticed.head)
        watched.drain()


def test_cited_files_and_folders_even_if_they_come_later(watch, repo):
    repo.write("lib/deep/a.py", "1")
    watched = watch(repo)
    watched.cite("lib/", "src/new/b.py")
    repo.write("lib/deep/a.py", "2")
    watched.sees(lambda noticed: noticed.code == {"lib/"})
    for content in "12":
        repo.write("src/new/b.py", content)
        watched.sees(lambda noticed: "src/new/b.py" in noticed.code)
        watched.drain()


def test_files_beyond_the_limit_of_watches_are_polled(watch, repo, monkeypatch):
    monkeypatch.setattr(plan, "MOST_CODE_FOLDERS", 0)
    monkeypatch.setattr(watcher, "POLL_SECONDS", 0.05)
    repo.write("far/a.py", "1")
    watched = watch(repo)
    watched.cite("far/a.py")
    repo.write("far/a.py", "22")
    watched.sees(lambda noticed: noticed.code == {"far/a.py"})


def test_the_folders_around_what_is_watched_can_be_renamed(watch, repo):
    repo.write("lib/deep/er/a.py", "1")
    repo.attic.stash("Body.", title="First")
    watched = watch(repo)
    watched.cite("lib/deep/er/a.py", "README.md")
    for name in ("lib", ".attic"):
        (repo.path / name).rename(repo.path / f"{name}-moved")
    watched.sees(lambda noticed: "lib/deep/er/a.py" in noticed.code)


def test_a_citation_leads_to_no_watch_outside_the_project(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / "link").symlink_to(tmp_path / "outside")
    cited = Cited(repo.path, ["../outside/x", str(tmp_path / "outside"), "link/x", ".git/x", "a\0"])
    assert cited.watches()[0] == set()


def test_documents_are_not_listed_again_while_nothing_changes(repo, monkeypatch):
    looks, listings = [], []
    monkeypatch.setattr(watcher, "_RESTING_SECONDS", 0.05)
    monkeypatch.setattr(watcher, "note_keys", lambda store: listings.append(store) or [])
    monkeypatch.setattr(watcher, "head_state", lambda project: looks.append(project) or (0, []))
    watching = watcher.ProjectWatcher(repo.store.documents, lambda noticed: None)
    try:
        wait_for(lambda: len(looks) > 5)
    finally:
        watching.close()
    assert len(listings) == 1
