"""Our entries in an agent's configuration: the MCP server, and what needs no approval."""

from __future__ import annotations

import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from attic.agents.connecting.json_config import JsonConfig
from attic.agents.connecting.plan import ConfigPlan
from attic.errors import StorageError
from attic.text.plain import BOM, line_end, split_lines

NAME = "attic"
_WHAT = "the MCP server"
_TABLES = "mcp_servers"
_GRACE = "mcp_optional_startup_grace_ms"
_OUR_TABLE = rf"""[ \t]*\[\s*{_TABLES}\s*\.\s*["']?{NAME}["']?\s*[.\]]"""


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
        plan.add_step(_WHAT, path, was_there=bool(found), is_there=not plan.removing)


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
        plan.as_found[str(path)] = ""
    text = _edited(before or "", data, old is None)
    gone = not text and plan.as_found.pop(str(path), None) is None and not path.is_symlink()
    plan.put_text(path, None if gone else text)
    plan.add_step(_WHAT, path, was_there=old is not None, is_there=not plan.removing)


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
    for line in split_lines(text):
        if line.lstrip().startswith("["):
            inside = re.match(_OUR_TABLE, line) is not None
            if inside and kept and not kept[-1].strip():
                kept.pop()
        if not inside or line.strip()[:1] in ("", "#"):
            kept.append(line)
    return "".join(kept) if text.endswith("\n") else re.sub(r"\r?\n\Z", "", "".join(kept))


def set_allowed(
    plan: ConfigPlan, path: Path, home: tuple[str, ...], rules: list[str], *, was_connected: bool
) -> None:
    """Adds the rules to the array at `home`. Removal leaves any that were there before we came."""
    config = JsonConfig(plan, path)
    for rule in rules:
        listed, name = config.get(*home), f"{path}#{rule}"
        is_listed = isinstance(listed, list) and rule in listed
        if plan.removing:
            if plan.as_found.pop(name, None) is None and is_listed and was_connected:
                config.remove((*home, listed.index(rule)))
        elif not is_listed:
            config.add(home, None, rule)
        elif not was_connected:
            plan.as_found[name] = ""
    if config.save():
        plan.add_step("read permissions", path, was_there=False, is_there=not plan.removing)


def set_codex_grace(plan: ConfigPlan, path: Path) -> None:
    """Codex gives a server one second to be in its first request, too little on a busy machine.

    The setting holds for every server. The only one for a single server is `required`, with which
    Codex would not start at all without Attic. A project's value would replace each teammate's own.
    """
    before = plan.read_text(path) or ""
    mark, rest = BOM * before.startswith(BOM), before.removeprefix(BOM)
    line = f"{_GRACE} = 5000  # by `attic connect`{line_end(before)}"
    if plan.removing:
        rest = rest.replace(line, "")
    elif _GRACE not in rest and not plan.project:
        rest = line + rest
    if mark + rest != before and plan.put_text(path, mark + rest):
        plan.add_step(
            "a longer wait for all MCP servers", path, was_there=False, is_there=not plan.removing
        )


def set_own_file(plan: ConfigPlan, what: str, path: Path, text: str) -> None:
    """It is known as ours by its first line."""
    old = (plan.read_text(path) or "").replace("\r\n", "\n")
    if old and not old.startswith(text.partition("\n")[0]):
        plan.notices.append(f"{path} is a file of your own. It was left as it is.")
    elif (plan.removing or old != text) and plan.put_text(path, None if plan.removing else text):
        plan.add_step(what, path, was_there=bool(old), is_there=not plan.removing)
