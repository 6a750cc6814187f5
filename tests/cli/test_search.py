import os
import shutil
import subprocess
import sys

import pytest

from attic import Settings
from attic.user.preferences import remember_project
from tests.support import ATTIC, FIXTURES, Project


@pytest.fixture
def flask(folder):
    shutil.copytree(FIXTURES / "flask-store", folder.path / ".attic")
    return folder


def slugs(reply):
    return [result["slug"] for result in reply["results"]]


def test_json_gives_the_best_matches_and_the_total(flask):
    reply = flask.json("search", "rotation", "--limit", "1")
    assert (reply["ok"], reply["total"], reply["correction"]) == (True, 2, None)
    (result,) = reply["results"]
    assert result["slug"] == "key-rotation-signs-with-old-key"
    assert result["title"] == "Sessions: fallback keys end up signing new cookies"
    assert (result["kind"], result["archived"], result["branch"]) == ("finding", False, None)
    assert result["score"] > 0
    ((start, end),) = result["highlights"]["snippet"]
    assert result["snippet"][start:end] == "rotation"


def test_no_match_is_no_failure(flask):
    reply = flask.json("search", "unverified")
    assert (reply["ok"], reply["total"], reply["results"]) == (True, 0, [])
    done = flask.run("search", "zzzqqq")
    assert (done.returncode, done.stdout) == (0, "No notes match.\n")


def test_text_shows_the_correction_the_handle_and_the_facets(flask):
    text = flask.run("search", "rotaiton", "--facets", "--limit", "1").stdout
    assert text.startswith("Showing results for rotation\n")
    assert "  attic:key-rotation-signs-with-old-key · Can't tell · finding" in text
    assert "1 of 2 notes. Pass --limit for more.\nkind: finding 1 · note 1\n" in text


def test_words_may_start_with_dashes(folder):
    folder.attic.stash("Push with --no-verify to skip the hook.", slug="a")
    folder.attic.stash("Push often.", slug="b")
    assert slugs(folder.json("search", "--no-verify")) == ["a"]
    assert slugs(folder.json("search", "push", "-hook")) == ["b"]
    assert "Examples:" in folder.run("search", "-h").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "Say what to search for"),
        (("pool", "--limt", "3"), "Did you mean --limit?"),
        (("pool", "--kind", "plan"), "Did you mean kind:"),
        (("pool", "--stale"), "Did you mean is:stale?"),
        (("pool", "--limit", "-1"), "--limit"),
        (("pool", "--related", "app-discovery"), "takes the place of a query"),
        (("--related", "app-discovry"), "Did you mean app-discovery?"),
    ],
)
def test_bad_usage_names_the_way_out(flask, arguments, message):
    assert message in flask.json("search", *arguments, status=1)["error"]


def test_a_folder_with_no_store_says_so(folder):
    assert "attic init" in folder.json("search", "pool", status=1)["error"]


def test_related_notes(flask):
    reply = flask.json("search", "--related", "skip-fallback-keys")
    assert slugs(reply)[0] == "key-rotation-signs-with-old-key"


def test_other_projects_and_worktrees_are_labelled(repo, tmp_path):
    repo.attic.init()
    repo.git("worktree", "add", "--quiet", "-b", "agent", tmp_path / "tree")
    Project(tmp_path / "tree").attic.stash("A walrus.", slug="theirs")
    other = Project(tmp_path / "other")
    other.attic.stash("A walrus.", slug="elsewhere")
    remember_project(Settings(), other.path)
    text = repo.run("search", "walrus", "--all-projects").stdout
    assert f" · on agent, in {tmp_path / 'tree'}\n" in text
    assert " · other\n" in text
    assert slugs(repo.json("search", "walrus")) == ["theirs"]
    assert slugs(repo.json("search", "walrus", "--no-worktrees")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_highlights_and_none_of_a_notes_escapes(folder):
    folder.write(".attic/items/a.md", "---\ntitle: Slow\n---\n\nJe to veľmi \x1b[2Jpomalé.\n")
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run([ATTIC, "search", "velmi"], cwd=folder.path, stdout=theirs, env=environment)
    os.close(theirs)
    text = os.read(ours, 4096).decode()
    os.close(ours)
    assert "\x1b[1;33mveľmi\x1b[0m" in text
    assert "\x1b[2J" not in text


def test_whoosh_is_compiled_without_a_warning(flask, tmp_path):
    fresh = {"PYTHONPYCACHEPREFIX": str(tmp_path / "bytecode"), "PYTHONWARNINGS": "error"}
    assert flask.json("search", "rotation", "серверы", env=fresh)["total"] == 2
