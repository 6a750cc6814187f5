"""Which of a project's files each coding agent loads by itself, and when."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

# Of each group, an agent loads the first that a folder has. "" stands for an unknown agent.
_NAMES = {
    "claude": (("CLAUDE.md", "AGENTS.md"), (".claude/CLAUDE.md",), ("CLAUDE.local.md",)),
    "codex": (("AGENTS.override.md", "AGENTS.md"),),
    "cursor": (("AGENTS.md",), ("CLAUDE.md",), (".cursorrules",)),
    "gemini": (("GEMINI.md",),),
    "opencode": (("AGENTS.md", "CLAUDE.md"),),
    "": (("CLAUDE.md",), ("AGENTS.md",), ("GEMINI.md",)),
}
_RULES = {"claude": (".claude/rules", ".md"), "cursor": (".cursor/rules", ".mdc")}
_IMPORTING = ("claude", "gemini", "")
_MOST_FILES = 200
_MOST_CHARACTERS = 100_000


def loaded_at_start(agent: str, root: str, cwd: str) -> list[str]:
    """Real paths, none of them outside `root`."""
    named = (file for folder in _down_to(root, cwd) for file in _named_in(agent, folder))
    always = (file for file, globs in _rules(agent, root) if globs is None)
    return _with_imports(agent, root, [*named, *always])


def loaded_for(agent: str, root: str, paths: Iterable[str]) -> list[str]:
    """What is loaded besides for work on those files, which are given from `root`."""
    paths = list(paths)
    folders = (f for path in paths for f in _down_to(root, os.path.dirname(f"{root}/{path}"))[1:])
    named = (file for folder in dict.fromkeys(folders) for file in _named_in(agent, folder))
    scoped = (
        file
        for file, globs in _rules(agent, root)
        if any(_matches(glob, path) for glob in globs or () for path in paths)
    )
    return _with_imports(agent, root, [*named, *scoped])


def is_within(root: str, path: str) -> bool:
    return os.path.normcase(path).startswith(os.path.normcase(os.path.join(root, "")))


def _down_to(root: str, folder: str) -> list[str]:
    folders, folder = [], os.path.realpath(folder)
    while is_within(root, folder) and folder != root:
        folders.append(folder)
        folder = os.path.dirname(folder)
    return [root, *reversed(folders)]


def _named_in(agent: str, folder: str) -> Iterator[str]:
    for group in _NAMES.get(agent, _NAMES[""]):
        if found := next(filter(os.path.isfile, (f"{folder}/{name}" for name in group)), None):
            yield found


def _rules(agent: str, root: str) -> Iterator[tuple[str, list[str] | None]]:
    """Each rule, with the patterns of the files that it is for; None if it is for all."""
    if agent not in _RULES:
        return
    folder, ending = _RULES[agent]
    if not is_within(root, folder := os.path.realpath(f"{root}/{folder}")):
        return
    found = (f"{place}/{name}" for place, _, names in os.walk(folder) for name in sorted(names))
    for file in islice(found, _MOST_FILES):
        if not file.endswith(ending) or not is_within(root, os.path.realpath(file)):
            continue
        text = _text(file)
        header = text[3:].partition("\n---")[0] if text.startswith("---") else ""
        globs = _patterns(header) if "paths:" in header or "globs:" in header else []
        is_always = "alwaysApply: true" in header if agent == "cursor" else not globs
        yield file, None if is_always else globs


def _patterns(header: str) -> list[str]:
    listed = re.search(r"(?m)^(?:paths|globs):(.*(?:\n[ \t-].*)*)", header)
    words = re.findall(r"""(?:\{[^{}]*\}|[^\s,"'\[\]])+""", listed[1]) if listed else []
    return [word for word in words if word != "-"]


def _matches(glob: str, path: str, depth: int = 3) -> bool:
    from fnmatch import fnmatchcase

    start, _, rest = glob.partition("{")
    choices, closed, end = rest.partition("}")
    if closed and depth:
        return any(_matches(start + each + end, path, depth - 1) for each in choices.split(",")[:9])
    return fnmatchcase(path, glob) or fnmatchcase(path, glob.replace("**/", ""))


def _with_imports(agent: str, root: str, files: list[str]) -> list[str]:
    """A line such as `@docs/style.md` loads that file too."""
    found: dict[str, None] = {}
    while files and len(found) < _MOST_FILES:
        file = os.path.realpath(files.pop(0))
        if file in found or not is_within(root, file) or not os.path.isfile(file):
            continue
        found[file] = None
        if agent in _IMPORTING and "@" in (text := _text(file)):
            names = re.findall(r"(?<!\S)@([\w./-]+\.md)\b", text)[:_MOST_FILES]
            files += (os.path.join(os.path.dirname(file), name) for name in names)
    return list(found)


def _text(file: str) -> str:
    with suppress(OSError):
        if os.path.isfile(file):
            with open(file, "rb") as opened:
                return opened.read(_MOST_CHARACTERS).decode(errors="replace").lstrip("\ufeff")
    return ""
