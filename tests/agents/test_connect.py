import json
import re
import shutil
import subprocess
import tomllib

import pytest

from attic.agents.connecting.connect import connect, standings
from attic.agents.connecting.json_config import Jsonc
from attic.errors import StorageError
from attic.user.settings import Settings
from tests.support import ATTIC, Project, needs_posix

AGENTS = ["claude", "codex", "cursor", "gemini", "opencode"]
THEIRS = {
    ".claude/settings.json": '{\n    "model": "é",\n    "hooks": {\n        "SessionStart": [\n'
    '            {"hooks": [{"type": "command", "command": "echo hi"}]}\n        ],\n'
    '        "PostToolUse": [ ]\n    }\n}',
    ".claude.json": '{"numStartups":1.0e3,"mcpServers":{}}\n',
    ".mcp.json": "",
    ".claude/skills/mine/SKILL.md": "Mine\n",
    ".codex/config.toml": '# mine\r\nmodel = "x"  # why\r\n\r\n[mcp_servers.other]\r\n'
    'command = "other"\r\n# the end',
    ".codex/hooks.json": "{}",
    ".gemini/settings.json": '{"hooks": {}}',
    ".cursor/permissions.json": '{"mcpAllowlist": ["attic:search"]}',
    ".cursor/mcp.json": '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"other": {"url": "http://x"}'
    " // mine\r\n\t}\r\n}\r\n",
    "opencode.jsonc": '// top\n{\n  /* a */ "theme": "dark", // b\n'
    '  "mcp": {\n    // none yet\n  },\n}\n',
}  # fmt: skip
THEIRS[".config/opencode/opencode.jsonc"] = THEIRS["opencode.jsonc"]


@pytest.fixture(autouse=True)
def no_wait_for_the_disk(monkeypatch):
    """Each connection writes dozens of files, and no test here cuts the power."""
    monkeypatch.setattr("os.fsync", lambda _: None)


def tree(folder):
    """But for Attic's own data."""
    own = {".git", ".local", "AppData", "Library"}
    paths = (path for path in folder.rglob("*") if not own & set(path.relative_to(folder).parts))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def run(name, project=None, **how):
    return connect(name, Settings(), project=project, **how)


def states(project=None):
    return {each.target.name: each.state for each in standings(Settings(), project)}


@pytest.mark.parametrize("lived_in", [False, True])
@pytest.mark.parametrize("in_project", [False, True])
@pytest.mark.parametrize("name", AGENTS)
def test_repeatable_and_reversed_to_the_byte(home, folder, name, in_project, lived_in):
    place, project = (folder, folder.path) if in_project else (Project(home), None)
    if lived_in:
        (place.path / ".agents").mkdir()
        for path, text in THEIRS.items():
            place.write(path, text)
    before, elsewhere = tree(place.path), tree(home if in_project else folder.path)
    planned = run(name, project, dry_run=True).steps
    assert tree(place.path) == before
    assert states(project)[name] == "absent"
    assert run(name, project).steps == planned
    connected = tree(place.path)
    assert tree(home if in_project else folder.path) == elsewhere
    assert states(project)[name] == "connected"
    assert not run(name, project).steps
    assert run(name, project, remove=True, dry_run=True).steps
    assert tree(place.path) == connected != before
    run(name, project, remove=True)
    assert tree(place.path) == before
    assert not run(name, project, remove=True).steps


def test_each_agent_gets_the_shape_it_documents(home):
    user = Project(home)
    for path, text in THEIRS.items():
        user.write(path, text)
    for name in AGENTS:
        run(name)
    settings = json.loads(user.read(".claude/settings.json"))
    events = {"SessionStart", "UserPromptSubmit", "SubagentStart", "PostToolUse", "Stop"}
    assert settings["hooks"].keys() == json.loads(user.read(".codex/hooks.json"))["hooks"].keys()
    assert settings["hooks"].keys() == events
    assert settings["hooks"]["SessionStart"][0]["hooks"][0]["command"] == "echo hi"
    assert json.loads(user.read(".claude.json"))["mcpServers"] == {
        "attic": {"type": "stdio", "command": ATTIC, "args": ["mcp", "--agent", "claude"]}
    }
    assert THEIRS[".codex/config.toml"] in user.read(".codex/config.toml")
    assert tomllib.loads(user.read(".codex/config.toml"))["mcp_servers"]["attic"] == {
        "command": ATTIC,
        "args": ["mcp", "--agent", "codex"],
    }
    cursor = Jsonc(user.read(".cursor/mcp.json")).get(("mcpServers", "attic", "args"))
    assert cursor[-2:] == ["--workspace", "${workspaceFolder}"]
    opencode = user.read(".config/opencode/opencode.jsonc")
    assert all(comment in opencode for comment in ("// top", "/* a */", "// b", "// none yet"))
    assert Jsonc(opencode).get(("mcp", "attic")) == {
        "type": "local",
        "command": [ATTIC, "mcp", "--agent", "opencode"],
        "enabled": True,
    }
    assert "Bash(attic recall *)" in settings["permissions"]["allow"]
    assert not re.search(r"stash|verify|edit|check \*", str(settings["permissions"]))
    cursor = json.loads(user.read(".cursor/hooks.json"))
    assert cursor["version"] == 1
    assert "hook stop --agent cursor" in cursor["hooks"]["stop"][0]["command"]
    assert json.loads(user.read(".cursor/permissions.json")).keys() == {"mcpAllowlist"}
    assert f'PROGRAM = "{ATTIC}"' in user.read(".config/opencode/plugins/attic.js")
    run("gemini", remove=True)
    for skills in (".claude/skills", ".agents/skills"):
        assert len(list((home / skills).glob("attic*/SKILL.md"))) == 13


@needs_posix
@pytest.mark.parametrize("in_project", [False, True])
def test_the_installed_command_works_in_a_shell(shop, home, tmp_path, in_project):
    shop.json("connect", "claude", *["--project"] * in_project)
    settings = ((shop.path if in_project else home) / ".claude/settings.json").read_text()
    command = json.loads(settings)["hooks"]["SessionStart"][0]["hooks"][0]["command"]

    def output(path):
        env = {"HOME": str(home), "PATH": str(path)}
        shell = [shutil.which("sh"), "-c", command]
        done = subprocess.run(shell, input=b"{}", cwd=shop.path, env=env, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    assert "pool-size" in str(json.loads(output(ATTIC.removesuffix("attic"))))
    assert bool(output(tmp_path)) is not in_project
    if in_project:
        assert ATTIC not in settings
        (tmp_path / "attic").write_text("#!/bin/sh\necho unknown command; exit 1\n")
        (tmp_path / "attic").chmod(0o755)
        assert output(tmp_path) == b""


def test_what_the_user_added_meanwhile_survives_an_update_and_removal(home):
    run("claude")
    run("codex")
    path = home / ".claude/settings.json"
    settings = json.loads(path.read_text().replace(ATTIC, "/moved/attic"))
    mine = {"type": "command", "command": "mine"}
    settings["hooks"]["SessionStart"][0]["hooks"].append(mine)
    settings["hooks"]["PostToolUse"][0]["matcher"] = "Read"
    path.write_text(json.dumps(settings))
    toml = home / ".codex/config.toml"
    added = (
        '\n[mcp_servers.attic.env]\nA = "b"\n\n# trust\n[projects."/x"]\ntrust_level = "trusted"\n'
    )
    toml.write_text(toml.read_text().replace(ATTIC, "/moved/attic") + added)
    assert states()["claude"] == states()["codex"] == "outdated"

    assert [step.message for step in run("claude").steps] == ["Update hooks"]
    run("codex")
    assert "/moved" not in path.read_text() + toml.read_text()
    assert json.loads(path.read_text())["hooks"]["PostToolUse"][0]["matcher"] == "Read"
    assert toml.read_text().endswith(added)
    run("claude", remove=True)
    run("codex", remove=True)
    assert json.loads(path.read_text()) == {"hooks": {"SessionStart": [{"hooks": [mine]}]}}
    assert toml.read_text().strip() == '# trust\n[projects."/x"]\ntrust_level = "trusted"'


@pytest.mark.parametrize(
    "text",
    ['mcp_servers = { a = { command = "a" } } # c\n', 'mcp_servers.a.command = "a" # c\nb = 1\n'],
)
def test_other_spellings_of_toml(home, text):
    path = Project(home).write(".codex/config.toml", text)
    run("codex")
    assert tomllib.loads(path.read_text())["mcp_servers"].keys() == {"a", "attic"}
    run("codex", remove=True)
    assert tomllib.loads(path.read_text()) == tomllib.loads(text)
    assert "# c" in path.read_text()


def test_opencodes_second_shape_is_recognised(home):
    entry = {"type": "local", "command": [ATTIC, "mcp", "--agent", "opencode"], "disabled": True}
    text = json.dumps({"a": 1, "mcp": {"servers": {"attic": entry}}})
    path = Project(home).write(".config/opencode/opencode.json", text)
    assert [step.message for step in run("opencode").steps] == ["Add hooks"]
    run("opencode", remove=True)
    assert path.read_text() == '{"a": 1}'


def test_the_users_own_server_and_skills_are_left_alone(home):
    user = Project(home)
    user.write(".claude.json", '{"mcpServers": {"attic": {"command": "other"}}}')
    user.write(".claude/skills/attic/SKILL.md", "From 1.6")
    assert len(run("claude").notices) == 2
    user.write(".claude/skills/attic-pin/SKILL.md", "Edited")
    user.write(".claude/skills/attic-git/extra.md", "Added")
    run("claude")
    run("claude", remove=True)
    assert "other" in user.read(".claude.json")
    left = {path.read_text() for path in (home / ".claude").rglob("*.md")}
    assert left == {"From 1.6", "Edited", "Added"}


def test_skills_follow_the_package(home, monkeypatch):
    with monkeypatch.context() as patch:
        old = {
            "attic": {"SKILL.md": b"Old", "references/old.md": b"Old"},
            "attic-old": {"SKILL.md": b""},
        }
        patch.setattr("attic.agents.connecting.skills.packaged_skills", lambda: old)
        run("claude")
    assert states()["claude"] == "outdated"
    run("claude")
    assert "# Attic" in (home / ".claude/skills/attic/SKILL.md").read_text()
    assert not list(home.rglob("*old*"))


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("claude", ".claude/settings.json", '{"enabledPlugins": {"attic@attic": true}}'),
        (
            "codex",
            ".codex/config.toml",
            '[plugins."attic@x"]\nenabled = true\n[b]\nenabled = false\n',
        ),
    ],
)
def test_beside_the_old_plugin_nothing_is_installed_twice(home, name, path, text):
    file = Project(home).write(path, text)
    hooks = home / {"claude": path, "codex": ".codex/hooks.json"}[name]
    assert "1.6 plugin" in run(name).notices[0]
    assert list(json.loads(hooks.read_text())["hooks"]) == ["PostToolUse"]
    assert not list(home.rglob("SKILL.md"))
    file.write_text(file.read_text().replace("true", "false", 1))
    run(name)
    assert len(json.loads(hooks.read_text())["hooks"]) == 5


def test_codex_beside_the_old_plugin_leaves_geminis_skills(home):
    Project(home).write(".codex/config.toml", '[plugins."attic@x"]\n')
    run("gemini")
    run("codex")
    assert states()["gemini"] == states()["codex"] == "connected"


def test_only_the_users_own_codex_waits_longer_for_servers(home, folder):
    run("codex")
    run("codex", folder.path)
    assert "startup_grace" in Project(home).read(".codex/config.toml")
    assert "startup_grace" not in folder.read(".codex/config.toml")


@pytest.mark.parametrize(
    ("name", "path", "text", "cause"),
    [
        ("claude", ".claude.json", '{\n"a": 1\n"b": 2}', "line 3"),
        ("claude", ".claude/settings.json", '{"hooks": []}', "hooks is not an object"),
        ("claude", ".claude/settings.json", '{"hooks": {"PostToolUse": null}}', "not an array"),
        ("cursor", ".cursor/mcp.json", "[]", "not a JSON object"),
        ("cursor", ".cursor/mcp.json", "[" * 50_000, "too deeply"),
        ("codex", ".codex/config.toml", "a = \n", "line 1"),
    ],
    ids=range(6),
)
def test_a_broken_file_stops_everything(home, name, path, text, cause):
    Project(home).write(path, text)
    before = tree(home)
    with pytest.raises(StorageError, match=cause):
        run(name)
    assert tree(home) == before
    assert states()[name] == "unreadable"


@needs_posix
def test_the_users_links_and_permissions_stay_but_a_projects_links_are_refused(home, folder):
    real = Project(home).write("dotfiles/claude.json", '{"a": 1}')
    real.chmod(0o600)
    (home / ".claude.json").symlink_to(real)
    run("claude")
    assert "attic" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o600
    (folder.path / ".cursor").symlink_to(home / "dotfiles")
    with pytest.raises(StorageError, match="leads out"):
        run("cursor", folder.path)


@pytest.mark.parametrize("name", [".git", ".GIT"])
def test_a_link_into_gits_own_folder_is_refused(folder, name):
    (folder.path / name).mkdir()
    (folder.path / ".cursor").symlink_to(name)
    with pytest.raises(StorageError, match="leads out"):
        run("cursor", folder.path)
    assert list((folder.path / name).iterdir()) == []


def test_the_agents_own_variables_move_their_folders(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "a"))
    monkeypatch.setenv("CODEX_HOME", str(home / "b"))
    written = {step.path for name in ("claude", "codex") for step in run(name).steps}
    names = "a/settings.json a/skills a/.claude.json b/hooks.json b/config.toml .agents/skills"
    assert written == {home / name for name in names.split()}


def test_the_command(repo, home):
    assert "nothing was changed" in repo.run("connect", "Codex", "--dry-run").stdout
    assert "/hooks" in repo.run("connect", "codex").stdout
    assert "/hooks" in repo.run("connect").stdout
    assert "connected already" in repo.run("connect", "codex").stdout
    listed = repo.json("connect")["agents"]
    assert [each["name"] for each in listed if each["state"] == "connected"] == ["codex"]
    assert repo.git("status", "--porcelain") == ""
    assert len(repo.json("connect", "codex", "--remove")["steps"]) == 4
    said = repo.run("connect", "cursor", "--project", env={"PATH": ""}).stdout
    assert all(each in said for each in ("in this project", "not on the PATH", "no attic yet"))
    assert re.search("cursor +Connected in this project\n", repo.run("connect").stdout)
    assert "claude" in repo.json("connect", "clod", status=1)["error"]


def test_the_browser_gets_the_clipper():
    (step,) = run("browser", dry_run=True).steps
    assert not step.path.exists()
    assert "chrome://extensions" in run("browser").notices[0]
    assert (step.path / "manifest.json").exists()
    run("browser", remove=True)
    assert not step.path.exists()
