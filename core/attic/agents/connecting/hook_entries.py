"""Our four hooks, in the shape that Claude Code and Codex share."""

from __future__ import annotations

import re
import shlex
from pathlib import Path
from typing import Any

from attic.agents import hooks
from attic.agents.connecting.json_config import JsonConfig
from attic.agents.connecting.plan import ConfigPlan
from attic.user import agent_files

_TOOLS = {
    agent_files.CLAUDE: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash",
    agent_files.CODEX: "Bash|apply_patch",
}
_TIMEOUT_SECONDS = 30


def set_hooks(plan: ConfigPlan, agent: str, *, beside_plugin: bool) -> bool:
    """Returns whether that changes anything. The 1.6 plugin leaves us only the hook it lacks."""
    project = str(plan.project) if plan.project else None
    config = JsonConfig(plan, Path(agent_files.hooks_file(agent, project)))
    was_there = any(_ours(config, event) for event in hooks.EVENTS)
    for event, name in hooks.EVENTS.items():
        wanted = not plan.removing and (event == hooks.POST_TOOL_USE or not beside_plugin)
        found = _ours(config, event)
        for group, place in reversed(found[1:] if wanted else found):
            alone = len(config.get("hooks", name, group, "hooks")) == 1
            config.remove(
                ("hooks", name, group) if alone else ("hooks", name, group, "hooks", place)
            )
        if not wanted:
            continue
        handler = _handler(plan, agent, event)
        if found:  # a timeout or matcher that the user has changed stays
            group, place = found[0]
            pointer = ("hooks", name, group, "hooks", place)
            for key in {"command", "commandWindows"} & handler.keys() & config.get(*pointer).keys():
                config.replace((*pointer, key), handler[key])
        else:
            matcher = {"matcher": _TOOLS[agent]} if event == hooks.POST_TOOL_USE else {}
            config.add(("hooks", name), None, {**matcher, "hooks": [handler]})
    if changed := config.save():
        plan.did("hooks", config.path, was_there=was_there, is_there=not plan.removing)
    return changed


def _handler(plan: ConfigPlan, agent: str, event: str) -> dict[str, Any]:
    attic, arguments = plan.program, f"hook {event} --agent {agent}"
    if plan.project:
        # A teammate may have no `attic`, or that of 1.6, whose complaint must not reach the model.
        arguments += " --shared"
        command = f"""out=$(attic {arguments} 2>/dev/null) && printf '%s' "$out" || true"""
    else:
        command = f"{shlex.quote(attic)} {arguments} 2>/dev/null || true"
    handler = {"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}
    if agent == agent_files.CODEX:
        handler["commandWindows"] = f'cmd /d /s /c ""{attic}" {arguments} 2>nul & exit 0"'
    return handler


def _ours(config: JsonConfig, event: str) -> list[tuple[int, int]]:
    return [
        (number, place)
        for number, group in _objects(config.get("hooks", hooks.EVENTS[event]))
        for place, handler in _objects(group.get("hooks"))
        if re.search(rf"attic(\.exe)?'? hook {event} --agent ", str(handler.get("command")))
    ]


def _objects(array: Any) -> list[tuple[int, dict[str, Any]]]:
    entries = enumerate(array) if isinstance(array, list) else ()
    return [(place, entry) for place, entry in entries if isinstance(entry, dict)]
