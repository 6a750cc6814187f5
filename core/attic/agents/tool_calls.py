"""Which files an agent's tool call read or edited, and which of their lines it was shown."""

from __future__ import annotations

import os
import re
from itertools import pairwise

Span = tuple[int, int]
"""Lines from 1, inclusive. A negative first line counts from the end."""
END = 10**9

# Those of Claude Code, Codex and Cursor, then of Gemini CLI, then of OpenCode.
_READERS = ("Read", "read_file", "read")
_EDITORS = (
    *("Edit", "MultiEdit", "Write", "NotebookEdit", "Delete"),
    *("replace", "write_file", "edit", "multiedit", "write"),
)
_SEARCH_TOOLS = ("Grep", "grep_search", "grep")
_SHELLS = ("Bash", "PowerShell", "Shell", "shell", "exec_command", "run_shell_command", "bash")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
_VIEWERS = ("cat", "sed", "head", "tail", "nl", "bat", "less", "more", "Get-Content", "type")
_SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack", "awk", "Select-String")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$"
_WORD = r"""'[^']*'|"[^"]*"|[;&|()\n]+|\d?>+|[^\s;&|()<>'"]+"""
_LONGEST_COMMAND = 4000
_MOST_FILES = 20
_MOST_PRINTED = 400


class FileUse:
    """What one call did with one file. With no `spans`, a read is of the whole file."""

    def __init__(
        self, spans: list[Span] | None = None, *, edited: bool = False, searched: bool = False
    ) -> None:
        self.spans, self.edited, self.searched = spans or [], edited, searched
        self.texts: set[str] = set()
        """Lines that a search printed without their numbers."""

    @property
    def is_whole(self) -> bool:
        return not (self.spans or self.searched)


def files_of(tool: object, given: object, cwd: str, output: object = "") -> dict[str, FileUse]:
    """By absolute path. The files of a search are known only from its `output`."""
    if not isinstance(given, dict):
        return {}
    path = next((given[key] for key in _PATH_KEYS if isinstance(given.get(key), str)), "")
    folder = given.get("workdir") or given.get("working_directory") or given.get("dir_path")
    cwd = os.path.join(cwd, folder) if isinstance(folder, str) else cwd
    found: dict[str, FileUse] = {}
    if path and tool in _READERS:
        found = {path: FileUse(_asked_for(given, output))}
    elif path and tool in _EDITORS:
        found = {path: FileUse(edited=True)}
    elif tool in _SEARCH_TOOLS:
        only = os.path.join(cwd, path)
        found = _search_hits(_text_of(output), cwd, only if os.path.isfile(only) else "")
    elif tool == "apply_patch" or tool in _SHELLS:
        text = command_text(given.get("command") or given.get("patchText"))
        if "*** Begin Patch" in text or tool == "apply_patch":
            found = {name: FileUse(edited=True) for name in re.findall(_PATCHED, text)}
        else:
            _follow_command(text[:_LONGEST_COMMAND], cwd, _text_of(output), found)
    names = sorted((name for name in found if "\0" not in name), key=lambda n: not found[n].edited)
    return {os.path.join(cwd, name): found[name] for name in names[:_MOST_FILES]}


def command_text(command: object) -> str:
    """A shell tool is given one string, or a list of words."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = [word for word in command if isinstance(word, str)]
    return words[2] if _is_script(words) else " ".join(words)


def _is_script(words: list[str]) -> bool:
    return len(words) == 3 and bool(re.fullmatch(r"(.*/)?(ba|z)?sh -l?c", " ".join(words[:2])))


def _text_of(output: object) -> str:
    if isinstance(output, dict):
        keys = ("stdout", "content", "llmContent", "output")
        output = next((output[key] for key in keys if isinstance(output.get(key), str)), "")
    return output if isinstance(output, str) else ""


def _asked_for(given: dict[str, object], output: object) -> list[Span]:
    numbers = {name: each for name, each in given.items() if isinstance(each, int) and each > 0}
    shown = output.get("file") if isinstance(output, dict) else None
    if isinstance(shown, dict):  # a long file is cut short, whatever was asked for
        sizes = [shown.get(name) for name in ("startLine", "numLines", "totalLines")]
        if len(known := [each for each in sizes if isinstance(each, int)]) == 3:
            numbers = {"offset": known[0], "limit": known[1]} if known[1] < known[2] else {}
    first = numbers.get("offset") or numbers.get("start_line") or 1
    last = numbers.get("end_line") or (first + numbers["limit"] - 1 if "limit" in numbers else END)
    return [] if (first, last) == (1, END) else [(first, last)]


def _follow_command(command: str, cwd: str, output: str, found: dict[str, FileUse]) -> None:
    """Agents read with `sed -n`, `cat` and `grep` as much as with a tool. Plain cases only."""
    pipeline: list[list[str]] = [[]]
    for word in [*re.findall(_WORD, _without_here_documents(command)), ";"]:
        if word[0] not in ";&|()\n":
            pipeline[-1].append(word.strip("'\""))
        elif word == "|":
            pipeline.append([])
        else:
            first = pipeline[0]
            if _is_script(first):
                _follow_command(first[2], cwd, output, found)
            elif len(first) == 2 and first[0] == "cd":
                # If there is no such folder, the hook was given the one that the command moved to.
                cwd = folder if os.path.isdir(folder := os.path.join(cwd, first[1])) else cwd
            else:
                _follow_pipeline([each for each in pipeline if each], cwd, output, found)
            pipeline = [[]]


def _without_here_documents(command: str) -> str:
    """A here-document is text, not commands."""
    if "<<" not in command:
        return command
    return re.sub(
        r"""(?s)<<-?\s*["']?(\w+)["']?([^\n]*).*?(?:\n\s*\1(?=\n|\Z)|\Z)""", r"\2", command
    )


def _follow_pipeline(
    pipeline: list[list[str]], cwd: str, output: str, found: dict[str, FileUse]
) -> None:
    pipeline = [words[1:] if words[0] == "git" and words[1:] else words for words in pipeline]
    for words in pipeline:
        found |= {os.path.join(cwd, name): FileUse(edited=True) for name in _written(words, cwd)}
    searches = any(words[0] in _SEARCHERS for words in pipeline)
    if not pipeline or not (searches or pipeline[0][0] in _VIEWERS):
        return
    named = (os.path.join(cwd, n) for before, n in pairwise(pipeline[0]) if ">" not in before)
    files = list(filter(os.path.isfile, named))
    if searches:
        uses = _search_hits(output, cwd, files[0] if len(files) == 1 else "")
    else:
        spans = next(filter(None, map(_spans_of, pipeline)), [])
        uses = {file: FileUse([*spans]) for file in files}
    for file, use in uses.items():
        if (known := found.setdefault(file, use)) is not use and not known.is_whole:
            known.spans = [] if use.is_whole else [*known.spans, *use.spans]
            known.searched = known.searched and use.searched


def _written(words: list[str], cwd: str) -> list[str]:
    redirected = [name for before, name in pairwise(words) if before.endswith(">")]
    names = [word for word in words[1:] if word[:1] not in ("-", "") and ">" not in word]
    if words[0] in ("mv", "rm"):
        return [name for name in names if name not in redirected]
    in_place = any(re.match(r"-[a-zA-Z]*i|--in-place", w) for w in words if w.startswith("-"))
    if words[0] == "tee" or (words[0] in ("sed", "perl") and in_place):
        redirected += names
    redirected += names[-1:] if words[0] == "cp" else []
    return [name for name in redirected if os.path.isfile(os.path.join(cwd, name))]


def _spans_of(words: list[str]) -> list[Span]:
    """The lines that the command lets through, unless that is all of them."""
    text = " ".join(words)
    if words[0] == "sed" and "-n" in words:
        ranges = re.findall(r"(?<![^ ;])(\d{1,9})(?:,(\+?\d{1,9}|\$))?p", text)
        return [(int(first), _last_of_range(int(first), last)) for first, last in ranges]
    if words[0] not in ("head", "tail"):
        return []
    given = re.search(r" (?:-n ?|--lines[= ]|-)(\+?\d{1,9})\b", text)
    count = given[1] if given else "10"
    if words[0] == "head":
        return [(1, int(count))]
    return [(int(count) if count[0] == "+" else -int(count), END)]


def _last_of_range(first: int, last: str) -> int:
    """In sed's `5p`, `5,9p`, `5,+4p` and `5,$p`."""
    if last == "$":
        return END
    return first + int(last) if last.startswith("+") else int(last or first)


def _search_hits(output: str, cwd: str, only: str) -> dict[str, FileUse]:
    """What a search shows of each file, named on each line or above them, or else of `only`."""
    found: dict[str, FileUse] = {}
    files: dict[str, str] = {}

    def file_at(name: str) -> str:
        if name not in files:
            files[name] = path if os.path.isfile(path := os.path.join(cwd, name)) else ""
        return files[name]

    above = only
    for line in output[:100_000].splitlines()[:_MOST_PRINTED]:
        if line and not only and (file := file_at(line.removeprefix("File: ").rstrip(":"))):
            above = file
            continue
        parts = re.match(r"((?:\w:)?[^:\s]{1,300}?)(?::|-(?=\d+-))(.*)", line)
        file, rest = (file_at(parts[1]), parts[2]) if parts else ("", "")
        file, rest = (file, rest) if file else (above, line)
        numbered = re.match(r"\s*(?:L|Line )?(\d{1,9})[:\t-]", rest)
        if file and (numbered or (rest.strip() and (only or file != above))):
            use = found.setdefault(file, FileUse(searched=True))
            if numbered:
                use.spans.append((int(numbered[1]), int(numbered[1])))
            else:
                use.texts.add(rest.strip())
    return found
