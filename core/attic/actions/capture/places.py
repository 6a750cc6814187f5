"""Where a capture can go: a project, by the name that follows `@`, or the personal attic."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attic.errors import AtticError, NotFound, storage_errors
from attic.store.layout import ITEMS, Store
from attic.store.reading import find_key
from attic.user.preferences import load_preferences, remember_project
from attic.user.private import make_private_folder
from attic.user.settings import Settings, data_home

INBOX = "inbox"
"""The tag of a capture that nothing routed."""
PERSONAL = "Personal"
_MOST_PARTS = 8


def personal_folder(settings: Settings) -> Path:
    """It exists once something has been captured there."""
    return (data_home(settings) / PERSONAL).resolve()


def open_place(settings: Settings, project: Path) -> Store:
    """The store to write to. Only the personal attic's folder is made if it is missing."""
    if project == personal_folder(settings):
        with storage_errors(f"make {project}"):
            make_private_folder(project)
    return Store(project, settings)


def find_note(settings: Settings, projects: Iterable[Path], name: str) -> tuple[Path, str]:
    """The first project with a live note of that name, else with an archived one; and its key."""
    archived = []
    for project in dict.fromkeys(projects):
        with suppress(AtticError):
            store = Store(project, settings)
            store.require()
            if (key := find_key(store, name)) and key.startswith(ITEMS):
                return store.project, key
            archived += [(store.project, key)] if key else []
    if not archived:
        raise NotFound(f"None of your projects has a note called {name!r}. Open its project first.")
    return archived[0]


class Places:
    def __init__(self, settings: Settings, projects: Iterable[Path], here: Path | None = None):
        """`here` takes a capture that names no project."""
        self.personal = personal_folder(settings)
        self.default = here or self.personal
        self.names = _names(list(dict.fromkeys([*projects, self.default, self.personal])))
        """By folder. Projects of one name are told apart by their parents: `work/api`."""
        self._folders = {name.casefold(): folder for folder, name in self.names.items()}

    def named(self, name: str) -> Path | None:
        """Only a whole name counts, since `@al` may well be a colleague."""
        return self._folders.get(name.casefold())

    def completions(self, typed: str) -> list[str]:
        typed = typed.casefold()
        holding = [name for name in self.names.values() if typed in name.casefold()]
        return sorted(holding, key=lambda name: not name.casefold().startswith(typed))

    def near(self, name: str) -> list[str]:
        from difflib import get_close_matches

        close = get_close_matches(name.casefold(), self._folders, n=2, cutoff=0.75)
        names = [self.names[self._folders[each]] for each in close]
        return list(dict.fromkeys([*self.completions(name), *names]))[:2]


def _names(folders: list[Path]) -> dict[Path, str]:
    names = {folder: _spelled(folder, 1) for folder in folders}
    for parts in range(2, _MOST_PARTS):
        uses = Counter(name.casefold() for name in names.values())
        for folder, name in names.items():
            if uses[name.casefold()] > 1:
                names[folder] = _spelled(folder, parts)
    return names


def _spelled(folder: Path, parts: int) -> str:
    words = (re.sub(r"[^\w.+-]+", "-", part).strip("-.") for part in folder.parts[-parts:])
    return "/".join(filter(None, words)) or "project"


def list_personal(store: Store) -> None:
    """So that the window shows what was captured there. The note is safe even if this fails."""
    with suppress(AtticError):
        is_personal = store.project == personal_folder(store.settings)
        if is_personal and store.project not in load_preferences(store.settings).projects:
            remember_project(store.settings, store.project)
