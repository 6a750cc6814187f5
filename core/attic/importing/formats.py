"""Which tool wrote a file. It is told from the file and its place, not from the path given."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from attic.importing import vaults
from attic.importing.vaults import Vault
from attic.importing.walking import SourceFile
from attic.store.header_values import Value, as_text
from attic.text.dates import NUMERIC
from attic.text.decisions import DECISION_FOLDERS, UNKNOWN, Record

CLAUDE = "claude-memory"
SERENA = "serena"
MEMORY_BANK = "memory-bank"
DECISIONS = "decision-records"
OBSIDIAN, LOGSEQ = vaults.OBSIDIAN, vaults.LOGSEQ
MARKDOWN = "markdown"
LABELS = {
    CLAUDE: "Claude Code memory",
    SERENA: "Serena memories",
    MEMORY_BANK: "Memory bank",
    DECISIONS: "Decision records",
    OBSIDIAN: "Obsidian vault",
    LOGSEQ: "Logseq graph",
    MARKDOWN: "Markdown notes",
}
CLAUDE_INDEX = "MEMORY.md"
CLAUDE_TYPES = ("user", "feedback", "project", "reference")
MEMORY_BANKS = (MEMORY_BANK, "memory_bank", ".memory-bank")
_NUMBERED = re.compile(r"(?i)(?:\w+-)?adr[-_ ]?(?:[a-z]+-)?\d|\d{3,5}[-_](?!\d\d-\d\d)")
_ABOUT_THE_FOLDER = re.compile(r"(?i)_?(?:readme|index|indice|índice|toc|contributing)\b")


class Formats:
    """Remembers what it saw of each folder, for the length of one import."""

    def __init__(self, files: Iterable[SourceFile] = ()) -> None:
        self._of_folder, self._vault_at = cache(_memory_or_records), cache(vaults.vault_at)
        self.vault = cache(self._vault)
        self._day_first: dict[Path, set[bool]] = defaultdict(set)
        for each in files:
            for first, mark, second, year in re.findall(NUMERIC, each.text[:1000]):
                # With dots, or dashes and a short year, it may as well be a version.
                is_date = mark == "/" or (mark == "-" and len(year) == 4)
                if is_date and (int(first) > 12) != (int(second) > 12):
                    self._day_first[each.path.parent].add(int(first) > 12)

    def of(self, path: Path, values: Mapping[str, Value], body: str) -> str:
        around = self._of_folder(path.parent)
        if around in (CLAUDE, SERENA, MEMORY_BANK):
            return around
        if "name" in values and "description" in values and claude_type(values):
            return CLAUDE
        return DECISIONS if self._is_record(path, values, body) else self._tool(path.parent)

    def of_folder(self, folder: Path) -> str:
        return self._of_folder(folder) or self._tool(folder)

    def among_records(self, path: Path) -> bool:
        """Large collections have a folder for each topic, or for each status."""
        return DECISIONS in map(self._of_folder, path.parents[:3])

    def day_first(self, folder: Path) -> bool | None:
        """How its files write 04/07/2017, going by dates such as 27/06/2017."""
        habits = self._day_first[folder]
        return next(iter(habits)) if len(habits) == 1 else None

    def _is_record(self, path: Path, values: Mapping[str, Value], body: str) -> bool:
        among, numbered = self.among_records(path), _NUMBERED.match(path.name)
        if not (among or numbered or re.match(r"#[^\n]{0,20}\b(?:ADR\b|Decision Record)", body)):
            return False
        record = record_of(values, body)
        if _ABOUT_THE_FOLDER.match(path.name):
            # Some give each record a folder of its own.
            return bool(_NUMBERED.match(path.parent.name) and record.decides)
        standing, is_named_so = record.status.standing, "adr" in path.name.lower()
        if among:
            return bool(numbered or standing or record.decides)
        return standing not in ("", UNKNOWN) or (record.decides and bool(standing or is_named_so))

    def _tool(self, folder: Path) -> str:
        return vault.tool if (vault := self.vault(folder)) else MARKDOWN

    def _vault(self, folder: Path) -> Vault | None:
        return next(filter(None, map(self._vault_at, (folder, *folder.parents))), None)


def _memory_or_records(folder: Path) -> str:
    parts = folder.parts
    if ".serena" in parts and "memories" in parts:
        return SERENA
    if not set(parts).isdisjoint(MEMORY_BANKS):
        return MEMORY_BANK
    is_claudes = "projects" in parts[-3:-2] or ".claude" in parts[-2:-1]
    if (is_claudes and folder.name in ("memory", "memories")) or _has_index(folder):
        return CLAUDE
    return DECISIONS if folder.name.lower() in DECISION_FOLDERS else ""


def _has_index(folder: Path) -> bool:
    """By the exact name: where case is ignored, `memory.md` is just a note about memory."""
    try:
        return CLAUDE_INDEX in os.listdir(folder)
    except OSError:
        return False


def claude_type(values: Mapping[str, Value]) -> str:
    written = as_text(values.get("type") or values.get("metadata_type") or "").lower()
    return written if written in CLAUDE_TYPES else ""


def record_of(values: Mapping[str, Value], body: str) -> Record:
    return Record(body, {key: as_text(value) for key, value in values.items()})
