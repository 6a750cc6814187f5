"""The past reads the same through GitPython as without it, behind the same guards."""

import os
import shutil
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from attic.git.history import History
from attic.git.repository import find_repository
from attic.git.runner import Git, GitFailed
from tests.support import Project

posix = pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
MOVED = "A paragraph that is long enough for git to know it again in another place.\n"
REST = "".join(f"line {number}\n" for number in range(5))


@pytest.fixture(params=[0, 1000], ids=["GitPython", "directly"])
def history_of(request, monkeypatch):
    monkeypatch.setattr("attic.git.history._PROCESSES_BEFORE_GITPYTHON", request.param)
    return lambda project: closing(History(Git(find_repository(project.path))))


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_commits_trees_blobs_and_blame(folder, history_of, hashes):
    folder.git("init", "--quiet", f"--object-format={hashes}")
    folder.commit(files={"a b/é.md": f"{MOVED}{REST}old\nindent\n", "empty": ""})
    folder.commit(files={"a b/é.md": f"{REST}new\n   indent\n{MOVED}"})
    folder.git("mv", "a b", "c")
    folder.commit()
    third, second, first = folder.git("rev-list", "HEAD").split()
    with history_of(folder) as history:
        assert history.commit_ids(["HEAD", first[:8], "no", "--all"]) == {
            "HEAD": third,
            first[:8]: first,
        }
        found = history.entries(first, ["a b", "a b/é.md", ".", "c", "../x", "/x", "a\nb"])
        assert {path: each.type for path, each in found.items()} == {
            "a b": "tree",
            "a b/é.md": "blob",
            ".": "tree",
        }
        assert found["a b/é.md"].id == folder.git("rev-parse", f"{first}:a b/é.md")
        assert list(history.tree(third)) == ["c/é.md", "empty"]
        assert history.blob("HEAD:empty", 0) == b""
        assert [history.blob(f"HEAD:{name}", 9) for name in ("c/é.md", "c", "a b")] == [None] * 3
        assert history.blob(f"{first}:a b/é.md", 999).startswith(MOVED.encode())
        log = [(c.id, c.parents, [x.status for x in each]) for c, each in history.log("HEAD")]
        assert log == [
            (third, (second,), ["D", "A"]),
            (second, (first,), ["M"]),
            (first, (), ["A", "A"]),
        ]
        (renamed,), same = history.diffs([(second, third), (third, third)], "-M")
        assert (renamed.renamed_from, renamed.path, same) == ("a b/é.md", "c/é.md", [])
        (versions,) = history.versions({"c"}, {renamed.new}).values()
        assert [each.commit.id for each in versions] == [second, first]
        assert {each.id for each in history.newest_first([first, third])} == {first, third}


@posix
def test_a_log_runs_no_program_of_the_repository(repo, history_of, tmp_path):
    repo.commit(files={".gitattributes": "* diff=x merge=x filter=x\n", "a": REST})
    repo.git("switch", "-c", "side")
    repo.commit(files={"a": f"top\n{REST}"})
    repo.git("switch", "main")
    repo.commit(files={"a": f"{REST}end\n"})
    repo.git("merge", "--no-edit", "side")
    program = script(tmp_path / "bin/program", f"touch {tmp_path}/ran")
    for key in ("diff.x.textconv", "merge.x.driver", "filter.x.clean", "core.fsmonitor"):
        repo.git("config", key, program)
    repo.git("config", "log.diffMerges", "remerge")
    with history_of(repo) as history:
        assert [each.path for each in next(history.log("-m", "HEAD"))[1]] == ["a"]
    assert not (tmp_path / "ran").exists()


def test_a_partial_clone_fetches_nothing(repo, history_of, tmp_path):
    repo.commit(files={"a": "old\n"})
    repo.commit(files={"a": "new\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", repo.path.as_uri(), tmp_path / "partial")
    partial = Project(tmp_path / "partial")
    packs = sorted((partial.path / ".git/objects/pack").iterdir())
    with history_of(partial) as history:
        assert history.blob("HEAD:a", 9) == b"new\n"
        with suppress(GitFailed):  # some versions of git give up, and others say "missing"
            assert history.blob("HEAD~:a", 9) is None
    assert sorted((partial.path / ".git/objects/pack").iterdir()) == packs


@posix
def test_a_git_that_hangs_is_given_up_on(repo, history_of, tmp_path, monkeypatch):
    slow = script(tmp_path / "bin/git", f"exec {shutil.which('sleep')} 60")
    monkeypatch.setenv("PATH", str(slow.parent))
    monkeypatch.setattr("attic.git.runner.TIME_LIMIT", 0.1)
    with history_of(repo) as history, pytest.raises(GitFailed, match="answer"):
        history.blob("HEAD:a", 9)


@posix
def test_gitpython_is_loaded_only_for_much_history_and_runs_no_git_of_its_own(repo, tmp_path):
    def loads(code):
        program = f"import sys, attic; a = attic.Attic('.'); {code}; print('git' in sys.modules)"
        env = {**os.environ, "PATH": f".{os.pathsep}{os.environ['PATH']}"}
        output = subprocess.check_output([sys.executable, "-c", program], cwd=repo.path, env=env)
        return output.strip() == b"True"

    names = [f"src/m{number}.py" for number in range(10)]
    script(repo.path / "git", f"touch {tmp_path}/ran")
    repo.commit(files={"lib/a.py": "a = 1\n"} | {name: f"x = '{name}'\n" for name in names})
    for name in names:
        repo.attic.stash("One.", title=name, files=[name])
    repo.commit()
    assert not loads("a.stash('See `src/m1.py`.', slug='kept', files=['lib', 'lib/a.py'])")
    repo.commit(files={"other": "x"})
    assert not loads("a.judge([a.note('kept')])")
    repo.commit(files={name: f"y = '{name}'\n" for name in names})
    assert [loads("a.review()"), loads("a.review()")] == [True, False]
    assert not (tmp_path / "ran").exists()


@posix
def test_a_git_that_is_too_old_is_named(repo, tmp_path, monkeypatch):
    """The stand-in answers as git 2.30.2 does."""
    refuse = 'case $word in --config-env=*) echo "unknown option: $word" >&2; exit 129; esac'
    old = script(tmp_path / "old/git", f"for word; do {refuse}; done")
    repo.attic.init()
    monkeypatch.setenv("PATH", str(old.parent))
    assert "too old" in repo.run("doctor").stdout
    with pytest.raises(GitFailed, match=r"old/git is too old: install git 2\.31 or newer"):
        Git(find_repository(repo.path)).status(".")
