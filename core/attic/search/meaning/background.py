"""Embeds many notes in a process of its own, so that a command can answer by words and end."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from attic.errors import AtticError
from attic.search.meaning.model import VECTORS
from attic.store.layout import Store
from attic.store.locking import os_lock

_LOWER_PRIORITY = 10


def start(stores: Sequence[Store], *, worktrees: bool) -> None:
    """Unless one is at work already, or its vectors could not be saved."""
    with suppress(OSError, AtticError):
        with os_lock(_lock(stores), 0):
            pass
        # -P: the working folder may be a stranger's repository, with modules of its own.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdin
        threading.Thread(target=process.wait, daemon=True).start()
        with process.stdin:
            pickle.dump((stores, worktrees), process.stdin)


def _lock(stores: Sequence[Store]) -> Path:
    return stores[0].cache_dir / f"{VECTORS}.lock"


def _work() -> None:
    from attic.search.searcher import Searcher

    stores, worktrees = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        os.nice(_LOWER_PRIORITY)
    with os_lock(_lock(stores), 0):
        searcher = Searcher(stores, worktrees=worktrees)
        searcher.refresh()
        searcher.embed()


if __name__ == "__main__":
    _work()
