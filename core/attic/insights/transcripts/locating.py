"""Which transcripts belong to a project, in any of its worktrees."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from attic.git.repository import worktree_tops
from attic.insights.report import CLAUDE, CODEX
from attic.insights.transcripts.lines import object_at, records, string_at
from attic.store.layout import FOLDER, Store
from attic.user import agent_files

_OPENING_LINES = 50
# Claude Code makes worktrees here, and removes them while their transcripts stay.
_AGENT_WORKTREE = re.compile(r"\.claude/worktrees/[^/]+/")


class Transcript(NamedTuple):
    modified: float
    path: Path
    size: int
    agent: str
    conversation: str
    """A subagent's work belongs to the conversation that started it."""
    cwd: str


class TranscriptFolders:
    """A project's folder in every worktree."""

    def __init__(self, store: Store) -> None:
        self._root = store.code_root
        others = worktree_tops(store.repository) if store.repository else ()
        self._tops = sorted({store.code_root, *others}, key=lambda p: -len(p.parts))
        within = store.project.relative_to(store.code_root)
        self.projects = [top / within for top in self._tops]
        self._files: dict[str, str | None] = {}

    def holds(self, cwd: str) -> bool:
        """A repository or an attic of its own, further down, is another project."""
        if not os.path.isabs(cwd) or "\0" in cwd:
            return False
        start = Path(os.path.realpath(cwd))
        for folder in (start, *start.parents):
            if folder in self.projects:
                return True
            if os.path.lexists(folder / FOLDER) or os.path.lexists(folder / ".git"):
                break
        return False

    def file(self, path: str) -> str | None:
        """From the code root, if the project has such a file now. Notes are not among them."""
        if path not in self._files:
            self._files[path] = None
            with suppress(ValueError, OSError):
                self._files[path] = self._file(Path(os.path.realpath(path)))
        return self._files[path]

    def _file(self, path: Path) -> str | None:
        top = next((top for top in self._tops if path.is_relative_to(top)), None)
        if not top or FOLDER in path.relative_to(top).parts:
            return None
        name = _AGENT_WORKTREE.sub("", path.relative_to(top).as_posix(), count=1)
        return name if os.path.isfile(self._root / name) else None


def transcripts(places: TranscriptFolders) -> list[Transcript]:
    """Oldest first, so that history copied into a later file counts where it happened."""
    return sorted([*_of_claude(places), *_of_codex(places)])


def _of_claude(places: TranscriptFolders) -> Iterator[Transcript]:
    names = {
        agent_files.claude_folder_name(project)[: agent_files.LONGEST_NAME]: str(project)
        for project in places.projects
    }
    starts = tuple(name.lower() for name in names)
    for folder in _matching(Path(agent_files.claude_projects_folder()), "*"):
        if not folder.name.lower().startswith(starts):
            continue
        for path in (*_matching(folder, "*.jsonl"), *_matching(folder, "*/subagents/**/*.jsonl")):
            # `shop-old` and `shop/old` have one folder name, so the lines have the last word.
            cwd = _cwd_in(path) or names.get(folder.name[: agent_files.LONGEST_NAME], "")
            session = path.relative_to(folder).parts[0].removesuffix(".jsonl")
            if places.holds(cwd):
                yield from _transcript(path, CLAUDE, session, cwd)


def _of_codex(places: TranscriptFolders) -> Iterator[Transcript]:
    home = Path(agent_files.config_folder(agent_files.CODEX))
    for folder in ("sessions", "archived_sessions"):
        for path in _matching(home / folder, "**/rollout*.jsonl"):
            if places.holds(cwd := _cwd_in(path)):
                yield from _transcript(path, CODEX, path.stem, cwd)


def _matching(folder: Path, pattern: str) -> list[Path]:
    try:
        return list(folder.glob(pattern))
    except OSError:
        return []


def _cwd_in(path: Path) -> str:
    with suppress(OSError):
        for _, record in islice(records(path), _OPENING_LINES) if path.is_file() else ():
            for holder in (record, object_at(record, "payload")) if record else ():
                if cwd := string_at(holder, "cwd"):
                    return cwd
    return ""


def _transcript(path: Path, agent: str, conversation: str, cwd: str) -> Iterator[Transcript]:
    with suppress(OSError):
        if path.is_file():
            status = path.stat()
            yield Transcript(status.st_mtime, path, status.st_size, agent, conversation, cwd)
