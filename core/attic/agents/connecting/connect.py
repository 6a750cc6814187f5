"""Connect a coding agent or the browser, disconnect it, or see how it stands.

Each target is one function that fills in a plan, to install or to remove.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from attic import __version__
from attic.agents.connecting.entries import NAME, set_hooks, set_json_server, set_toml_server
from attic.agents.connecting.plan import ConfigPlan, ConfigStep
from attic.agents.connecting.skills import set_skills
from attic.errors import AtticError, InvalidInput, storage_errors
from attic.files import write_atomic
from attic.user import agent_files
from attic.user.settings import Settings, data_home

INSTRUCTIONS = (
    "Open chrome://extensions, switch on Developer mode, choose Load unpacked, and pick it.",
    "Run `attic serve`, or switch the companion on in the window's Settings and allow pairing.",
    "Click the Attic button on any page, then Pair.",
)
CONNECTED, OUTDATED, ABSENT, UNREADABLE = "connected", "outdated", "absent", "unreadable"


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
    if plan.project:
        raise InvalidInput("The clipper serves every project, so leave out --project.")
    folder = extension_folder(plan.settings)
    if folder.exists() or not plan.removing:
        plan.did("the clipper", folder, was_there=folder.exists(), is_there=not plan.removing)
    work = remove_extension if plan.removing else write_extension
    plan.actions.append(lambda: work(plan.settings))
    plan.notices += () if plan.removing else INSTRUCTIONS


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


def extension_folder(settings: Settings) -> Path:
    return data_home(settings) / "browser-clipper"


def write_extension(settings: Settings) -> Path:
    """The folder stays the same across upgrades, since Chrome knows an extension by its path."""
    folder = extension_folder(settings)
    with storage_errors(f"write the clipper to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        for source in (files("attic_resources") / "clipper").iterdir():
            data = source.read_bytes()
            if source.name == "manifest.json":
                data = data.replace(b'"version": "0"', f'"version": "{__version__}"'.encode())
            write_atomic(folder / source.name, data, durable=False)
    return folder


def remove_extension(settings: Settings) -> bool:
    """Whether it was there."""
    folder = extension_folder(settings)
    if not folder.exists():
        return False
    with storage_errors(f"remove {folder}"):
        shutil.rmtree(folder)
    return True


@dataclass(frozen=True, slots=True)
class Connection:
    target: Target
    steps: tuple[ConfigStep, ...]
    """Empty if everything was already as asked."""
    notices: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Standing:
    target: Target
    state: str
    notices: tuple[str, ...] = ()


def connect(
    name: str,
    settings: Settings,
    *,
    project: Path | None = None,
    remove: bool = False,
    dry_run: bool = False,
) -> Connection:
    """With no `project`, in the user's own configuration. A file that cannot be read stops all."""
    target = next((target for target in TARGETS if target.name == name), None)
    if not target:
        known = ", ".join(target.name for target in TARGETS)
        raise InvalidInput(f"There is nothing called {name!r} to connect. Choose from {known}.")
    if project and project.resolve() == Path.home().resolve():
        raise InvalidInput("The home folder is no project. Leave out --project, or go to one.")
    plan = ConfigPlan(settings, project and project.resolve(), removing=remove)
    with storage_errors(f"read the configuration of {target.title}"):
        target.fill(plan)
    if not dry_run:
        plan.carry_out()
    return Connection(target, tuple(plan.steps), tuple(plan.notices))


def standings(settings: Settings, project: Path | None = None) -> list[Standing]:
    """Of each agent. Nothing is written."""
    return [_standing(target, settings, project) for target in TARGETS if target.is_agent]


def _standing(target: Target, settings: Settings, project: Path | None) -> Standing:
    try:
        adding = connect(target.name, settings, project=project, dry_run=True)
        if adding.steps:
            removing = connect(target.name, settings, project=project, dry_run=True, remove=True)
            return Standing(target, OUTDATED if removing.steps else ABSENT)
    except AtticError as error:
        return Standing(target, UNREADABLE, (str(error),))
    return Standing(target, CONNECTED, adding.notices)


def state_label(state: str) -> str:
    return {
        CONNECTED: "Connected",
        OUTDATED: "Needs an update",
        ABSENT: "Not connected",
        UNREADABLE: "Can't tell",
    }[state]
