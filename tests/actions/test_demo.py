import shlex

import pytest

from attic.actions.demo import DEMO_TOUR, build_demo
from attic.errors import InvalidInput
from tests.support import Project


def test_the_demo_has_a_note_in_each_state_and_its_tour_works(folder):
    demo = Project(folder.path / "demo")
    folder.json("demo", "demo")
    notes = demo.attic.notes().notes
    verdicts = dict(zip((note.slug for note in notes), demo.attic.judge(notes), strict=True))
    causes = {"unchanged", "changed", "missing", "flagged", "workaround", "uncited", "archived"}
    causes.add("outdated")
    assert {verdict.cause for verdict in verdicts.values()} >= causes
    assert verdicts["backoff-has-full-jitter"].status == "current"
    assert demo.git("status", "--porcelain") == ""
    assert demo.json("doctor")["problems"] == []
    assert "nothing to undo" in demo.run("undo").stderr
    assert demo.attic.recall("attic:CLAUDE.md").note.is_document
    found = demo.json("check", status=3)["findings"]
    assert [each["rule"] for each in found] == ["path", "value", "name", "path"]
    for line, _ in DEMO_TOUR[1:-1]:
        done = demo.run(*shlex.split(line)[1:])
        assert (done.returncode, done.stderr) == (0, "")
        assert "client-errors-are-never-retried" in done.stdout

    demo.git("checkout", "main")
    note = demo.attic.note("client-errors-are-never-retried")
    assert demo.attic.judge([note])[0].status == "current"


def test_the_demo_refuses_a_folder_in_use_and_says_when_git_is_missing(folder, monkeypatch):
    folder.write("mine/file", "kept")
    assert "in use" in folder.json("demo", "mine", status=1)["error"]
    monkeypatch.setattr("attic.executables.full_path", lambda _: "")
    with pytest.raises(InvalidInput, match="git is not installed"):
        build_demo(folder.path / "new", folder.store.settings)
    assert [path.name for path in folder.path.rglob("*")] == ["mine", "file"]
