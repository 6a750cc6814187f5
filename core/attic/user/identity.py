"""Which folder of user data is a project's, wherever the project has gone.

Each such folder has a record of its owners: a project folder (one for each worktree) or git's
common directory. Each owner holds a mark, an empty file named for the data folder and a random
token. The record has the last word, so a mark that was made up, or made for another user, leads
nowhere.

This is the quick answer, for a project that is where it was. `recognising` gives all the others.
"""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attic.files import digest
from attic.git.repository import is_confirmed
from attic.stamps import file_stamp
from attic.user.birth import Birth, birth_of, inode_of
from attic.user.settings import Settings, data_home
from attic.user.tables import read_json, read_table, write_json, write_table

if TYPE_CHECKING:
    from attic.store.layout import Store

OWNERS_FILE = "owners.json"
FORMAT = 1
_MARK = re.compile(r"([a-z0-9][a-z0-9-]{0,60})\.([0-9a-f]{32})")


class KnownPath(NamedTuple):
    """One stay of an owner: where it was, from when, and which directory that was."""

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
    """Each place at which it has been, oldest first."""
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
            for token, entry in read_table(folder / OWNERS_FILE, FORMAT).items()
        ]
    except (LookupError, TypeError, ValueError):
        return []
    return [owner for owner in owners if owner.stays]


def write_owners(folder: Path, owners: list[Owner]) -> None:
    """Raises OSError."""
    entries = {o.token: {"within": o.within, "stays": o.stays, "marked": o.marked} for o in owners}
    write_table(folder / OWNERS_FILE, FORMAT, entries, durable=True)


class Identity(NamedTuple):
    folder: Path
    owners: list[Owner]

    def present_path(self, path: str, written: int) -> str:
        """Where the project folder is now that was at `path` at that time, in nanoseconds."""
        stays = [
            (stay.since, owner.now.path)
            for owner in self.owners
            if owner.within is None
            for stay in owner.stays
            if stay.path == path
        ]
        begun = [stay for stay in stays if stay[0] <= written]
        _, present = max(begun, default=min(stays, default=(0, path)))
        return present

    def paths_of(self, project: Path) -> list[str]:
        """Every path that this project folder has had, oldest first."""
        here = [o for o in self.owners if o.within is None and o.now.path == str(project)]
        owner = max(here, key=lambda each: each.now.since, default=None)
        return [stay.path for stay in owner.stays] if owner else [str(project)]


def possible_owners(store: Store) -> list[PossibleOwner]:
    """The project folder, then git's directory if the project is certainly one of its worktrees.

    Each outlasts what the other does not: `git init` or a subfolder's move, and `git clean`.
    """
    found = [PossibleOwner(store.project, store.local / "identity")]
    if (repository := store.repository) and is_confirmed(repository):
        within = store.project.relative_to(repository.top).as_posix()
        common = repository.common_dir
        found.append(PossibleOwner(common, common / "attic-identity", within))
    return found


def identity_stamp(store: Store, known: Identity) -> object:
    """Changes when another project takes this path, or something is first kept. Quick."""
    marks = file_stamp(f"{store.local}/identity")
    return inode_of(store.project), marks, marks or inode_of(known.folder)


def identify(store: Store, *, claim: bool) -> Identity:
    """Never fails. Without `claim`, nothing is written for a project that has no data yet."""
    home, found = projects_home(store.settings), possible_owners(store)
    for name, _ in found[0].marks():
        owners = read_owners(home / name)
        if all(any(_is_in_place(owner, each, name) for owner in owners) for each in found):
            return Identity(home / name, owners)
    from attic.user.recognising import recognise

    return recognise(store, found, claim=claim)


def _is_in_place(owner: Owner, candidate: PossibleOwner, name: str) -> bool:
    return (
        (owner.within, owner.now.path) == (candidate.within, str(candidate.path))
        and owner.now.birth.inode == inode_of(candidate.path)
        and (name, owner.token) in candidate.marks()
    )


def remember_path(store: Store) -> None:
    """Lets what a sandboxed writer kept in `.attic/.local` follow a rename, with no user data."""
    if str(store.project) not in (paths := earlier_paths(store)):
        with suppress(OSError):
            write_json(store.local / _paths_file(store), [*paths, str(store.project)])


def earlier_paths(store: Store) -> list[str]:
    paths = read_json(store.local / _paths_file(store))
    return list(map(str, paths)) if isinstance(paths, list) else []


def _paths_file(store: Store) -> str:
    """Of this very directory, which neither a copy nor a stranger's archive can be."""
    return f"paths-{digest(str(birth_of(store.project)).encode())}.json"
