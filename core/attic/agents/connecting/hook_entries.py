"""Our hooks in an agent's configuration, and whether Codex has been told to trust them."""

from __future__ import annotations

import json
import os
import re
import tomllib
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from attic.agents.clients import POST_TOOL_USE, events_of
from attic.agents.connecting.hook_commands import is_our_command, project_commands, user_commands
from attic.agents.connecting.json_config import JsonConfig, Pointer
from attic.agents.connecting.plan import ConfigPlan
from attic.text.plain import BOM
from attic.user import agent_files
from attic.user.agent_files import CLAUDE, CODEX, CURSOR, GEMINI

_TOOLS = {
    CLAUDE: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|Grep",
    CODEX: "Bash|apply_patch",
    CURSOR: "Read|Write|Delete|Grep|Shell",
    GEMINI: "read_file|write_file|replace|grep_search|run_shell_command",
}
_TIMEOUT_SECONDS = 30


def set_hooks(plan: ConfigPlan, agent: str, *, beside_plugin: bool = False) -> None:
    """Beside the 1.6 plugin, only the hook that it lacks is installed: that after each tool."""
    config, was_there = _config(plan, agent), has_hooks(plan, agent)
    if agent == CURSOR and not plan.removing and config.get("version") is None:
        config.add((), "version", 1)
        plan.as_found[f"{config.path}#version"] = ""
    for event, name in events_of(agent).items():
        wanted = not plan.removing and (event == POST_TOOL_USE or not beside_plugin)
        found = _ours(config, agent, event)
        for pointer in reversed(found[1:] if wanted else found):
            is_alone = agent != CURSOR and len(config.get(*pointer[:-1])) == 1
            config.remove(pointer[:-2] if is_alone else pointer)
        if not wanted:
            continue
        handler = _handler(plan, agent, event)
        matcher = {"matcher": _TOOLS[agent]} if event == POST_TOOL_USE else {}
        if found:  # a timeout or matcher that the user has changed stays
            present = config.get(*found[0]).keys()
            for key in {"command", "commandWindows"} & handler.keys() & present:
                config.replace((*found[0], key), handler[key])
        else:
            entry = handler if agent == CURSOR else {"hooks": [handler]}
            config.add(("hooks", name), None, matcher | entry)
    if plan.removing and config.get() == {"version": 1}:
        with suppress(KeyError):
            del plan.as_found[f"{config.path}#version"]
            config.remove(("version",))
    if config.save():
        plan.add_step("hooks", config.path, was_there=was_there, is_there=not plan.removing)


def has_hooks(plan: ConfigPlan, agent: str) -> bool:
    config = _config(plan, agent)
    return any(_ours(config, agent, event) for event in events_of(agent))


def is_trusted_by_codex(plan: ConfigPlan) -> bool:
    """Codex keeps a hash of each hook that the user has trusted. Only the user writes those."""
    config, state = _config(plan, CODEX), {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        text = Path(agent_files.config_folder(CODEX), "config.toml").read_text("utf-8")
        state = dict(tomllib.loads(text.removeprefix(BOM))["hooks"]["state"])
    for event in events_of(CODEX):
        for pointer in _ours(config, CODEX, event):
            name = re.sub(r"\B(?=[A-Z])", "_", str(pointer[1])).lower()
            handler, matcher = config.get(*pointer), config.get(*pointer[:3], "matcher")
            hook = {key: handler[key] for key in ("type", "command", "timeout") if key in handler}
            if os.name == "nt":
                hook["command"] = handler.get("commandWindows", hook["command"])
            identity = {"event_name": name, "hooks": [{"async": False, "timeout": 600, **hook}]}
            identity |= {"matcher": matcher} if matcher else {}
            text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            kept = state.get(f"{config.path}:{name}:{pointer[2]}:{pointer[4]}")
            wanted = f"sha256:{sha256(text.encode(errors='replace')).hexdigest()}"
            if not isinstance(kept, dict) or kept.get("trusted_hash") != wanted:
                return False
    return True


def _config(plan: ConfigPlan, agent: str) -> JsonConfig:
    project = str(plan.project) if plan.project else None
    return JsonConfig(plan, Path(agent_files.hooks_file(agent, project)))


def _handler(plan: ConfigPlan, agent: str, event: str) -> dict[str, Any]:
    if plan.project:
        commands = project_commands(agent, event)
    else:
        commands = user_commands(agent, event, plan.program, on_windows=os.name == "nt")
    handler = {"type": "command", **commands, "timeout": _TIMEOUT_SECONDS}
    if agent == GEMINI:
        handler |= {"timeout": 1000 * _TIMEOUT_SECONDS, "name": f"attic {event}"}
    return handler


def _ours(config: JsonConfig, agent: str, event: str) -> list[Pointer]:
    """Cursor lists its handlers directly, and the others in groups."""
    home: Pointer = ("hooks", events_of(agent)[event])
    found = _objects(config, home)
    if agent != CURSOR:
        found = [each for group in found for each in _objects(config, (*group, "hooks"))]
    return [each for each in found if is_our_command(str(config.get(*each, "command")), event)]


def _objects(config: JsonConfig, array: Pointer) -> list[Pointer]:
    entries = enumerate(found) if isinstance(found := config.get(*array), list) else ()
    return [(*array, place) for place, entry in entries if isinstance(entry, dict)]
