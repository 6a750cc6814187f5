import os
import sqlite3
import time
from contextlib import closing

import pytest

from attic.agents import instructions, outdated_lines
from attic.agents.hooks import answer
from attic.catalog.document_reader import DocumentReader
from tests.support import Project

RETRY = "MAX_RETRIES = 12\n\n\ndef open_session():\n    return MAX_RETRIES\n"
SAYS = "# Notes\n\n`MAX_RETRIES` is 12.\n\nCall `open_session()` first.\n"
DOCUMENTS = ("CLAUDE.md", "web/CLAUDE.md", "docs/README.md", "docs/plain.md", "vendor/CLAUDE.md")


@pytest.fixture
def project(repo, monkeypatch):
    """With no attic. Line 3 of each document is outdated."""
    real = outdated_lines._checked
    monkeypatch.setattr(outdated_lines, "_checked", lambda at, keys, _: real(at, keys, 60))
    repo.commit(files={"retry.py": RETRY, "web/a.js": "a\n", **dict.fromkeys(DOCUMENTS, SAYS)})
    repo.commit(files={"retry.py": RETRY.replace("12", "5")})
    time.sleep(0.03)
    return repo


def told(project, event="session-start", read=None, session="one", agent="claude", **more):
    call = {"tool_name": "Read", "tool_input": {"file_path": str(project.path / (read or ""))}}
    payload = {"cwd": str(project.path), "session_id": session, **call, **more}
    return answer("post-tool-use" if read else event, payload, agent)


def places(text):
    return [line[2:].partition(": ")[0] for line in text.splitlines() if line.startswith("- ")]


def test_loaded_instructions_are_told_of_once_with_no_attic(project):
    text = told(project)
    assert "<attic-data>\n- CLAUDE.md:3: `MAX_RETRIES` is now 5, not 12" in text
    assert places(text) == ["CLAUDE.md:3"]
    assert told(project, source="resume") == told(project, read="CLAUDE.md") == ""
    assert told(project, source="compact") == text
    assert told(project, agent="codex", session="two") == ""
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_documents_that_are_read_or_worked_under(project):
    assert places(told(project, read="web/a.js")) == ["web/CLAUDE.md:3"]
    assert places(told(project, read="docs/README.md")) == ["docs/README.md:3"]
    for path in ("web/a.js", "docs/plain.md", "vendor/CLAUDE.md"):
        assert told(project, read=path) == ""
    project.write(".attic.toml", '[documents]\ninclude = ["docs"]\n')
    assert places(told(project, read="docs/plain.md", session="two")) == ["docs/plain.md:3"]


def test_a_warm_hook_starts_no_check_and_never_gives_an_old_finding(project, monkeypatch):
    project.commit(files={"retry.py": "MAX_RETRIES = 12\n"})
    project.write("empty/.keep", "").unlink()
    time.sleep(0.03)
    assert places(told(project)) == ["CLAUDE.md:5"]
    told(project, read="docs/plain.md")
    monkeypatch.setattr(outdated_lines, "_checked", lambda *_: checks.append(1) or {})
    checks = []
    assert places(told(project, session="two")) == ["CLAUDE.md:5"]
    assert (told(project, read="docs/plain.md", session="two"), checks) == ("", [])
    project.write("empty/sessions.py", RETRY)
    assert (told(project, session="three"), checks) == ("", [1])
    for _ in range(5):
        assert told(project, "user-prompt", session="three") == ""
    assert len(checks) == 3


def test_a_slow_check_is_told_of_by_a_later_hook(repo, monkeypatch):
    repo.commit(files={"retry.py": RETRY, "CLAUDE.md": SAYS})
    repo.commit(files={"retry.py": RETRY.replace("12", "5")})
    monkeypatch.setattr(outdated_lines, "SECONDS_AT_START", 0)
    time.sleep(0.03)
    assert told(repo) == ""
    reader = DocumentReader(*map(str, (repo.path, repo.path, repo.store.cache_dir)))
    while not reader.known_findings({"../CLAUDE.md": True}):
        time.sleep(0.05)
    assert places(told(repo, "user-prompt")) == ["CLAUDE.md:3"]
    assert told(repo, "user-prompt") == ""
    with closing(sqlite3.connect(repo.store.documents.cache_dir / "catalog.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert reader.is_busy()


def test_instructions_above_an_attic_and_an_outdated_note(project):
    inner = Project(project.path / "web")
    project.write("retry.py", RETRY + "LIMIT_MS = 30\n")
    project.commit()
    inner.attic.stash("`LIMIT_MS` is 30.", slug="limit", files=["a.js"])
    project.commit(files={"retry.py": RETRY.replace("12", "5") + "LIMIT_MS = 40\n"})
    assert {"web/CLAUDE.md:3", "CLAUDE.md:3"} <= set(places(told(inner)))
    assert " [Outdated]\n  line " in (text := told(inner, read="a.js"))
    assert "`LIMIT_MS` is now 40, not 30" in text


def test_what_each_agent_loads(folder, tmp_path):
    files = dict.fromkeys(["AGENTS.md", "GEMINI.md", "docs/style.md", "a/AGENTS.md"], "")
    files |= dict.fromkeys(["a/AGENTS.override.md", "a/b/CLAUDE.md", ".claude/rules/all.md"], "")
    files["CLAUDE.md"] = "See @docs/style.md, @CLAUDE.md and @../private.md."
    files[".claude/rules/x/web.md"] = '---\npaths:\n  - "a/**/*.{ts,tsx}"\n---\n'
    files[".cursor/rules/all.mdc"] = "---\nglobs:\nalwaysApply: true\n---\n"
    files[".cursor/rules/go.mdc"] = "---\nglobs: *.go,*.mod\nalwaysApply: false\n---\n"
    for name, text in files.items():
        folder.write(name, text)
    (tmp_path / "private.md").write_text("")
    root = str(folder.path)

    def loaded(agent, cwd=".", path=None):
        at_start = instructions.loaded_at_start(agent, root, f"{root}/{cwd}")
        found = instructions.loaded_for(agent, root, [path]) if path else at_start
        return " ".join(os.path.relpath(file, root).replace(os.sep, "/") for file in found)

    assert loaded("claude") == "CLAUDE.md .claude/rules/all.md docs/style.md"
    assert loaded("claude", path="a/b/c.tsx") == "a/AGENTS.md a/b/CLAUDE.md .claude/rules/x/web.md"
    assert loaded("codex", "a/b") == "AGENTS.md a/AGENTS.override.md"
    assert loaded("gemini") == "GEMINI.md"
    assert loaded("cursor") == "AGENTS.md CLAUDE.md .cursor/rules/all.mdc"
    assert loaded("cursor", path="c/main.go") == ".cursor/rules/go.mdc"


def test_stop_names_the_lines_that_the_agent_made_outdated(project):
    told(project)
    project.write("retry.py", "MAX_RETRIES = 5\n")
    assert told(project, "stop") == ""
    told(project, read="retry.py", tool_name="Write")
    assert places(told(project, "stop")) == ["CLAUDE.md:5"]
