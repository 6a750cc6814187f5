"""What the settings of an Obsidian vault or a Logseq graph say about its files."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attic.errors import StorageError
from attic.files import MEGABYTE, read_text

OBSIDIAN, LOGSEQ = "obsidian", "logseq"
_LOGSEQ_SETTINGS = "logseq/config.edn"
_TEMPLATE_SETTINGS = (
    ("templates.json", "folder"),
    ("plugins/templater-obsidian/data.json", "templates_folder"),
    ("daily-notes.json", "template"),
    ("zk-prefixer.json", "template"),
)


class Vault(NamedTuple):
    tool: str
    top: Path
    templates: tuple[Path, ...] = ()
    """Folders and files, as `hidden` are."""
    hidden: tuple[Path, ...] = ()
    attachments: Path | None = None
    macros: tuple[tuple[str, str], ...] = ()


def tool_of(folder: Path) -> str:
    """Empty unless the folder is the top of one. What both have opened is in Logseq's syntax."""
    if os.path.isfile(folder / _LOGSEQ_SETTINGS):
        return LOGSEQ
    return OBSIDIAN if os.path.isdir(folder / ".obsidian") else ""


def vault_at(top: Path) -> Vault | None:
    if not (tool := tool_of(top)):
        return None
    named = (_setting(top, *each) for each in _TEMPLATE_SETTINGS)
    templates = [path for each in named if each for path in (each, Path(f"{each}.md"))]
    attachments = _setting(top, "app.json", "attachmentFolderPath")
    vault = Vault(tool, top, tuple(templates), attachments=attachments)
    return _as_graph(vault) if tool == LOGSEQ else vault


def _setting(top: Path, file: str, key: str) -> Path | None:
    with suppress(ValueError, AttributeError, RecursionError):
        return _below(top, json.loads(_text(top / ".obsidian" / file)).get(key))
    return None


def _as_graph(vault: Vault) -> Vault:
    """Two plain values are all that is wanted of its settings, which are in EDN."""
    settings = re.sub(r"(?m)^[ \t]*;.*", "", _text(vault.top / _LOGSEQ_SETTINGS))
    string = r'"((?>(?:[^"\\]|\\.){0,300}))"'

    def strings(opening: str) -> list[str]:
        listed = re.search(rf"{opening}((?>(?:\s*+{string})*))", settings)
        return re.findall(string, listed[1]) if listed else []

    # Its own folder holds earlier versions of the pages.
    hidden = (_below(vault.top, name) for name in ("logseq", *strings(r":hidden\s*\[")))
    macros = strings(r":macros\s*\{")
    pairs = zip(macros[::2], macros[1::2], strict=False)
    return vault._replace(hidden=tuple(filter(None, hidden)), macros=tuple(pairs))


def _below(top: Path, name: object) -> Path | None:
    path = Path(os.path.normpath(top / name.strip("/"))) if isinstance(name, str) else top
    return path if top in path.parents else None


def _text(path: Path) -> str:
    with suppress(StorageError):
        return read_text(path, MEGABYTE)
    return ""
