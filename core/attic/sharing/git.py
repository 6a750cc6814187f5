"""Runs git on the user's behalf. Unlike judging, this changes config and honours a hook's index."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from attic.errors import InvalidInput, StorageError, describe_os_error
from attic.git.repository import Repository
from attic.git.runner import GitFailed, fields, git_program
from attic.store.layout import Store

_TIME_LIMIT = 120


def repository_of(store: Store) -> Repository:
    if not store.repository:
        raise InvalidInput(f"{store.project} is not in a git repository. Run `git init` first.")
    return store.repository


def git(folder: Path, *arguments: str, feed: bytes = b"", absent: int | None = None) -> bytes:
    """Git's output. `absent` is the exit status with which it says that there is nothing."""
    try:
        command = [git_program(), *arguments]
        done = subprocess.run(
            command, cwd=folder, input=feed, capture_output=True, timeout=_TIME_LIMIT
        )
    except GitFailed as error:
        raise StorageError(f"Cannot go on: {error}. Install it.") from None
    except OSError as error:
        raise StorageError(f"Cannot run git: {describe_os_error(error)}. Install it.") from error
    except subprocess.TimeoutExpired:
        raise StorageError(f"`git {arguments[0]}` took over {_TIME_LIMIT} s. Try again.") from None
    if done.returncode not in (0, absent):
        said = done.stderr.decode(errors="replace").strip()
        raise StorageError(f"`git {arguments[0]}` failed: {said}")
    return done.stdout


def git_line(folder: Path, *arguments: str, absent: int | None = None) -> str:
    return os.fsdecode(git(folder, *arguments, absent=absent)).removesuffix("\n")


def git_entries(folder: Path, command: str, *arguments: str) -> list[str]:
    return fields(git(folder, command, "-z", *arguments))
