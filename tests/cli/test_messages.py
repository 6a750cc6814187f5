"""What a command says can be acted on from where the user is."""

import ntpath
import re
import shlex
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from attic_app.cli import session
from tests.fake_tokens import token
from tests.support import needs_posix


@pytest.fixture
def moved(repo):
    """A note and a document that both name a script that has moved."""
    claim = "Run `scripts/replay.py` after an outage.\n"
    repo.commit(files={"scripts/replay.py": "print(1)\n", "CLAUDE.md": claim, "src/a.py": ""})
    repo.attic.stash(claim, slug="replay", cite=False)
    repo.commit()
    repo.git("mv", "scripts/replay.py", "src/replay.py")
    repo.commit()
    return repo


@pytest.mark.parametrize("command", ["recall", "diff"])
def test_a_finding_names_its_file_from_the_working_directory(moved, command):
    assert "\n../.attic/items/replay.md:" in moved.run(command, "replay", cwd="src").stdout


@pytest.mark.parametrize(
    ("base", "shown"), [("C:/shop/src", "../docs/a.md"), ("D:/other", "C:/shop/docs/a.md")]
)
def test_a_file_is_shown_with_forward_slashes_on_windows(monkeypatch, base, shown):
    here = SimpleNamespace(attic=SimpleNamespace(project=PureWindowsPath("C:/shop")), base=base)
    monkeypatch.setattr(session, "os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr(session, "Path", PureWindowsPath)
    assert session.Session.file_of(here, SimpleNamespace(file="docs/a.md")) == shown


def test_a_tilde_that_the_shell_left_is_the_home_folder(folder, home):
    (home / "shop").mkdir()
    (home / "body.txt").write_text("Body")
    folder.json("stash", "--slug=a", "--body-file=~/body.txt")
    folder.json("move", "a", "--to=~/shop")
    assert folder.json("recall", "a", "--cwd=~/shop")["body"] == "Body"


def test_the_advice_about_a_document_works(moved):
    advised = re.search(r"`attic (diff .*?)`", moved.run("review", "--docs").stdout)[1]
    assert moved.run(*shlex.split(advised)).returncode == 0
    assert "Add --docs" in moved.run("verify", "CLAUDE.md").stderr
    assert "no project document" in moved.run("diff", "--docs", "nope.md").stderr
    done = moved.run("verify", "--docs", "CLAUDE.md", "--note", "Checked")
    assert (done.stdout, "left out" in done.stderr) == ("Verified CLAUDE.md\n", True)


def test_force_is_advised_only_where_it_exists(folder):
    assert "--force" in folder.json("stash", "--slug=a", "--body", token(), status=2)["error"]
    assert "--force" not in folder.json("tag", "rename", "a", token(), status=2)["error"]


def test_a_group_of_commands_alone_asks_for_one_in_a_line(folder):
    assert folder.run("drafts").stderr == (
        "attic: Say what to do, such as `attic drafts list`. See `attic drafts --help`.\n"
    )


def test_an_export_names_the_folder_that_is_missing(folder):
    folder.attic.stash("Body", slug="a")
    assert "There is no folder" in folder.run("export", "-o", "nowhere/notes.md").stderr


def test_whoever_decides_about_a_note_sees_its_verdict(moved):
    draft = moved.json("verify", "replay", "--draft")["draft"]
    assert "verify replay (Outdated)" in moved.run("drafts", "list").stdout
    assert "was moved to src/replay.py" in moved.run("drafts", "show", draft).stdout
    moved.write(".attic/items/old.md", "---\ntitle: Old\ndate: 2020-01-01\n---\nBody")
    assert "2020-01-01  old (" in moved.run("prune").stdout


def test_redact_names_the_other_notes(folder):
    for slug in "ab":
        folder.attic.stash(f"Use {token()}", slug=slug, force=True)
    assert "It was also in attic:b.\n" in folder.run("redact", "a").stdout


@needs_posix
def test_an_agents_edit_through_an_editor_becomes_a_draft(folder):
    folder.attic.stash("Body", slug="a")
    reply = folder.json("edit", "a", env={"CLAUDECODE": "1", "EDITOR": "echo Typed >>"})
    assert "Typed" in folder.attic.drafts.find(reply["draft"]).changes[0].after


@needs_posix
def test_an_edit_through_an_editor_says_what_it_cited(moved):
    reply = moved.json("edit", "replay", env={"EDITOR": "echo 'See `src/replay.py`.' >>"})
    assert reply["cited"] == ["src/replay.py"]
