"""Claude Code's MEMORY.md, which is sometimes only a list of the other files."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

_ENTRY = re.compile(
    r"\s*+(?:[-*+]|\d+\.)\s++(?:\*\*)?\[[^\n]{1,300}?\]\(<?([^()<>#]{1,300})>?\)(?:\*\*)?[\s:–—-]*+(.*)"
)
_LONGEST_HOOK = 300


class MemoryIndex(NamedTuple):
    hooks: dict[Path, str]
    has_content: bool
    """Whether it says anything that would be lost with it."""


def read_memory_index(path: Path, text: str, present: Collection[Path]) -> MemoryIndex:
    hooks, has_content = {}, False
    for line in text.split("\n"):
        entry = _ENTRY.fullmatch(line)
        target = Path(os.path.normpath(path.parent / unquote(entry[1]))) if entry else None
        if entry and target and target in present:
            hooks[target] = entry[2]
            has_content |= len(entry[2]) > _LONGEST_HOOK
        elif line.strip() and not re.match(r"#{1,6}\s", line):
            has_content = True
    return MemoryIndex(hooks, has_content or not hooks)
