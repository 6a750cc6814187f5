"""Finds the user data of a project that is new, moved, copied or has lost its marks."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import count
from pathlib import Path

from attic.errors import AtticError
from attic.files import digest, remove_folder
from attic.store import history
from attic.store.layout import Store, cache_of
from attic.store.locking import local_folder, os_lock
from attic.user import upgrade
from attic.user.birth import Birth, birth_of, find_near, inode_of
from attic.user.identity import (
    Identity,
    KnownPath,
    Owner,
    PossibleOwner,
    projects_home,
    read_owners,
    write_owners,
)
from attic.user.private import make_private_folder

_MOST_GONE = 200
_MOST_STAYS = 50


def recognise(store: Store, possible_owners: list[PossibleOwner], *, claim: bool) -> Identity:
    """Where nothing can be written, the answer is the same, and is worked out each time."""
    found = _Search(store, possible_owners)
    if (claim or found.folder.is_dir()) and found.is_news():
        with suppress(OSError, AtticError):
            make_private_folder(found.home)
            with os_lock(found.home / "owners.lock", store.settings.lock_timeout):
                found = _Search(store, possible_owners)  # another process may have come first
                found.save()
    return Identity(found.folder, found.owners)


class _Search:
    """Works out the project's folder of user data and its new record. Only `save` writes."""

    def __init__(self, store: Store, possible_owners: list[PossibleOwner]) -> None:
        self._store, self._candidates = store, possible_owners
        self._marks = {each.within: each.marks() for each in possible_owners}
        self._now = time.time_ns()
        self._strays: list[Path] = []
        """Further folders of this project from release 2.0.0, to be merged into its own."""
        self._mistaken_copy: KnownPath | None = None
        """A copy that was taken for the moved project, until the original came back."""
        self._old_paths: list[str] = []
        self.home = projects_home(store.settings)
        self.owners: list[Owner] = []
        self._stored: list[Owner] = []
        self.folder = self._on_record() or self._unrecorded()
        self._own = [(each, self._enter(each)) for each in possible_owners]

    def is_news(self) -> bool:
        return self.owners != self._stored or any(self._to_mark())

    def save(self) -> None:
        """Raises OSError."""
        gone = [o for o in self.owners if not os.path.isdir(o.now.path)][:-_MOST_GONE]
        self.owners = [owner for owner in self.owners if owner not in gone]
        write_owners(self.folder, self.owners)
        for candidate, owner in self._to_mark():
            with suppress(OSError):
                if candidate.within is None:
                    local_folder(self._store)
                candidate.marks_folder.mkdir(exist_ok=True)
                self._drop_copied_marks(candidate)
                (candidate.marks_folder / f"{self.folder.name}.{owner.token}").open("x").close()
                owner.marked = inode_of(candidate.marks_folder)
        write_owners(self.folder, self.owners)
        for stray in self._strays:
            upgrade.merge(stray, self.folder)
        if copy := self._mistaken_copy:
            theirs = self._unused_folder(copy.path, copy.birth, None)
            _move_kept(self.folder, theirs, copy.since)
        for path in self._old_paths:  # their caches hold text that `redact` would not find
            remove_folder(cache_of(Path(path), self._store.settings))

    def _on_record(self) -> Path | None:
        """The project folder's own data comes before its repository's."""
        for names in (self._marked_names(), self._all_names()):
            records = [(self.home / name, read_owners(self.home / name)) for name in names]
            for candidate in self._candidates:
                for folder, owners in records:
                    if self._belongs(candidate, owners):
                        self.owners, self._stored = owners, deepcopy(owners)
                        return folder
        return None

    def _marked_names(self) -> Iterator[str]:
        yield from dict.fromkeys(name for marks in self._marks.values() for name, _ in marks)

    def _all_names(self) -> Iterator[str]:
        with suppress(OSError):
            yield from sorted(os.listdir(self.home))

    def _belongs(self, candidate: PossibleOwner, owners: list[Owner]) -> bool:
        if not (owner := self._owner_for(candidate, owners)):
            return False
        if candidate.within is not None:
            return not any(map(self._has_made_way, owners))
        # A folder that has lost both its store and its repository holds another project.
        was_in_git = any(each.within is not None for each in owners)
        in_same_git = any(self._owner_for(each, owners) for each in self._candidates[1:])
        return self._has_mark(candidate, owner) or in_same_git or not (was_in_git and owner.marked)

    def _has_made_way(self, owner: Owner) -> bool:
        """Whether its store was at the project's path, and is now in another subfolder."""
        project = self._store.project
        if owner.within is not None or all(stay.path != str(project) for stay in owner.stays):
            return False
        now = find_near(Path(owner.now.path), owner.now.birth)
        is_worktree = now and self._candidates[-1].within == "." and (now / ".git").exists()
        return now not in (None, project) and not is_worktree

    def _owner_for(self, candidate: PossibleOwner, owners: list[Owner]) -> Owner | None:
        for owner in reversed(owners):
            if owner.within != candidate.within:
                continue
            if candidate.birth.time:
                stays = owner.stays if self._has_mark(candidate, owner) else [owner.now]
                is_same = any(stay.birth == candidate.birth for stay in stays)
            else:
                here = owner.now.path == str(candidate.path) and owner.now.birth == candidate.birth
                is_same = here and not owner.marked
            if is_same or (
                self._has_mark(candidate, owner) and not self._is_copy(candidate, owner)
            ):
                return owner
        return None

    def _has_mark(self, candidate: PossibleOwner, owner: Owner) -> bool:
        return any(token == owner.token for _, token in self._marks[candidate.within])

    def _is_copy(self, candidate: PossibleOwner, owner: Owner) -> bool:
        """A move to another file system is a copy whose original is gone."""
        old = Path(owner.now.path)
        there = PossibleOwner(old, old / candidate.marks_folder.relative_to(candidate.path))
        if old.resolve() != candidate.path and any(t == owner.token for _, t in there.marks()):
            return True
        if candidate.within is not None:
            return find_near(old.parent if old.name == ".git" else old, owner.now.birth) is not None
        is_same_store = inode_of(candidate.marks_folder) == owner.marked  # moved out of its folder
        return not is_same_store and find_near(old, owner.now.birth) is not None

    def _unrecorded(self) -> Path:
        """A folder whose record is damaged, else one from release 2.0.0, else a new one."""
        for name in self._marked_names():
            if upgrade.has_damaged_record(self.home / name, self._store):
                return self.home / name
        if inherited := upgrade.inherited(self._store, self._candidates):
            (folder, *self._strays), earlier = inherited
            self.owners = [_new_owner(None, stays) for stays in earlier]
            return folder
        unused = [self._unused_folder(str(c.path), c.birth, c.within) for c in self._candidates]
        return next(filter(os.path.isdir, unused), unused[-1])

    def _unused_folder(self, path: str, birth: Birth, within: str | None) -> Path:
        """The same in every process, so that it can be used before it is on record."""
        seed = f"{birth.inode} {birth.time or path} {within}"
        folders = (self.home / digest(os.fsencode(f"{seed} {number}")) for number in count())
        return next(folder for folder in folders if not read_owners(folder))

    def _enter(self, candidate: PossibleOwner) -> Owner:
        """Its entry in the record, which is made or moved to its present path."""
        stay = KnownPath(str(candidate.path), self._now, candidate.birth)
        if not (owner := self._owner_for(candidate, self.owners)):
            self.owners.append(owner := _new_owner(candidate.within, [stay]))
        elif (owner.now.path, owner.now.birth) != (stay.path, stay.birth):
            self._move(owner, stay)
            owner.marked = inode_of(candidate.marks_folder) or owner.marked
        return owner

    def _move(self, owner: Owner, stay: KnownPath) -> None:
        old = owner.now
        if owner.within is None and old.path != stay.path:
            self._old_paths.append(old.path)
            births = [each.birth for each in owner.stays]
            if stay.birth.time and stay.birth in births and old.birth != stay.birth:
                # The original is back, so what was taken for a move was a copy.
                taken = max(n for n, birth in enumerate(births) if birth == stay.birth) + 1
                self._mistaken_copy = old._replace(since=owner.stays[taken].since)
            for other in self.owners:
                self._take_along(other, Path(old.path), Path(stay.path))
        if self._mistaken_copy:
            since = self._mistaken_copy.since
            owner.stays = [each for each in owner.stays if each.since < since]
        owner.stays = [*owner.stays[:1], *owner.stays[1:][-_MOST_STAYS:], stay]

    def _take_along(self, owner: Owner, old: Path, new: Path) -> None:
        """A worktree inside the project moves with it."""
        inside = Path(owner.now.path)
        if owner.within is None and old in inside.parents:
            moved = new / inside.relative_to(old)
            if moved.is_dir():
                self._old_paths.append(str(inside))
                owner.stays.append(KnownPath(str(moved), self._now, birth_of(moved)))

    def _to_mark(self) -> list[tuple[PossibleOwner, Owner]]:
        return [
            (candidate, owner)
            for candidate, owner in self._own
            if not self._has_mark(candidate, owner) and self._can_mark(candidate)
        ]

    def _can_mark(self, candidate: PossibleOwner) -> bool:
        if candidate.within is None:
            try:
                self._store.require()
            except AtticError:
                return False
        folder = candidate.marks_folder
        nearest = next(filter(os.path.isdir, (folder, *folder.parents)))
        return candidate.can_hold_marks and os.access(nearest, os.W_OK)

    def _drop_copied_marks(self, candidate: PossibleOwner) -> None:
        """Those of other users, and of other projects in the repository, stay."""
        for name, token in self._marks[candidate.within]:
            for owner in read_owners(self.home / name):
                if (owner.token, owner.within) == (token, candidate.within):
                    (candidate.marks_folder / f"{name}.{token}").unlink()


def _move_kept(source: Path, target: Path, since: int) -> None:
    """Writes, drafts and unsaved text from that time on, which is in their names."""
    for kind in (history.HISTORY, history.DRAFTS, history.UNSAVED):
        for path in history.files_in(source / kind):
            if max(map(int, re.findall(r"[0-9]{19}", path.name)), default=0) >= since:
                make_private_folder(target / kind)
                os.replace(path, target / kind / path.name)


def _new_owner(within: str | None, stays: list[KnownPath]) -> Owner:
    return Owner(os.urandom(16).hex(), within, stays)
