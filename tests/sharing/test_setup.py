import json
import os
import sys
from pathlib import Path

import pytest
import yaml

from attic.errors import InvalidInput, StorageError
from attic.sharing.blocks import put_block
from attic.sharing.diagnosis import check_problems
from attic.sharing.git_hooks import script
from attic.sharing.setup import remove, set_up
from attic.sharing.workflow import source_from_metadata
from tests.fake_tokens import token
from tests.support import FIXTURES, Project

SOURCE = "git+https://git.invalid/team/attic@v1"
WORKFLOW = ".github/workflows/attic.yml"
HOOK = ".git/hooks/pre-commit"
SHELL_HOOK = "#!/usr/bin/env bash\nset -eu\necho ran >> .git/ran\ntest ! -e stop\nexit"
PYTHON_HOOK = (
    f"#!{sys.executable}\nimport os, sys\n"
    "with open('.git/ran', 'a') as log: log.write('ran\\n')\nsys.exit(os.path.exists('stop'))\n"
)


@pytest.fixture
def project(repo):
    repo.attic.stash("Fine.", slug="pool")
    repo.commit()
    return repo


def snapshot(project):
    return {
        path: (
            path.lstat().st_mode,
            os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes(),
        )
        for path in project.path.rglob("*")
        if path.name not in ("index", "lock") and "objects" not in path.parts
    }


def commits(project, files=None):
    before = project.git("rev-parse", "HEAD")
    for name, content in (files or {}).items():
        project.write(name, content)
    project.git("add", "--all")
    project.git("commit", "--allow-empty", "--message", "Try", check=False)
    return project.git("rev-parse", "HEAD") != before


def stops_a_leak(project):
    return not commits(
        project, {".attic/items/pool.md": project.read(".attic/items/pool.md") + token()}
    )


def test_it_can_be_repeated_and_reversed_to_the_byte(project):
    project.write(HOOK, SHELL_HOOK).chmod(0o750)
    project.write(".git/hooks/post-merge", PYTHON_HOOK).chmod(0o755)
    project.write(".git/info/attributes", "")
    project.write(".attic/.gitattributes", "\ufeff*.png binary\r\n*.md text")
    project.git("config", "merge.attic.driver", "node merge-index.js %O %A %B %P")
    before = snapshot(project)
    everything = ("git", "setup", "--derived-index", "--workflow", "--install-from", SOURCE)
    assert project.json(*everything)["derivedIndex"]
    once = snapshot(project)
    assert project.json(*everything)["steps"] == []
    assert snapshot(project) == once
    assert project.json("git", "setup", "--remove")["warnings"] == []
    assert snapshot(project) == before
    assert remove(project.store).steps == ()


@pytest.mark.parametrize("kind", ["shell", "python", "link"])
def test_an_existing_hook_still_runs_and_still_decides(project, kind):
    script = project.write(
        "check" if kind == "link" else HOOK, PYTHON_HOOK if kind == "python" else SHELL_HOOK
    )
    script.chmod(0o755)
    if kind == "link":
        (project.path / HOOK).symlink_to("../../check")
    before = snapshot(project)
    set_up(project.store)
    remove(project.store)
    assert snapshot(project) == before
    set_up(project.store)
    assert commits(project)
    assert not commits(project, {"stop": ""})
    assert project.read(".git/ran") == "ran\nran\n"
    (project.path / "stop").unlink()
    assert stops_a_leak(project)


def test_a_hook_that_was_switched_off_stays_off(project):
    project.write(HOOK, "#!/bin/sh\nexit 1\n")
    set_up(project.store)
    assert commits(project)
    assert stops_a_leak(project)


def test_a_hook_that_dispatches_on_its_name_is_left_alone(project):
    ruby = "#!/usr/bin/env ruby\nrun File.basename($0)\n"
    project.write(HOOK, ruby).chmod(0o755)
    (warning,) = set_up(project.store).warnings
    assert "attic git check" in warning
    assert project.read(HOOK) == ruby


def test_the_repositorys_own_hooks_path_is_used(project):
    project.git("config", "core.hooksPath", "tools/hooks")
    assert ("tools/hooks/pre-commit", True) in [
        (s.path, s.shared) for s in set_up(project.store).steps
    ]
    assert stops_a_leak(project)


def test_husky_gets_our_lines_in_the_script_it_keeps(project):
    project.git("config", "core.hooksPath", ".husky/_")
    project.write(
        ".husky/_/pre-commit", '#!/bin/sh\nsh -e "$(dirname "$0")/../pre-commit"\n'
    ).chmod(0o755)
    project.write(".husky/pre-commit", "echo ran >> .git/ran\n")
    set_up(project.store)
    assert commits(project)
    assert project.read(".git/ran") == "ran\n"
    assert stops_a_leak(project)


def test_hooks_shared_with_other_repositories_are_left_alone(project, home):
    project.git("config", "--global", "core.hooksPath", home / "hooks")
    assert "other repositories" in set_up(project.store).warnings[0]
    assert not (home / "hooks").exists()


def test_setup_in_a_worktree_serves_the_whole_clone(project, tmp_path):
    project.git("worktree", "add", "--quiet", tmp_path / "side")
    side = Project(tmp_path / "side")
    set_up(side.store)
    assert stops_a_leak(side)
    assert stops_a_leak(project)


@pytest.mark.parametrize("impostor", [None, "#!/bin/sh\nexit 2\n"])
def test_hooks_do_nothing_without_attic(project, hide_attic, impostor):
    project.write(HOOK, SHELL_HOOK).chmod(0o755)
    set_up(project.store, derived_index=True)
    hide_attic(impostor)
    assert not stops_a_leak(project)
    project.git("switch", "--create", "side")


@pytest.mark.parametrize("impostor", [None, "#!/bin/sh\nexit 0\n"])
def test_the_check_runs_whatever_is_on_the_path(project, hide_attic, impostor):
    set_up(project.store)
    hide_attic(impostor, installed=True)
    assert stops_a_leak(project)


def faults(project):
    problems = project.json("doctor")["problems"]
    return [each["msg"] for each in problems if each["code"] == "commit-check"]


def test_a_replaced_hook_is_reported_and_made_up_for(project):
    assert faults(project) == []
    set_up(project.store)
    assert faults(project) == []
    project.write(HOOK, "#!/bin/sh\n")
    assert "not in" in faults(project)[0]
    assert stops_a_leak(project)


@pytest.mark.parametrize("harm", ["old", "not executable", "other folder", "program gone"])
def test_a_check_that_may_not_run_is_reported_until_the_next_setup(project, harm):
    set_up(project.store)
    if harm == "old":
        put_block(project.path / HOOK, "command -v attic && attic git check\n")
    elif harm == "not executable":
        (project.path / HOOK).chmod(0o644)
    elif harm == "other folder":
        project.git("config", "core.hooksPath", ".githooks")
    else:
        project.git("config", "attic.program", "gone")
    assert len(check_problems(project.store)) == 1
    set_up(project.store)
    assert check_problems(project.store) == []


@pytest.mark.parametrize(
    ("own", "hook"), [(None, "pre-commit"), ("pre-commit:\n  parallel: true\n", "commit-msg")]
)
def test_lefthook_gets_the_check_in_the_settings_of_this_clone(project, own, hook):
    project.commit(files={"lefthook.yml": "pre-commit: {}\n"})
    if own:
        project.write("lefthook-local.yml", own)
    before = snapshot(project)
    set_up(project.store)
    assert "lefthook" not in project.git("status", "--porcelain")
    job = yaml.safe_load(project.read("lefthook-local.yml"))[hook]["commands"]["attic"]["run"]
    assert job == script("pre-commit")
    remove(project.store)
    assert snapshot(project) == before


def test_the_hook_stays_while_another_project_needs_it(project):
    inner = Project(project.path / "inner")
    set_up(project.store)
    set_up(inner.store)
    assert "stay" in remove(inner.store).warnings[0]
    assert stops_a_leak(project)


@pytest.mark.parametrize("link", [".attic/.gitattributes", ".attic/.gitignore", ".github"])
def test_a_link_is_refused_before_anything_changes(project, tmp_path, link):
    (project.path / link).symlink_to(tmp_path / "elsewhere")
    before = snapshot(project)
    with pytest.raises(StorageError, match="symbolic link"):
        set_up(project.store, derived_index=True, with_workflow=True, install_from=SOURCE)
    assert snapshot(project) == before


def test_without_git(folder):
    assert "git init" in folder.json("git", "setup", status=1)["error"]
    assert not folder.attic.exists()


def test_the_workflow_runs_a_review_that_cannot_fail_the_pull_request(repo):
    inner = Project(repo.path / "my api")
    set_up(inner.store, with_workflow=True, install_from=SOURCE)
    job = yaml.safe_load(repo.read(".github/workflows/attic-my-api.yml"))["jobs"]["review"]
    assert job["env"] == {"ATTIC_SOURCE": SOURCE, "ATTIC_PROJECT": "my api"}
    assert all(step["continue-on-error"] for step in job["steps"] if "run" in step)


@pytest.mark.parametrize(
    "source",
    [
        "attic-desktop",
        "http://git.invalid/a.whl",
        f"git+https://{token()}@git.invalid/a",
        "./../a",
        "./absent",
        "https://a.invalid/${{x}}",
    ],
    ids=range(6),
)
def test_the_workflow_refuses_a_source_that_it_cannot_trust(project, source):
    with pytest.raises(InvalidInput) as refusal:
        set_up(project.store, with_workflow=True, install_from=source)
    assert token() not in str(refusal.value)
    assert project.git("status", "--porcelain") == ""


def test_the_workflow_of_2_0_0_can_be_replaced_or_removed(project):
    old = (FIXTURES / "workflow-2.0.0.yml").read_text()
    old = old.replace("@SOURCE@", SOURCE).replace("@PROJECT@", ".")
    project.write(WORKFLOW, old)
    with pytest.raises(InvalidInput, match="--install-from"):  # its own source is too old
        set_up(project.store, with_workflow=True)
    set_up(project.store, with_workflow=True, install_from=f"{SOURCE}.1")
    assert "--no-deps" in project.read(WORKFLOW)
    project.write(WORKFLOW, old)
    remove(project.store)
    assert not (project.path / WORKFLOW).exists()


def test_a_workflow_that_was_edited_is_neither_replaced_nor_removed(project):
    set_up(project.store, with_workflow=True, install_from=SOURCE)
    assert set_up(project.store, with_workflow=True).steps == ()
    edited = project.read(WORKFLOW) + "# ours now\n"
    project.write(WORKFLOW, edited)
    with pytest.raises(InvalidInput, match="not as Attic wrote it"):
        set_up(project.store, with_workflow=True, install_from=SOURCE)
    assert "was left" in remove(project.store).warnings[0]
    assert project.read(WORKFLOW) == edited


@pytest.mark.parametrize(
    ("record", "source"),
    [
        (
            {"url": "https://git.invalid/a", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            "git+https://git.invalid/a@abc",
        ),
        (
            {"url": "https://files.invalid/a.whl", "archive_info": {"hashes": {"sha256": "ab"}}},
            "https://files.invalid/a.whl#sha256=ab",
        ),
        ({"url": "file:///home/a", "dir_info": {}}, None),
        ({}, None),
    ],
)
def test_the_source_that_an_installer_recorded(record, source):
    assert source_from_metadata(json.dumps(record)) == source


def test_the_pre_commit_hooks_name_commands_that_work(project):
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    project.commit(files={"src/db.py": "SIZE = 10\n", "CLAUDE.md": "See `src/db.py`.\n"})
    project.git("mv", "src/db.py", "src/pool.py")
    project.git("rm", "--quiet", "--cached", ".attic/items/pool.md")
    assert [project.run(*hook["entry"].split()[1:]).returncode for hook in hooks] == [3, 3]


@pytest.mark.parametrize(("hook", "problems"), [("attic", 0), ("attic-check", 1)])
def test_only_the_hook_attic_stands_in_for_the_commit_check(project, hook, problems):
    set_up(project.store)
    project.write(HOOK, "#!/bin/sh\nexec pre-commit hook-impl\n")
    project.write(".pre-commit-config.yaml", f"repos:\n- hooks:\n  - id: {hook}\n")
    assert len(check_problems(project.store)) == problems
