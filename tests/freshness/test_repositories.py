"""Every shape of repository and history gives the same answers."""

import hashlib
import os
import shutil
import subprocess

import pytest

from attic.files import remove_folder
from attic.freshness.code import source
from attic.freshness.explain.showing import show
from tests.freshness.helpers import (
    BOTH,
    POOL,
    change,
    clone,
    ruling,
    stash,
    status,
    verdict,
    write_old_note,
)
from tests.support import Project


@pytest.fixture(autouse=True, params=[0, 1000], ids=["GitPython", "directly"])
def either_reader(request, monkeypatch):
    monkeypatch.setattr("attic.git.history._PROCESSES_BEFORE_GITPYTHON", request.param)


ANY = pytest.mark.parametrize("citation", ["pool.py", *BOTH])
DIRTY = POOL.replace("handle.ready", "handle.open")


def follows_edits(project, path="pool.py", slug="note"):
    """Current now, and not once the cited function is edited."""
    assert status(project, slug) == "current"
    change(project, path, "flush", "drop")
    assert ruling(project, slug) == ("possibly-stale", "changed")
    return True


@ANY
def test_uncommitted_work_is_the_baseline(pool, citation):
    pool.write("pool.py", DIRTY)
    stash(pool, citation)
    pool.git("restore", "pool.py")
    assert status(pool) == "possibly-stale"
    assert "-    if handle.open:" in show(pool.store, verdict(pool))[0].diffs[0].unified()
    pool.commit(files={"pool.py": DIRTY})
    assert follows_edits(pool)


@ANY
def test_rebase_then_squash_and_gc(pool, citation):
    pool.git("switch", "-c", "topic")
    lost = pool.commit(files={"pool.py": DIRTY})
    stash(pool, citation)
    pool.commit()
    pool.git("switch", "main")
    pool.commit(files={"other": "x"})
    pool.git("rebase", "main", "topic")
    assert status(pool) == "current"
    pool.git("switch", "main")
    pool.git("merge", "--squash", "topic")
    pool.commit()
    pool.git("branch", "-D", "topic")
    (pool.path / ".git/ORIG_HEAD").unlink(missing_ok=True)
    pool.git("reflog", "expire", "--expire=now", "--all")
    pool.git("gc", "--prune=now")
    assert pool.git("cat-file", "-t", lost, check=False) == ""
    assert follows_edits(pool)


def test_a_shallow_clone_judges_anchors_and_admits_it_cannot_judge_revisions(pool):
    stash(pool, "pool.py:6-11")
    write_old_note(
        pool, "old", revision=pool.git("rev-parse", "--short", "HEAD"), files="[pool.py]"
    )
    pool.commit(files={"pool.py": "# top\n" + POOL})
    shallow = clone(pool, "shallow", "--depth=1")
    assert ruling(shallow, "old") == ("unknown", "no-baseline")
    assert follows_edits(shallow)


@pytest.mark.parametrize("citation", BOTH)
def test_a_clone_that_lacks_the_baseline_shows_the_nearest_commit(pool, citation):
    pool.write("pool.py", DIRTY)
    stash(pool, citation)
    pool.commit(files={"pool.py": DIRTY.replace("flush", "drop")})
    teammate = clone(pool, "teammate")
    (shown,) = show(teammate.store, verdict(teammate))
    assert "nearest" in shown.caveat
    assert "+        handle.drop()" in shown.diffs[0].unified()


def test_a_project_inside_a_monorepo(repo):
    revision = repo.commit(files={"apps/db/pool.py": POOL, "pool.py": POOL})
    project = Project(repo.path / "apps/db")
    assert stash(project, "pool.py::connect").note.files == ("apps/db/pool.py",)
    write_old_note(project, "old", revision=revision, files="[apps/db/pool.py]")
    change(repo, "pool.py", "flush", "drop")
    assert status(project, "old") == "current"
    assert follows_edits(project)
    assert status(project, "old") == "possibly-stale"


def test_each_worktree_is_judged_by_its_own_files_even_when_detached(pool):
    stash(pool, "pool.py::connect")
    pool.commit()
    pool.git("worktree", "add", "--detach", pool.path.parent / "other")
    other = Project(pool.path.parent / "other")
    assert follows_edits(other)
    assert status(pool) == "current"
    other.attic.verify("note")
    assert status(other) == "current"


def test_submodules(pool, tmp_path):
    outer = Project(tmp_path / "outer").init_git()
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", pool.path, "lib")
    revision = outer.commit()
    stash(outer, "lib/pool.py::connect")
    stash(outer, "lib", slug="folder")
    write_old_note(outer, "old", revision=revision, files="[lib/pool.py]")
    write_old_note(outer, "old-folder", revision=revision, files="[lib]")
    outer.commit()
    slugs = ("note", "folder", "old", "old-folder")
    bare = clone(outer, "without-submodules")
    assert {status(bare, slug) for slug in slugs} == {"unknown"}
    assert {status(outer, slug) for slug in slugs} == {"current"}
    change(outer, "lib/pool.py", "flush", "drop")
    assert {status(outer, slug) for slug in slugs} == {"possibly-stale"}
    assert "+        handle.drop()" in show(outer.store, verdict(outer))[0].diffs[0].unified()


def test_a_file_left_out_of_a_sparse_checkout_is_not_gone(pool):
    pool.commit(files={"far/a.py": POOL})
    stash(pool, "far/a.py")
    pool.git("sparse-checkout", "set", "near")
    assert ruling(pool) == ("unknown", "no-baseline")


@pytest.mark.parametrize("ignored", ["pool.py", ""])
def test_ignored_and_untracked_files(repo, ignored):
    revision = repo.commit(files={".gitignore": ignored})
    repo.write("pool.py", POOL)
    stash(repo, "pool.py")
    write_old_note(repo, "old", revision=revision, files="[pool.py]")
    assert ruling(repo, "old") == ("unknown", "no-baseline")
    assert follows_edits(repo)


@pytest.mark.parametrize("size", [1, source.TEXT_LIMIT])
def test_binary_and_huge_files_are_compared_by_bytes(repo, size):
    data = b"\0 \r\n" + b"x" * size
    write_old_note(repo, "old", revision=repo.commit(files={"a.bin": data}), files="[a.bin]")
    stash(repo, "a.bin")
    assert (status(repo), status(repo, "old")) == ("current", "current")
    repo.write("a.bin", data.replace(b"\r", b""))
    assert (status(repo), status(repo, "old")) == ("possibly-stale", "possibly-stale")
    assert show(repo.store, verdict(repo))[0].diffs[0].binary


def test_a_file_kept_in_lfs_is_compared_with_its_pointer(repo):
    oid = hashlib.sha256(b"\0big").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 4\n"
    write_old_note(repo, revision=repo.commit(files={"a.bin": pointer}), files="[a.bin]")
    repo.write("a.bin", b"\0big")
    assert status(repo) == "current"
    repo.write("a.bin", b"\0new")
    assert status(repo) == "possibly-stale"


def test_autocrlf(pool):
    stash(pool, "pool.py:6-11")
    write_old_note(pool, "old", revision=pool.commit(), files="[pool.py]")
    pool.commit()
    windows = clone(pool, "windows", "--config", "core.autocrlf=true")
    assert "\r\n" in windows.read("pool.py")
    assert status(windows, "old") == "current"
    blob = windows.git("rev-parse", "HEAD:pool.py")[:12]
    assert f"b={blob}" in stash(windows, "pool.py", slug="new").note.text("anchors")
    assert follows_edits(windows)


def test_a_file_committed_with_crlf_has_a_diff(repo):
    repo.commit(files={"pool.py": POOL.replace("\n", "\r\n")})
    stash(repo, "pool.py:6-11")
    repo.commit()
    teammate = clone(repo, "teammate")
    assert follows_edits(teammate)
    (shown,) = show(teammate.store, verdict(teammate))
    assert (shown.caveat, sum(n.sign != " " for n in shown.diffs[0].hunks[0].lines)) == ("", 2)


@pytest.mark.parametrize(
    "path",
    [
        "my dir/a b.py",
        "app/[id]/(x).py",
        "données/缓存.py",
        "a,b;c%41 #d.py",
        "-rf.py",
        "会\u3000议.py",
    ],
)
def test_awkward_paths(repo, path):
    repo.commit(files={path: POOL, "app/i/(x).py": POOL})
    assert stash(repo, f"{path}:6-11").note.files == (path,)
    assert follows_edits(repo, path)
    commit = repo.commit()
    assert [each.short for each in show(repo.store, verdict(repo))[0].commits] == [commit]


def test_a_merge_in_progress(pool):
    stash(pool, "pool.py::connect", "pool.py:6-11", "pool.py::drain")
    stash(pool, "pool.py::Pool.size", slug="size")
    pool.commit()
    pool.git("switch", "-c", "topic")
    pool.commit(files={"pool.py": POOL.replace("min(", "max(")})
    pool.git("switch", "main")
    pool.commit(files={"pool.py": POOL.replace("min(", "sum(")})
    pool.git("merge", "topic", check=False)
    assert "<<<<<<<" in pool.read("pool.py")
    assert (status(pool), status(pool, "size")) == ("current", "possibly-stale")


@ANY
@pytest.mark.parametrize("git", [True, False], ids=["no commits", "no repository"])
def test_no_history_at_all(folder, citation, git):
    project = folder.init_git() if git else folder
    project.write("pool.py", POOL)
    assert stash(project, citation).note.revision is None
    assert follows_edits(project)
    assert "+        handle.drop()" in show(project.store, verdict(project))[0].diffs[0].unified()
    (project.path / "pool.py").unlink()
    assert status(project) == "needs-review"


def test_sha256_repositories(folder):
    folder.git("init", "--quiet", "--object-format=sha256")
    write_old_note(folder, revision=folder.commit(files={"pool.py": POOL}), files="[pool.py]")
    assert follows_edits(folder)


@pytest.mark.parametrize("count", [1, 10])
def test_without_a_working_git_only_anchors_are_judged(pool, count):
    stash(pool, "pool.py::connect")
    revision = pool.commit()
    for number in range(count):
        write_old_note(pool, f"old-{number}", revision=revision, files="[pool.py]")
    broken = Project(pool.path.parent / "bin").write("git.exe" if os.name == "nt" else "git", "")
    broken.chmod(0o755)
    found = pool.json("review", env={"PATH": str(broken.parent)})
    assert (found["current"], {item["status"] for item in found["items"]}) == (1, {"unknown"})
    remove_folder(pool.path / ".git/objects")
    assert (status(pool), status(pool, "old-0")) == ("current", "unknown")


def test_the_variables_of_another_repositorys_hook_are_not_followed(pool, tmp_path, monkeypatch):
    other = Project(tmp_path / "other").init_git()
    other.commit()
    write_old_note(pool, revision=pool.commit(), files="[pool.py]")
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    assert follows_edits(pool)


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
def test_no_program_named_by_the_repository_is_run(pool, tmp_path):
    stash(pool, "pool.py::connect", "README.md")
    pool.commit(files={".gitattributes": "* filter=x diff=x\n", "same.txt": "aaaa\n"})
    pool.git("mv", "pool.py", "lake.py")
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    for key in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge", "filter.x.process"):
        pool.git("config", key, program)
    for key in ("diff.external", "diff.x.textconv", "diff.x.command", "core.pager", "gpg.program"):
        pool.git("config", key, program)
    pool.git("config", "filter.x.required", "true")
    pool.write("README.md", "# Lake\n")
    os.utime(pool.path / ".git/index", (1, 1))  # so that git distrusts what it has noted
    index = (pool.path / ".git/index").read_bytes()
    assert [each.evidence.state for each in show(pool.store, verdict(pool))] == ["moved", "changed"]
    assert stash(pool, body="See `drain`.", slug="found").cited
    pool.attic.review(since="HEAD")
    assert not (tmp_path / "ran").exists()
    assert (pool.path / ".git/index").read_bytes() == index
    subprocess.run(["git", "status"], cwd=pool.path, capture_output=True)
    assert (tmp_path / "ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
def test_a_git_that_hangs_is_given_up_on(pool, tmp_path, monkeypatch):
    write_old_note(pool, revision=pool.commit(), files="[pool.py]")
    slow = Project(tmp_path / "bin").write("git", f"#!/bin/sh\nexec {shutil.which('sleep')} 60\n")
    slow.chmod(0o755)
    monkeypatch.setenv("PATH", str(slow.parent))
    monkeypatch.setattr("attic.git.runner.TIME_LIMIT", 0.1)
    assert "no answer" in verdict(pool).reason
