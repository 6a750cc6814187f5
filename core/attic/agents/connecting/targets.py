"""What can be connected. Each is one function that fills in a plan, to install or to remove."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from attic.agents.connecting.hook_entries import set_hooks
from attic.agents.connecting.plan import ConfigPlan
from attic.agents.connecting.server_entries import NAME, set_json_server, set_toml_server
from attic.agents.connecting.skills import set_skills
from attic.errors import InvalidInput
from attic.user import agent_files


class Target(NamedTuple):
    name: str
    title: str
    gets: str
    fill: Callable[[ConfigPlan], None]
    is_agent: bool = True


def _claude(plan: ConfigPlan) -> None:
    folder, _ = _hooks_and_skills(plan, agent_files.CLAUDE, None)
    own = (folder if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    path = plan.project / ".mcp.json" if plan.project else own
    set_json_server(
        plan, path, {"type": "stdio", **_server(plan, agent_files.CLAUDE)}, ("mcpServers",)
    )


def _codex(plan: ConfigPlan) -> None:
    skills = (plan.project or Path.home()) / ".agents" / "skills"
    folder, new_hooks = _hooks_and_skills(plan, agent_files.CODEX, skills)
    set_toml_server(plan, folder / "config.toml", _server(plan, agent_files.CODEX))
    if new_hooks and not plan.removing:
        plan.notices.append("Codex skips these hooks until you trust them: type /hooks there.")


def _cursor(plan: ConfigPlan) -> None:
    path = (plan.project or Path.home()) / ".cursor" / "mcp.json"
    entry = _server(plan, "cursor", "--workspace", "${workspaceFolder}")
    set_json_server(plan, path, entry, ("mcpServers",))


def _opencode(plan: ConfigPlan) -> None:
    configs = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    folder = plan.project or configs / "opencode"
    paths = [folder / "opencode.jsonc", folder / "opencode.json"]
    present = [path for path in paths if path.exists()] or paths[1:]
    named = [path for path in present if f'"{NAME}"' in (plan.read_text(path) or "")]
    server = _server(plan, "opencode")
    entry = {"type": "local", "command": [server["command"], *server["args"]], "enabled": True}
    for path in named or present[:1]:
        set_json_server(plan, path, entry, ("mcp",), ("mcp", "servers"))


def _browser(plan: ConfigPlan) -> None:
    from attic.agents.connecting import extension

    if plan.project:
        raise InvalidInput("The clipper serves every project, so leave out --project.")
    folder = extension.extension_folder(plan.settings)
    if folder.exists() or not plan.removing:
        plan.did("the clipper", folder, was_there=folder.exists(), is_there=not plan.removing)
    work = extension.remove_extension if plan.removing else extension.write_extension
    plan.actions.append(lambda: work(plan.settings))
    plan.notices += () if plan.removing else extension.INSTRUCTIONS


def _hooks_and_skills(plan: ConfigPlan, agent: str, skills: Path | None) -> tuple[Path, bool]:
    """Returns the agent's folder, and whether its hooks change."""
    project = str(plan.project) if plan.project else None
    folder = Path(agent_files.config_folder(agent, project))
    plugin = agent_files.legacy_plugin(agent, project)
    if plugin and not plan.removing:
        plan.notices.append(
            f"The Attic 1.6 plugin is on in {plugin}, so only what it lacks is installed: notes "
            "on the file in hand, and the MCP server. For the rest, turn it off and connect again."
        )
    changed = set_hooks(plan, agent, beside_plugin=bool(plugin))
    set_skills(plan, skills or folder / "skills", wanted=not (plan.removing or plugin))
    return folder, changed


def _server(plan: ConfigPlan, agent: str, *more: str) -> dict[str, Any]:
    return {"command": plan.program, "args": ["mcp", "--agent", agent, *more]}


TARGETS = (
    Target(agent_files.CLAUDE, "Claude Code", "Hooks, skills and MCP", _claude),
    Target(agent_files.CODEX, "Codex", "Hooks, skills and MCP", _codex),
    Target("cursor", "Cursor", "MCP", _cursor),
    Target("opencode", "OpenCode", "MCP", _opencode),
    Target("browser", "The browser", "The clipper", _browser, is_agent=False),
)
