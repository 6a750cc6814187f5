"""What a listener has been told already."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attic.user.settings import Settings, data_home
from attic.user.tables import read_table, write_table

FORMAT = 1
MOST_TOLD = 20_000


class Seen(NamedTuple):
    """A project as it was last looked at."""

    head: str
    standing: dict[str, str]
    """The notes that committed code had already made stale: by key, a digest of the baseline."""
    documents_head: str = ""
    """Documents are checked after the notes, so they may have been looked at less far."""


class Memory:
    """What was told, kept in user data so that a restart tells nothing twice.

    Each `listener` has its own, so that `attic watch` takes nothing from the tray.
    """

    def __init__(self, settings: Settings, listener: str) -> None:
        self._path = data_home(settings) / "alerts" / f"{listener}.json"
        self._stored = read_table(self._path, FORMAT)
        self.seen: dict[Path, Seen] = {}
        self._told: dict[str, None] = {}
        # A damaged file reads as projects that were just added, which is the quiet way to fail.
        with suppress(LookupError, TypeError, AttributeError):
            self._told = dict.fromkeys(map(str, self._stored["told"]))
            self.seen = {
                Path(folder): Seen(
                    str(seen["head"]),
                    dict(seen["standing"].items()),
                    str(seen.get("documents_head", seen["head"])),
                )
                for folder, seen in self._stored["projects"].items()
            }

    def is_news(self, tokens: Iterable[str]) -> bool:
        """Whether none of these was told before. From now on they all were."""
        tokens = list(tokens)
        is_new = not any(token in self._told for token in tokens)
        for token in tokens:
            self._told.pop(token, None)
            self._told[token] = None
        return is_new

    def keep_only(self, projects: Collection[Path]) -> None:
        self.seen = {folder: seen for folder, seen in self.seen.items() if folder in projects}

    def save(self) -> None:
        """Where user data cannot be written, it lasts as long as the process."""
        projects = {str(folder): seen._asdict() for folder, seen in self.seen.items()}
        entries = {"projects": projects, "told": list(self._told)[-MOST_TOLD:]}
        if entries != self._stored:
            with suppress(OSError):
                write_table(self._path, FORMAT, entries)
                self._stored = entries
