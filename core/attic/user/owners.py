"""The record, in each folder of user data, of the directories that it belongs to.

An owner is a project folder (one for each worktree) or git's common directory. Each holds a mark:
an empty file named for the data folder and a random token. The record has the last word, so a mark
that was made up, or made for another user, leads nowhere.
"""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from attic.user.birth import Birth, birth_of
from attic.user.settings import Settings, data_home
from attic.user.tables import read_table, write_table

FILE = "owners.json"
FORMAT = 1
_MARK = re.compile(r"([a-z0-9][a-z0-9-]{0,60})\.([0-9a-f]{32})")


class KnownPath(NamedTuple):
    path: str
    since: int
    """In nanoseconds."""
    birth: Birth


@dataclass
class Owner:
    token: str
    within: str | None
    """For git's directory, where the project lies in a worktree. None for a project folder."""
    stays: list[KnownPath]
    """Oldest first."""
    marked: int = 0
    """The inode of the folder that holds its mark, once it has one."""

    @property
    def now(self) -> KnownPath:
        return self.stays[-1]


class PossibleOwner:
    """A directory as it is found, which may be an owner."""

    def __init__(self, path: Path, marks_folder: Path, within: str | None = None) -> None:
        self.path, self.marks_folder, self.within = path, marks_folder, within

    @cached_property
    def birth(self) -> Birth:
        return birth_of(self.path)

    @property
    def can_hold_marks(self) -> bool:
        """A link could lead to another project's marks, or have us write elsewhere."""
        inner = [self.marks_folder, *self.marks_folder.parents]
        return not any(map(os.path.islink, inner[: inner.index(self.path)]))

    def marks(self) -> list[tuple[str, str]]:
        """The data folder and the token of each."""
        with suppress(OSError):
            names = sorted(os.listdir(self.marks_folder)) if self.can_hold_marks else []
            return [(mark[1], mark[2]) for name in names if (mark := _MARK.fullmatch(name))]
        return []


def projects_home(settings: Settings) -> Path:
    return data_home(settings) / "projects"


def read_owners(folder: Path) -> list[Owner]:
    """Empty where there is no record, or it is damaged."""
    try:
        owners = [
            Owner(
                str(token),
                entry["within"],
                [
                    KnownPath(str(path), int(since), Birth(*born))
                    for path, since, born in entry["stays"]
                ],
                entry["marked"],
            )
            for token, entry in read_table(folder / FILE, FORMAT).items()
        ]
    except (LookupError, TypeError, ValueError):
        return []
    return [owner for owner in owners if owner.stays]


def write_owners(folder: Path, owners: list[Owner]) -> None:
    """Raises OSError."""
    entries = {o.token: {"within": o.within, "stays": o.stays, "marked": o.marked} for o in owners}
    write_table(folder / FILE, FORMAT, entries, durable=True)
