"""What can be connected. Each target has one function that fills in a plan, to add or to remove."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from attic.agents.connecting.browser import set_clipper
from attic.agents.connecting.entries import (
    NAME,
    set_allowed,
    set_codex_grace,
    set_json_server,
    set_own_file,
    set_toml_server,
)
from attic.agents.connecting.hook_entries import (
    has_hooks,
    is_trusted_by_codex,
    set_hooks,
)
from attic.agents.connecting.json_config import JsonConfig
from attic.agents.connecting.plan import ConfigPlan
from attic.agents.connecting.skills import set_skills
from attic.errors import AtticError
from attic.user import agent_files
from attic.user.agent_files import CLAUDE, CODEX, CURSOR, GEMINI, OPENCODE

READING_COMMANDS = ("recall", "search", "about", "list", "index", "review", "diff", "drafts list")
READING_TOOLS = ("search", "recall", "about", "review", "check")
_GEMINI_POLICY = """\
# Written by `attic connect gemini`, which replaces any change to it.
[[rule]]
toolName = "run_shell_command"
commandPrefix = {commands}
decision = "allow"
priority = 1

[[rule]]
mcpName = "attic"
toolName = {tools}
decision = "allow"
priority = 1
"""


class Target(NamedTuple):
    name: str
    title: str
    gets: str
    """What connecting installs, in words."""
    fill: Callable[[ConfigPlan], None]
    is_agent: bool = True


def _claude(plan: ConfigPlan) -> None:
    folder, was_connected = _folder(plan, CLAUDE), has_hooks(plan, CLAUDE)
    _hooks_and_skills(plan, CLAUDE)
    rules = [f"Bash(attic {command} *)" for command in READING_COMMANDS]
    # Exactly that, since `--fix` writes.
    rules += ["Bash(attic check)", *(f"mcp__{NAME}__{tool}" for tool in READING_TOOLS)]
    allow = ("permissions", "allow")
    set_allowed(plan, folder / "settings.json", allow, rules, was_connected=was_connected)
    own = (folder if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    path = plan.project / ".mcp.json" if plan.project else own
    set_json_server(plan, path, {"type": "stdio", **_server(plan, CLAUDE)}, ("mcpServers",))


def _codex(plan: ConfigPlan) -> None:
    """Its sandbox, and the tools' own hints, already let it read unasked."""
    _hooks_and_skills(plan, CODEX)
    path = _folder(plan, CODEX) / "config.toml"
    if plan.removing:  # first, so that the file can go with the server if nothing else is left
        set_codex_grace(plan, path)
    set_toml_server(plan, path, _server(plan, CODEX))
    if not plan.removing:
        set_codex_grace(plan, path)
    if not plan.removing and not is_trusted_by_codex(plan):
        plan.notices.append("Codex skips the hooks until you trust them: type /hooks there.")


def _gemini(plan: ConfigPlan) -> None:
    folder = _folder(plan, GEMINI)
    _hooks_and_skills(plan, GEMINI)
    set_json_server(plan, folder / "settings.json", _server(plan, GEMINI), ("mcpServers",))
    # Not `tools.allowed`: one command there makes Gemini CLI refuse all the others.
    if not plan.project:
        commands = json.dumps([f"attic {command}" for command in READING_COMMANDS])
        policy = _GEMINI_POLICY.format(commands=commands, tools=json.dumps(READING_TOOLS))
        set_own_file(plan, "read permissions", folder / "policies" / "attic.toml", policy)
    elif not plan.removing:
        plan.notices.append("Gemini CLI takes no permissions from a project, so it will ask first.")
    if plan.steps and not plan.removing:
        plan.notices.append("Gemini CLI uses these only in folders that you have trusted there.")


def _cursor(plan: ConfigPlan) -> None:
    folder, was_connected = _folder(plan, CURSOR), has_hooks(plan, CURSOR)
    set_hooks(plan, CURSOR)
    entry = _server(plan, CURSOR, "--workspace", "${workspaceFolder}")
    set_json_server(plan, folder / "mcp.json", entry, ("mcpServers",))
    # A list in this file takes the place of the one in Cursor's settings, so we start none.
    path = folder / "permissions.json"
    for name, rules in (
        ("terminalAllowlist", [f"attic {command}" for command in READING_COMMANDS]),
        ("mcpAllowlist", [f"{NAME}:{tool}" for tool in READING_TOOLS]),
    ):
        if JsonConfig(plan, path).get(name) is not None:
            set_allowed(plan, path, (name,), rules, was_connected=was_connected)
        elif name == "mcpAllowlist" and plan.steps and not plan.removing:
            tools = ", ".join(READING_TOOLS)
            plan.notices.append(
                f"Cursor asks before each tool until you allow it. These only read: {tools}."
            )


def _opencode(plan: ConfigPlan) -> None:
    configs = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    folder = plan.project or configs / "opencode"
    paths = [folder / "opencode.jsonc", folder / "opencode.json"]
    present = [path for path in paths if path.exists()] or paths[1:]
    named = [path for path in present if f'"{NAME}"' in (plan.read_text(path) or "")]
    plugins = (plan.project / ".opencode" if plan.project else folder) / "plugins"
    source = (files("attic_resources") / "opencode/attic.js").read_text("utf-8")
    source = source.replace('PROGRAM = "attic"', f"PROGRAM = {json.dumps(plan.program)}")
    set_own_file(plan, "hooks", plugins / "attic.js", source)
    server = _server(plan, OPENCODE)
    entry = {"type": "local", "command": [server["command"], *server["args"]], "enabled": True}
    for path in named or present[:1]:
        set_json_server(plan, path, entry, ("mcp",), ("mcp", "servers"))


def _folder(plan: ConfigPlan, agent: str) -> Path:
    return Path(agent_files.config_folder(agent, str(plan.project) if plan.project else None))


def _hooks_and_skills(plan: ConfigPlan, agent: str) -> None:
    plugin = agent_files.legacy_plugin(agent, str(plan.project) if plan.project else None)
    if plugin and not plan.removing:
        plan.notices.append(
            f"The Attic 1.6 plugin is on in {plugin}, so only what it lacks is installed: notes "
            "on the file in hand, and the MCP server. For the rest, turn it off and connect again."
        )
    set_hooks(plan, agent, beside_plugin=bool(plugin))
    wanted = not (plan.removing or plugin)
    if agent == CLAUDE:
        set_skills(plan, _folder(plan, CLAUDE) / "skills", wanted=wanted)
    # Codex and Gemini CLI read one folder, so the skills stay while the other is connected.
    elif wanted or not _is_connected(plan, GEMINI if agent == CODEX else CODEX):
        set_skills(plan, (plan.project or Path.home()) / ".agents" / "skills", wanted=wanted)


def _is_connected(plan: ConfigPlan, agent: str) -> bool:
    with suppress(AtticError):
        return has_hooks(plan, agent)
    return False


def _server(plan: ConfigPlan, agent: str, *more: str) -> dict[str, Any]:
    return {"command": plan.program, "args": ["mcp", "--agent", agent, *more]}


TARGETS = (
    Target(CLAUDE, "Claude Code", "Hooks, skills and MCP", _claude),
    Target(CODEX, "Codex", "Hooks, skills and MCP", _codex),
    Target(CURSOR, "Cursor", "Hooks and MCP", _cursor),
    Target(GEMINI, "Gemini CLI", "Hooks, skills and MCP", _gemini),
    Target(OPENCODE, "OpenCode", "Hooks and MCP", _opencode),
    Target("browser", "The browser", "The clipper", set_clipper, is_agent=False),
)
