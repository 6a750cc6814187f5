"""Connect a coding agent or the browser, disconnect it, or see how it stands.

Each target is one function that fills in a plan, to install or to remove.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from attic import __version__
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
from attic.agents.connecting.plan import ConfigPlan, ConfigStep
from attic.agents.connecting.skills import set_skills
from attic.errors import AtticError, InvalidInput, storage_errors
from attic.files import write_atomic
from attic.store.layout import Store
from attic.user import agent_files
from attic.user.agent_files import CLAUDE, CODEX, CURSOR, GEMINI, OPENCODE
from attic.user.programs import own_program
from attic.user.settings import Settings, data_home

INSTRUCTIONS = (
    "Open chrome://extensions, switch on Developer mode, choose Load unpacked, and pick it.",
    "Run `attic serve`, or switch the companion on in the window's Settings and allow pairing.",
    "Click the Attic button on any page, then Pair.",
)
CONNECTED, OUTDATED, ABSENT, UNREADABLE = "connected", "outdated", "absent", "unreadable"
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


def _browser(plan: ConfigPlan) -> None:
    if plan.project:
        raise InvalidInput("The clipper serves every project, so leave out --project.")
    folder = extension_folder(plan.settings)
    if folder.exists() or not plan.removing:
        plan.did("the clipper", folder, was_there=folder.exists(), is_there=not plan.removing)
    work = remove_extension if plan.removing else write_extension
    plan.actions.append(lambda: work(plan.settings))
    plan.notices += () if plan.removing else INSTRUCTIONS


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
    in_project: bool = False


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


def standings(
    settings: Settings, project: Path | None = None, *, here: Path | None = None
) -> list[Standing]:
    """Of each agent. Nothing is written.

    One that the user's own files lack may be connected by those of the project `here`.
    """
    found = []
    for target in (target for target in TARGETS if target.is_agent):
        own = _standing(target, settings, project)
        if own.state == ABSENT and here and not project and here != Path.home().resolve():
            shared = _standing(target, settings, here)
            own = shared if shared.state in (CONNECTED, OUTDATED) else own
        found.append(own)
    return found


def _standing(target: Target, settings: Settings, project: Path | None) -> Standing:
    standing = partial(Standing, target, in_project=bool(project))
    try:
        adding = connect(target.name, settings, project=project, dry_run=True)
        if adding.steps:
            removing = connect(target.name, settings, project=project, dry_run=True, remove=True)
            return standing(OUTDATED if removing.steps else ABSENT)
    except AtticError as error:
        return standing(UNREADABLE, (str(error),))
    return standing(CONNECTED, adding.notices)


def obstacles(settings: Settings, here: Path) -> list[str]:
    """What keeps a connected agent that is started from this shell from using the attic."""
    found = []
    own, named = own_program("attic"), shutil.which("attic")
    if not named or not os.path.samefile(named, own):
        what = (
            f"`attic` on the PATH is {named}, not this one"
            if named
            else "`attic` is not on the PATH"
        )
        found.append(
            f"{what}, and agents run it by that name. Put {os.path.dirname(own)} first there."
        )
    if not Store(here, settings).exists():
        found.append(
            f"{here} has no attic yet, so agents are told only of outdated instructions there. "
            "`attic init` or a first note makes one."
        )
    return found


def state_label(state: str) -> str:
    return {
        CONNECTED: "Connected",
        OUTDATED: "Needs an update",
        ABSENT: "Not connected",
        UNREADABLE: "Can't tell",
    }[state]
