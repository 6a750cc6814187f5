"""Where coding agents keep their files, and whether those turn on Attic 1.6 or a hook of ours."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress

CLAUDE, CODEX, CURSOR, GEMINI, OPENCODE = "claude", "codex", "cursor", "gemini", "opencode"
_MOVED_BY = {CLAUDE: "CLAUDE_CONFIG_DIR", CODEX: "CODEX_HOME"}
_HOOK_FILES = {
    CLAUDE: "settings.json",
    CODEX: "hooks.json",
    CURSOR: "hooks.json",
    GEMINI: "settings.json",
}
HOOKED = tuple(_HOOK_FILES)
_IN_TOOL_CALLS = {
    "CODEX_THREAD_ID": CODEX,
    "GEMINI_CLI": GEMINI,
    "CURSOR_AGENT": CURSOR,
    "CLAUDE_CODE_CHILD_SESSION": CLAUDE,
}
_IN_ITS_TERMINALS_TOO = {"OPENCODE": OPENCODE, "CLAUDECODE": CLAUDE}
"""An editor's extension may set these in the terminal where the user types."""
SHELL_VARIABLES = (*_IN_TOOL_CALLS, *_IN_ITS_TERMINALS_TOO)
LONGEST_NAME = 200
"""Claude Code cuts a longer folder name here, and gives it an ending that we cannot work out."""
_CODEX_PLUGIN = r"""(?m)^[ \t]*\[plugins\.["']?attic(?:@[^"'\]]*)?["']?\]((?:.*\n?(?!\s*\[))*.*)"""


def shell_agent(at_a_terminal: bool) -> str:
    """The agent whose shell this is, if any."""
    variables = _IN_TOOL_CALLS | ({} if at_a_terminal else _IN_ITS_TERMINALS_TOO)
    return next((agent for name, agent in variables.items() if os.environ.get(name)), "")


def config_folder(agent: str, project: str | None = None) -> str:
    """The agent's folder in a project, or the user's own."""
    if project:
        return os.path.join(project, f".{agent}")
    home = (agent == GEMINI and os.environ.get("GEMINI_CLI_HOME")) or "~"
    moved = agent in _MOVED_BY and os.environ.get(_MOVED_BY[agent])
    return os.path.abspath(os.path.expanduser(moved or f"{home}/.{agent}"))


def claude_projects_folder() -> str:
    """It holds a folder of transcripts and memory for each project."""
    return os.path.join(config_folder(CLAUDE), "projects")


def claude_folder_name(project: os.PathLike[str]) -> str:
    """JavaScript sees a character beyond U+FFFF as two."""
    return re.sub(r"[^A-Za-z0-9]", lambda m: "-" * (1 + (m[0] > "\uffff")), os.fspath(project))


def hooks_file(agent: str, project: str | None = None) -> str:
    return os.path.join(config_folder(agent, project), _HOOK_FILES[agent])


def user_has_hook(agent: str, event: str) -> bool:
    return f" hook {event} --agent {agent}" in _text(hooks_file(agent))


def legacy_plugin(agent: str, project: str | None) -> str | None:
    """The file that turns the Attic 1.6 plugin on for this agent, if it is on."""
    if agent not in (CLAUDE, CODEX):
        return None
    folders = [config_folder(agent), *([config_folder(agent, project)] if project else [])]
    if agent == CODEX:
        files = [os.path.join(folder, "config.toml") for folder in folders]
    else:
        files = [os.path.join(folder, "settings.json") for folder in folders]
        files += [os.path.join(folder, "settings.local.json") for folder in folders[1:]]
    for file in reversed(files):  # the nearest has the last word
        text = _text(file)
        if "attic" in text and (on := (_in_toml if agent == CODEX else _in_json)(text)) is not None:
            return file if on else None
    return None


def _in_json(text: str) -> bool | None:
    with suppress(ValueError, AttributeError, RecursionError):
        plugins = json.loads(text).get("enabledPlugins", {})
        states = [on for name, on in plugins.items() if name.partition("@")[0] == "attic"]
        return any(states) if states else None
    return None


def _in_toml(text: str) -> bool | None:
    if "plugins" not in text or not (table := re.search(_CODEX_PLUGIN, text)):
        return None
    return not re.search(r"(?m)^\s*enabled\s*=\s*false", table[1])


def _text(path: str) -> str:
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                return file.read(1024 * 1024)
    return ""
