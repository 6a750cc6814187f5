"""Finds the git repository around a folder, and its worktrees, with no git process."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from attic.stamps import file_stamp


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


def worktree_tops(repository: Repository) -> list[Path]:
    """Those that git has on record, this one included. Some may be gone."""
    common = repository.common_dir
    tops = [common.parent] if common.name == ".git" else []
    with suppress(OSError):
        entries = sorted((common / "worktrees").iterdir())
        tops += [marker.parent for each in entries if (marker := _pointed_to(each / "gitdir"))]
    return tops


def is_confirmed(repository: Repository) -> bool:
    """Whether the repository counts this worktree as its own. A `.git` file can name any other."""
    top, git_dir, common = repository.top, repository.git_dir, repository.common_dir
    if git_dir == common:
        if top in git_dir.resolve().parents:
            return True
        if submodule := re.search(r"(?m)^\s*worktree = (.+)$", _content(git_dir / "config")):
            return os.path.normpath(git_dir / submodule[1]) == str(top)
        # `--separate-git-dir` records no way back, but makes both ends at once.
        is_separate = git_dir.resolve().name != ".git"
        return is_separate and _same_age(top / ".git", git_dir / "description", "st_ctime")
    if git_dir.resolve().parent != common / "worktrees":
        return False
    if not (marker := _pointed_to(git_dir / "gitdir")) or os.path.lexists(marker):
        return marker == top / ".git"
    # Moved without telling git.
    return _same_age(top / ".git", git_dir / "commondir", "st_mtime")


def _same_age(one: Path, other: Path, clock: str) -> bool:
    with suppress(OSError):
        return bool(abs(getattr(one.lstat(), clock) - getattr(other.lstat(), clock)) < 0.5)
    return False


def was_cloned(repository: Repository) -> bool:
    return "\tclone: " in _content(repository.common_dir / "logs/HEAD").partition("\n")[0]


def branch_label(repository: Repository) -> str:
    head = _content(repository.git_dir / "HEAD")
    branch = head.removeprefix("ref: refs/heads/")
    if branch == head:
        return f"detached at {head[:7]}"
    # With git's reftable format HEAD holds this placeholder, and the folder is the best label.
    return repository.top.name if branch == ".invalid" else branch


def head_state(project: Path) -> tuple[object, list[Path]]:
    """A value that differs after a commit, checkout or reset, and the folders it is read from."""
    if not (repository := find_repository(project)):
        return None, []
    files = [repository.git_dir / "HEAD", repository.common_dir / "packed-refs"]
    files += [home / "reftable/tables.list" for home in (repository.git_dir, repository.common_dir)]
    head = _content(files[0])
    folders = [file.parent for file in files]
    if head.startswith("ref: refs/") and ".." not in head and "\0" not in head:
        files.append(repository.common_dir / head.removeprefix("ref: "))
        # A packed `topic/a` has no folder until its next commit makes one.
        folders.append(next(filter(os.path.isdir, files[-1].parents), repository.common_dir))
    return (head, [file_stamp(file) for file in files]), folders


def _pointed_to(pointer: Path, prefix: str = "") -> Path | None:
    with suppress(OSError, ValueError):
        if (content := _content(pointer)) and content.startswith(prefix):
            return (pointer.parent / content.removeprefix(prefix).strip()).resolve()
    return None


def _content(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).strip()
    except (OSError, ValueError):
        return ""
