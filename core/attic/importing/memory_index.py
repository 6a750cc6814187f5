"""Claude Code's MEMORY.md, which lists the other files of a memory with a summary of each."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote

from attic.importing import formats
from attic.importing.walking import Walk

_INDEX_ENTRY = re.compile(
    r"\s*+(?:[-*+]|\d+\.)\s++(?:\*\*)?\[[^\n]{1,300}?\]\(<?([^()<>#]{1,300})>?\)(?:\*\*)?[\s:–—-]*+(.*)"
)
_LONGEST_SUMMARY = 300


def take_out_indexes(found: Walk) -> dict[Path, str]:
    """The summaries that MEMORY.md lists. One that is no more than that list is not imported."""
    summaries: dict[Path, str] = {}
    indexes = [each for each in found.files if each.path.name == formats.CLAUDE_INDEX]
    present = {each.path for each in found.files}
    present |= {found.root / each.source for each in found.skipped if indexes}
    for each in indexes:
        listed, has_content = _read_index(each.path, each.text, present)
        summaries |= listed
        if not has_content:
            found.files.remove(each)
            found.skip(each.path, "index", "It only lists the other files, as INDEX.md will.")
    return summaries


def _read_index(path: Path, text: str, present: Collection[Path]) -> tuple[dict[Path, str], bool]:
    """Its summaries, and whether it says anything that would be lost with it."""
    summaries, has_content = {}, False
    for line in text.split("\n"):
        entry = _INDEX_ENTRY.fullmatch(line)
        target = Path(os.path.normpath(path.parent / unquote(entry[1]))) if entry else None
        if entry and target and target in present:
            summaries[target] = entry[2]
            has_content |= len(entry[2]) > _LONGEST_SUMMARY
        elif line.strip() and not re.match(r"#{1,6}\s", line):
            has_content = True
    return summaries, has_content or not summaries
