"""Finds the git repository around a folder by reading files, with no git process."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Repository:
    top: Path
    git_dir: Path
    """This worktree's own HEAD and index."""
    common_dir: Path
    """Objects and refs, shared by every worktree."""


def find_repository(start: Path) -> Repository | None:
    for top in (start, *start.parents):
        marker = top / ".git"
        git_dir = marker if os.path.isdir(marker) else _pointed_to(marker, "gitdir:")
        if git_dir and os.path.exists(git_dir / "HEAD"):
            return Repository(top, git_dir, _pointed_to(git_dir / "commondir") or git_dir)
    return None


def _pointed_to(pointer: Path, prefix: str = "") -> Path | None:
    try:
        content = os.fsdecode(pointer.read_bytes()).strip()
        if content.startswith(prefix):
            return (pointer.parent / content.removeprefix(prefix).strip()).resolve()
    except (OSError, ValueError):
        pass
    return None
