"""Which files an agent's tool call read or edited."""

from __future__ import annotations

import os
import re
from itertools import pairwise

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELLS = ("Bash", "shell", "exec_command")
_VIEWERS = ("cat", "sed", "head", "tail", "nl", "bat", "less", "more", "Get-Content", "type")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$"
_WORD = r"""'[^']*'|"[^"]*"|[;&|()\n]+|>+|[^\s;&|()<>'"]+"""
_LONGEST_COMMAND = 4000
_MOST_FILES = 20


def files_of(tool: object, given: object, cwd: str) -> dict[str, bool]:
    """Each absolute path, and whether the call changed it."""
    if not isinstance(given, dict):
        return {}
    path, command = given.get("file_path") or given.get("notebook_path"), given.get("command")
    found: dict[str, bool] = {}
    if isinstance(path, str) and (tool == "Read" or tool in _EDITORS):
        found = {path: tool != "Read"}
    elif tool == "apply_patch" or tool in _SHELLS:
        text = command_text(command)
        if "*** Begin Patch" in text or tool == "apply_patch":
            found = dict.fromkeys(re.findall(_PATCHED, text), True)
        else:
            found = _in_shell_command(text[:_LONGEST_COMMAND], cwd)
    names = [name for name in found if "\0" not in name][:_MOST_FILES]
    return {os.path.join(cwd, name): found[name] for name in names}


def command_text(command: object) -> str:
    """A shell tool is given one string, or a list of words."""
    words = command if isinstance(command, list) else [command]
    return "\n".join(word for word in words if isinstance(word, str))


def _in_shell_command(command: str, cwd: str) -> dict[str, bool]:
    """Codex has no tool for reading: it runs `sed -n` or `cat`. Only plain cases are followed."""
    found: dict[str, bool] = {}
    words: list[str] = []
    command = command.partition("<<")[0]  # a here-document is text, not commands
    for word in [*re.findall(_WORD, command), ";"]:
        if word[0] not in ";&|()\n":
            words.append(word.strip("'\""))
            continue
        if len(words) == 3 and re.fullmatch(r"(.*/)?(ba|z)?sh -l?c", " ".join(words[:2])):
            found |= _in_shell_command(words[2], cwd)
        if len(words) == 2 and words[0] == "cd":
            cwd = os.path.join(cwd, words[1])
        in_place = words[:1] == ["sed"] and any(w.startswith(("-i", "--in-place")) for w in words)
        for before, name in pairwise(words):
            written, path = before.startswith(">"), os.path.join(cwd, name)
            if (written or words[0] in _VIEWERS) and os.path.isfile(path):
                found[path] = written or in_place or found.get(path, False)
        words = []
    return found
