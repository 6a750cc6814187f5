"""What hooks say of a note's verdict, in a store that is judged on the spot and in a large one."""

import re
import sqlite3
import time
from contextlib import closing

import pytest

from attic.agents.hooks import answer
from attic.catalog import reader, schema
from attic.freshness.code import grounds

POOL = "def pool():\n    size = 10\n    return [connect() for _ in range(size)]\n"
OTHER = "def other():\n    return 1\n\n\n"


@pytest.fixture(params=["small", "large"])
def project(request, repo, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(reader, "FEW", 2)
    repo.commit(files={"db.py": OTHER + POOL, "lib/deep/a.py": "a = 1\n", "b.py": "b = 1\n"})
    for slug, cited in (("lib", "lib"), ("b", "b.py"), ("pool", "db.py::pool")):
        repo.attic.stash("A claim.", slug=slug, files=[cited])
    repo.commit()
    time.sleep(0.03)
    assert briefed(repo) == reminded(repo) == ""
    return repo


def mark(text, slug):
    (line,) = re.findall(rf"(?m)^- (?:attic:)?{slug} .*", text)
    return line.partition(" [")[2].removesuffix("]")


def briefed(project, slug="pool"):
    return mark(answer("session-start", {"cwd": str(project.path)}), slug)


def after_tool(project, path, tool="Read"):
    call = {"tool_name": tool, "tool_input": {"file_path": str(project.path / path)}}
    return answer("post-tool-use", {"cwd": str(project.path), **call})


def reminded(project, path="db.py", slug="pool"):
    return mark(after_tool(project, path), slug)


@pytest.mark.parametrize("told", [briefed, reminded])
def test_changed_code_is_never_given_unmarked_nor_an_old_alarm_as_sure(project, told):
    is_large = reader.FEW == 2
    project.commit(files={"db.py": OTHER + POOL.replace("10", "20")})
    doubt = "may be stale: its code changed since it was checked"
    assert told(project) == (doubt if is_large else "Code changed")
    time.sleep(0.03)
    project.attic.review()
    assert "Code changed" in told(project)
    project.git("revert", "--no-edit", "HEAD")
    assert told(project) == (f"{doubt}; last judged: Code changed" if is_large else "")


def test_the_reader_has_the_same_numbers_for_what_a_verdict_needs():
    for name in ("TREE", "OBJECTS", "HEAD", "OWN_COMMIT"):
        assert getattr(reader, f"_{name}") == getattr(grounds, name)


def test_code_that_is_gone(project):
    project.git("rm", "db.py")
    assert briefed(project) == ("may be stale: its code may be gone", "Code gone")[reader.FEW > 2]


def test_a_change_deep_in_a_cited_folder(project):
    project.commit(files={"lib/deep/new.py": "new = 1\n"})
    assert briefed(project, "lib").startswith(("may be stale", "Code changed"))


@pytest.mark.parametrize("how", ["the file", "the symbol", "the file, with no catalog"])
def test_reminders_follow_code_that_moved(project, how):
    if how == "the symbol":
        project.write("db.py", OTHER)
        project.write("pools.py", POOL)
    else:
        project.git("mv", "db.py", "pools.py")
    project.commit()
    if "no catalog" in how:
        (project.store.cache_dir / schema.FILE).unlink()
    assert "attic:pool (finding; pool) pool\n" in after_tool(project, "pools.py")
    assert "re-check" not in after_tool(project, "pools.py", "Edit")
    assert "re-check" not in after_tool(project, "db.py", "Edit")
    project.write("pools.py", project.read("pools.py").replace("10", "20"))
    assert "re-check" in after_tool(project, "pools.py", "Edit")


@pytest.mark.parametrize("fault", ["garbage", "cut short", "outdated", "locked", "a folder"])
def test_a_catalog_that_cannot_be_used(project, fault):
    file = project.store.cache_dir / schema.FILE
    project.attic.verify("pool", stale=True)
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        if fault == "locked":
            other.execute("BEGIN EXCLUSIVE")
        elif fault == "outdated":
            other.execute(f"PRAGMA user_version = {schema.VERSION + 1}")
            other.close()
        elif fault == "a folder":
            other.close()
            file.unlink()
            file.mkdir()
        else:
            file.write_bytes(b"garbage" * 999 if fault == "garbage" else file.read_bytes()[:9000])
        assert briefed(project) == reminded(project) == "Flagged"
