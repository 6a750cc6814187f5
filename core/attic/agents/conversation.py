"""One conversation's level, and what it has been told already."""

from __future__ import annotations

import json
import os
import sys
import time
import zlib
from contextlib import suppress

from attic.agents.levels import LEVELS
from attic.stamps import file_stamp
from attic.user.appending import append
from attic.user.private import make_private_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_DAY = 86400
_KEPT_DAYS = 60


class ConversationState:
    """Kept in files, since each hook is a process of its own.

    A topic is any text that names something to be said only once. Without a session's id, or a
    folder to write in, nothing is remembered.
    """

    def __init__(self, folder: str, session: str, subagent: str = "") -> None:
        self.folder = folder
        known = bool(folder and session)
        self._level_file = os.path.join(folder, f"{name_for(session)}.level") if known else ""
        # A subagent shares the level, but has a context of its own.
        listener = name_for(f"{session}\0{subagent}")
        self._told_file = os.path.join(folder, f"{listener}.told") if known else ""

    @property
    def level(self) -> str | None:
        with suppress(OSError, ValueError), open(self._level_file, encoding="ascii") as file:
            return level if (level := file.read().strip()) in LEVELS else None
        return None

    def set_level(self, level: str) -> None:
        with suppress(OSError):
            # Over the old one, never truncating: another hook may be reading.
            descriptor = os.open(self._level_file, os.O_WRONLY | os.O_CREAT, 0o600)
            with open(descriptor, "wb") as file:
                file.write(level.ljust(8).encode())

    def untold(self, topics: list[str]) -> list[str]:
        told = self._tellers()
        return [topic for topic in topics if name_for(topic) not in told]

    def claim(self, topics: list[str]) -> set[str]:
        """Marks the topics as told, and returns those that it falls to this process to tell.

        Hooks run in parallel, so each appends its name, and the first name for a topic wins.
        """
        me, topics = f"{os.getpid()}-{time.time_ns()}", self.untold(topics)
        if not topics:
            return set()
        with suppress(OSError):
            append(self._told_file, "".join(f"{name_for(each)} {me}\n" for each in topics).encode())
        told = self._tellers()
        return {topic for topic in topics if told.get(name_for(topic), me) == me}

    def extend_list(self, name: str, entries: Sequence[object], *, shared: bool = False) -> None:
        """For a later hook to read. A `shared` list is one for the agent and its subagents."""
        if entries:
            with suppress(OSError):
                append(self._list_file(name, shared), f"{json.dumps(entries)}\n".encode())

    def replace_list(self, name: str, entries: Sequence[object], *, shared: bool = False) -> None:
        with suppress(OSError):
            os.unlink(self._list_file(name, shared))
        self.extend_list(name, entries, shared=shared)

    def read_list(self, name: str, *, shared: bool = False) -> list[Any]:
        with suppress(OSError, ValueError), open(self._list_file(name, shared), "rb") as file:
            return [entry for line in file for entry in json.loads(line)]
        return []

    def begin_turn(self, stale: list[str]) -> None:
        self.replace_list("turn", [(int(time.time()), stale)], shared=True)

    def turn(self) -> tuple[int, set[str]]:
        """When it began, and the keys of the notes that were stale by then."""
        began, stale = next(iter(self.read_list("turn", shared=True)), (0, ()))
        return began, set(stale)

    def _list_file(self, name: str, shared: bool) -> str:
        return self._told_file and f"{self._level_file if shared else self._told_file}.{name}.list"

    def forget_what_was_told(self) -> None:
        with suppress(OSError):
            os.unlink(self._told_file)

    def _tellers(self) -> dict[str, str]:
        """By the name of each topic, the process that claimed it first."""
        with suppress(OSError, ValueError), open(self._told_file, encoding="ascii") as file:
            return {line[:16]: line[17:] for line in reversed(file.read().splitlines())}
        return {}


def sweep(folder: str) -> None:
    """Once a day, drop the files of conversations that are long over."""
    marker, now = os.path.join(folder, "swept"), time.time()
    last = file_stamp(marker)
    if not folder or (last and abs(now - last[1] / 1e9) < _DAY):
        return
    with suppress(OSError), open(marker, "wb"), os.scandir(folder) as entries:
        for entry in entries:
            ours = entry.name.endswith((".level", ".told", ".list", ".json", ".site"))
            if ours and now - entry.stat().st_mtime > _KEPT_DAYS * _DAY:
                os.unlink(entry.path)


def conversations_folder() -> str:
    """Where conversations are kept. Empty if there is nowhere to write.

    Loading the settings would take too long, and only hooks use this folder.
    """
    if sys.platform == "win32":
        caches = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
        ours = os.path.join(caches, "attic-desktop", "Cache")
    else:
        usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
        named = os.environ.get("XDG_CACHE_HOME", "")
        ours = os.path.join(named if os.path.isabs(named) else usual, "attic-desktop")
    places = [os.path.join(os.path.expanduser(ours), "hooks")]
    if sys.platform != "win32":
        places.append(os.path.join(os.environ.get("TMPDIR") or "/tmp", f"attic-{os.getuid()}"))
    return next(filter(_is_usable, places), "")


def _is_usable(folder: str) -> bool:
    try:
        make_private_folder(folder)
        status = os.lstat(folder)
    except OSError:
        return False
    private = sys.platform == "win32" or (
        status.st_uid == os.getuid() and not status.st_mode & 0o022
    )
    return private and os.access(folder, os.W_OK)


def name_for(text: str) -> str:
    """A safe file name for any text."""
    data = text.encode(errors="backslashreplace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"
