"""Embeds many notes in a process of its own, so that a command can answer by words and end."""

from __future__ import annotations

import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from attic.errors import AtticError
from attic.processes import start_module
from attic.search.meaning.model import VECTORS
from attic.store.layout import Store
from attic.store.locking import os_lock


def start(stores: Sequence[Store], *, worktrees: bool) -> None:
    """Unless one is at work already, or its vectors could not be saved."""
    with suppress(OSError, AtticError):
        with os_lock(_lock(stores), 0):
            pass
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = start_module(__name__, in_background=True, start_new_session=True, **quiet)
        assert process.stdin
        threading.Thread(target=process.wait, daemon=True).start()
        with process.stdin:
            pickle.dump((stores, worktrees), process.stdin)


def _lock(stores: Sequence[Store]) -> Path:
    return stores[0].cache_dir / f"{VECTORS}.lock"


def _work() -> None:
    from attic.search.searcher import Searcher

    stores, worktrees = pickle.load(sys.stdin.buffer)
    with os_lock(_lock(stores), 0):
        searcher = Searcher(stores, worktrees=worktrees)
        searcher.refresh()
        searcher.embed()


if __name__ == "__main__":
    _work()
