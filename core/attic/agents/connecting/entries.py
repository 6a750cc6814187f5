"""Our entries in an agent's configuration: the MCP server, and the four hooks."""

from __future__ import annotations

import json
import re
import shlex
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from attic.agents import hooks
from attic.agents.connecting.json_config import JsonConfig
from attic.agents.connecting.plan import ConfigPlan
from attic.errors import StorageError
from attic.text.plain import BOM, line_end
from attic.user import agent_files

NAME = "attic"
_WHAT = "the MCP server"
_TABLES = "mcp_servers"
_OUR_TABLE = rf"""[ \t]*\[\s*{_TABLES}\s*\.\s*["']?{NAME}["']?\s*[.\]]"""
_TOOLS = {
    agent_files.CLAUDE: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash",
    agent_files.CODEX: "Bash|apply_patch",
}
_TIMEOUT_SECONDS = 30


def set_json_server(
    plan: ConfigPlan, path: Path, entry: dict[str, Any], *homes: tuple[str, ...]
) -> None:
    """An entry is looked for in each of `homes`, and a new one goes in the first."""
    config = JsonConfig(plan, path)
    found = [(*home, NAME) for home in homes if config.get(*home, NAME) is not None]
    for pointer in found:
        if not _is_ours(plan, path, old := config.get(*pointer)):
            continue
        if plan.removing:
            config.remove(pointer)
        elif isinstance(old["command"], list):  # arguments that the user has added stay
            config.replace((*pointer, "command", 0), entry["command"][0])
        else:
            config.replace((*pointer, "command"), entry["command"])
    if not found and not plan.removing:
        config.add(homes[0], NAME, entry)
    if config.save():
        plan.did(_WHAT, path, was_there=bool(found), is_there=not plan.removing)


def set_toml_server(plan: ConfigPlan, path: Path, entry: dict[str, Any]) -> None:
    before = plan.read_text(path)
    try:
        data = _parsed(before or "")
    except tomllib.TOMLDecodeError as error:
        raise StorageError(f"Cannot use {path}: {error}. Mend it; nothing was changed.") from None
    if not isinstance(servers := data[_TABLES], dict):
        raise StorageError(f"Cannot use {path}: {_TABLES} is no table. Mend it and try again.")
    old = servers.pop(NAME, None)
    if plan.removing if old is None else not _is_ours(plan, path, old):
        return
    if not plan.removing:
        servers[NAME] = {**(old or entry), "command": entry["command"]}
    if servers.get(NAME) == old:
        return
    if before == "":
        plan.found_empty[str(path)] = ""
    text = _edited(before or "", data, old is None)
    gone = not text and plan.found_empty.pop(str(path), None) is None and not path.is_symlink()
    plan.put_text(path, None if gone else text)
    plan.did(_WHAT, path, was_there=old is not None, is_there=not plan.removing)


def _is_ours(plan: ConfigPlan, path: Path, entry: Any) -> bool:
    """`attic connect` always names the agent. An entry without that is the user's own work."""
    if isinstance(entry, dict) and "command" in entry:
        words = entry["command"] if isinstance(entry["command"], list) else entry.get("args")
        if isinstance(words, list) and "mcp" in words and "--agent" in words:
            return True
    plan.notices.append(f"{path} has a server of your own called {NAME}. It was left as it is.")
    return False


def _parsed(text: str) -> dict[str, Any]:
    return {_TABLES: {}, **tomllib.loads(text.removeprefix(BOM))}


def _edited(text: str, wanted: dict[str, Any], adding: bool) -> str:
    """By whole lines where that gives the wanted data, since those come out without a trace."""
    entry = wanted[_TABLES].get(NAME)
    by_lines = _with_table(text, entry) if adding else _without_table(text)
    with suppress(tomllib.TOMLDecodeError):
        if _parsed(by_lines) == wanted:
            return by_lines
    import tomlkit

    document: Any = tomlkit.parse(text.removeprefix(BOM))
    if not entry:
        del document[_TABLES][NAME]
    elif adding:
        document[_TABLES][NAME] = entry
    else:
        document[_TABLES][NAME]["command"] = entry["command"]
    return (BOM if text.startswith(BOM) else "") + tomlkit.dumps(document)


def _with_table(text: str, entry: dict[str, Any]) -> str:
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in entry.items()]
    table = "\n".join([f"[{_TABLES}.{NAME}]", *lines])
    added = f"{table}\n" if not text else f"\n{table}\n" if text[-1] == "\n" else f"\n\n{table}"
    return text + added.replace("\n", line_end(text))


def _without_table(text: str) -> str:
    kept: list[str] = []
    inside = False
    for line in re.findall(r"[^\n]*\n|[^\n]+", text):
        if line.lstrip().startswith("["):
            inside = re.match(_OUR_TABLE, line) is not None
            if inside and kept and not kept[-1].strip():
                kept.pop()
        if not inside or line.strip()[:1] in ("", "#"):
            kept.append(line)
    return "".join(kept) if text.endswith("\n") else re.sub(r"\r?\n\Z", "", "".join(kept))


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
