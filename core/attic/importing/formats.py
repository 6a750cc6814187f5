"""Which tool wrote a file. It is told from the file and its place, not from the path given."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from attic.store.header_values import Value
from attic.text.decisions import DECISION_FOLDERS, decision_status

CLAUDE = "claude-memory"
SERENA = "serena"
MEMORY_BANK = "memory-bank"
DECISIONS = "decision-records"
OBSIDIAN = "obsidian"
MARKDOWN = "markdown"
LABELS = {
    CLAUDE: "Claude Code memory",
    SERENA: "Serena memories",
    MEMORY_BANK: "Memory bank",
    DECISIONS: "Decision records",
    OBSIDIAN: "Obsidian vault",
    MARKDOWN: "Markdown notes",
}
CLAUDE_INDEX = "MEMORY.md"
CLAUDE_TYPES = ("user", "feedback", "project", "reference")


class Formats:
    """Remembers what it saw of each folder, for the length of one import."""

    def __init__(self) -> None:
        self._of_folder = cache(folder_format)

    def of(self, path: Path, values: Mapping[str, Value], body: str) -> str:
        around = self._of_folder(path.parent)
        if around in (CLAUDE, SERENA, MEMORY_BANK):
            return around
        if "name" in values and "description" in values and claude_type(values):
            return CLAUDE
        status = status_of(values, body)
        numbered = re.match(r"(?i)adr[-_ ]?\d|\d{3,5}[-_](?!\d\d-\d\d)", path.name)
        if (around == DECISIONS and (status or numbered)) or (numbered and status):
            return DECISIONS
        return MARKDOWN if around == DECISIONS else around


def folder_format(folder: Path) -> str:
    parts = folder.parts
    if ".serena" in parts and "memories" in parts:
        return SERENA
    if MEMORY_BANK in parts:
        return MEMORY_BANK
    if ("projects" in parts[-3:-2] and folder.name == "memory") or _has_index(folder):
        return CLAUDE
    if folder.name.lower() in DECISION_FOLDERS:
        return DECISIONS
    in_vault = any(os.path.isdir(each / ".obsidian") for each in (folder, *folder.parents))
    return OBSIDIAN if in_vault else MARKDOWN


def _has_index(folder: Path) -> bool:
    """By the exact name: where case is ignored, `memory.md` is just a note about memory."""
    try:
        return CLAUDE_INDEX in os.listdir(folder)
    except OSError:
        return False


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return ("; " if any("," in entry for entry in value) else ", ").join(value)


def claude_type(values: Mapping[str, Value]) -> str:
    written = as_text(values.get("type") or values.get("metadata_type") or "").lower()
    return written if written in CLAUDE_TYPES else ""


def status_of(values: Mapping[str, Value], body: str) -> str:
    return decision_status(as_text(values.get("status", "")), body)
