"""How old a line is, and which commit broke it."""

import subprocess

import pytest

from tests.support import Project

CODE = {"q.py": "class RetryQueue:\n    pass\n"}
SAID = "Failures go to `RetryQueue` and wait there.\n"


def lines(project, **how):
    return [(note.file, each.line) for note, each in project.attic.check(**how).findings]


@pytest.fixture
def rotted(repo):
    repo.commit(files={**CODE, "CLAUDE.md": SAID})
    repo.commit("Drop the queue", {"q.py": "pass\n"})
    return repo


def test_no_edit_rewrapping_or_move_excuses_a_line(rotted):
    for number in range(10):
        rotted.commit(files={"other.py": f"n = {number}\n"})
    rotted.commit(files={"CLAUDE.md": "# Guide\n\nAll failures go\nto `RetryQueue`.\n"})
    assert lines(rotted) == [("CLAUDE.md", 4)]
    rotted.git("mv", "CLAUDE.md", "AGENTS.md")
    rotted.commit()
    ((note, finding),) = rotted.attic.check().findings
    assert (note.file, finding.commit.subject) == ("AGENTS.md", "Drop the queue")


def test_a_line_written_after_its_subject_had_gone_is_wrong_unless_it_may_say_so(rotted):
    rotted.write("AGENTS.md", f"{SAID}\nThe old `RetryQueue` lost jobs.\n")
    assert lines(rotted) == [("AGENTS.md", 1), ("CLAUDE.md", 1)]


def test_a_merge_is_blamed_on_the_commit_of_its_branch_and_since_keeps_to_the_branch(repo):
    repo.commit(files={**CODE, "a.sh": "true\n", "CLAUDE.md": f"{SAID}\nRun `a.sh`.\n"})
    repo.git("branch", "topic")
    repo.commit("Drop the queue", {"q.py": "pass\n"})
    repo.git("switch", "-q", "topic")
    repo.git("rm", "-q", "a.sh")
    repo.commit("Drop the script")
    repo.git("merge", "-q", "--no-edit", "main")
    subjects = [each.commit.subject for _, each in repo.attic.check().findings]
    assert subjects == ["Drop the queue", "Drop the script"]
    assert lines(repo, since="main") == [("CLAUDE.md", 3)]
    assert lines(repo, since="HEAD") == []
    repo.write("AGENTS.md", SAID)
    assert lines(repo, since="HEAD") == [("AGENTS.md", 1)]


def test_a_decision_is_not_wrong_for_having_done_what_it_decided(repo):
    code = {"a.py": "def old_way():\n    pass\n\n\ndef new_way():\n    pass\n"}
    record = "# Use it\n\n## Context\n\nWe call `old_way`.\n\n## Decision\n\n"
    record += "Replace `old_way` soon.\n\nEverything calls `new_way`.\n"
    texts = {"docs/adr/0001.md": record, "docs/adr/0002.md": f"Status: Superseded\n\n{record}"}
    repo.commit(files={**code, **texts})
    repo.commit(files={"a.py": "pass\n"})
    assert lines(repo) == [("docs/adr/0001.md", 11)]


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_too_little_history_is_never_a_clean_pass(rotted, tmp_path, option):
    rotted.git("config", "uploadpack.allowFilter", "true")
    rotted.git("clone", "-q", option, rotted.path.as_uri(), tmp_path / "clone")
    reply = Project(tmp_path / "clone").json("check", status=3)
    assert (reply["ok"], reply["findings"]) == (False, [])
    assert reply["unchecked"] == [{"file": "CLAUDE.md", "line": 1, "text": "RetryQueue"}]
    assert "clone" in reply["warnings"][0]


@pytest.mark.parametrize("in_git", [False, True])
def test_a_project_with_no_history_says_what_it_could_not_check(folder, in_git):
    folder.write("CLAUDE.md", SAID)
    if in_git:  # nothing can have held before the first commit
        assert folder.init_git().attic.check().is_clean
    else:
        assert "1 mention could not be checked" in folder.attic.check().summary


def test_a_file_outside_a_sparse_checkout_still_counts(repo):
    repo.commit(files={"far/q.py": CODE["q.py"], "CLAUDE.md": f"{SAID}See `far/q.py`.\n"})
    repo.commit(files={"far/q.py": f"import os\n{CODE['q.py']}"})
    repo.git("sparse-checkout", "set", "near")
    assert repo.attic.check().is_clean


def test_a_link_out_of_the_project_in_a_folders_place_stops_no_check(rotted, tmp_path):
    rotted.commit(files={"lib/a.py": "a = 1\n", "AGENTS.md": "See `lib/a.py`.\n"})
    rotted.git("rm", "-rq", "lib")
    (rotted.path / "lib").symlink_to(tmp_path)
    rotted.commit()
    assert lines(rotted) == [("CLAUDE.md", 1)]


def test_a_worktree_inside_the_project_is_no_part_of_its_code(rotted):
    rotted.git("worktree", "add", "-q", "--detach", ".claude/worktrees/task", "HEAD^")
    assert lines(rotted) == [("CLAUDE.md", 1)]


def test_a_file_that_is_named_like_a_revision_stops_no_check(rotted):
    rotted.commit(files={"HEAD": "On macOS and Windows, `head/` is the same name.\n"})
    assert lines(rotted) == [("CLAUDE.md", 1)]


def test_a_name_that_lived_briefly_in_a_long_history_is_found(repo):
    texts = {
        1001: {"q.py": CODE["q.py"], "CLAUDE.md": SAID},
        1003: {"q.py": "pass\n"},
    }
    stream = ""
    for number in range(5100):
        stream += f"commit refs/heads/main\ncommitter T <t@example.com> {10**9 + number} +0000\n"
        stream += "data 0\n"
        for path, text in texts.get(number, {}).items():
            stream += f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"
    command = ["git", "fast-import", "--quiet", "--force"]
    subprocess.run(command, cwd=repo.path, input=stream.encode(), check=True)
    repo.git("reset", "-q", "--hard")
    assert lines(repo) == [("CLAUDE.md", 1)]
