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
from attic.user.private import make_private_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_DAY = 86400
_KEPT_DAYS = 60


class ConversationState:
    """Without an id, or a folder to write in, it remembers nothing."""

    def __init__(self, folder: str, session: str, subagent: str = "") -> None:
        self.folder = folder
        known = bool(folder and session)
        self._level = os.path.join(folder, f"{name_for(session)}.level") if known else ""
        # A subagent shares the level, but has a context of its own.
        listener = name_for(f"{session}\0{subagent}")
        self._told = os.path.join(folder, f"{listener}.told") if known else ""

    @property
    def level(self) -> str | None:
        with suppress(OSError, ValueError), open(self._level, encoding="ascii") as file:
            return level if (level := file.read().strip()) in LEVELS else None
        return None

    def set_level(self, level: str) -> None:
        with suppress(OSError):
            # Over the old one, never truncating: another hook may be reading.
            descriptor = os.open(self._level, os.O_WRONLY | os.O_CREAT, 0o600)
            with open(descriptor, "wb") as file:
                file.write(level.ljust(8).encode())

    def untold(self, topics: list[str]) -> list[str]:
        told = self._tellers()
        return [topic for topic in topics if name_for(topic) not in told]

    def claim(self, topics: list[str]) -> set[str]:
        """The topics that are now this process's to tell. Tools, and so hooks, run in parallel."""
        me, topics = f"{os.getpid()}-{time.time_ns()}", self.untold(topics)
        if not topics:
            return set()
        with suppress(OSError), open(self._told, "ab", buffering=0) as file:
            file.write("".join(f"{name_for(topic)} {me}\n" for topic in topics).encode())
        told = self._tellers()
        return {topic for topic in topics if told.get(name_for(topic), me) == me}

    def add(self, name: str, entries: Sequence[object], *, shared: bool = False) -> None:
        """To a list that a later hook reads. Subagents write to a `shared` one too."""
        if entries:
            with suppress(OSError), open(self._list(name, shared), "ab", buffering=0) as file:
                file.write(f"{json.dumps(entries)}\n".encode())

    def keep(self, name: str, entries: Sequence[object], *, shared: bool = False) -> None:
        """In place of what the list held."""
        with suppress(OSError):
            os.unlink(self._list(name, shared))
        self.add(name, entries, shared=shared)

    def listed(self, name: str, *, shared: bool = False) -> list[Any]:
        with suppress(OSError, ValueError), open(self._list(name, shared), "rb") as file:
            return [entry for line in file for entry in json.loads(line)]
        return []

    def begin_turn(self, stale: list[str]) -> None:
        self.keep("turn", [(int(time.time()), stale)], shared=True)

    def turn(self) -> tuple[int, set[str]]:
        """When it began, and the keys of the notes that were stale by then."""
        began, stale = next(iter(self.listed("turn", shared=True)), (0, ()))
        return began, set(stale)

    def _list(self, name: str, shared: bool) -> str:
        return self._told and f"{self._level if shared else self._told}.{name}.list"

    def forget_what_was_told(self) -> None:
        with suppress(OSError):
            os.unlink(self._told)

    def _tellers(self) -> dict[str, str]:
        with suppress(OSError, ValueError), open(self._told, encoding="ascii") as file:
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


def hooks_folder() -> str:
    """Ours alone, so it need only agree with itself. Empty if there is nowhere to write."""
    if sys.platform == "win32":
        caches = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    else:
        usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
        named = os.environ.get("XDG_CACHE_HOME", "")
        caches = named if os.path.isabs(named) else usual
    places = [os.path.join(os.path.expanduser(caches), "attic-desktop", "hooks")]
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
