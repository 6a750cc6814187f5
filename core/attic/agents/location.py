"""Where a hook's project and its folders are.

Importing the library to work that out takes longer than a hook may. So its answer is cached, and
used for as long as the files that it depends on are unchanged.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress

from attic import __version__
from attic.agents.conversation import name_for
from attic.agents.instructions import is_within
from attic.stamps import file_stamp, proof_of
from attic.user.private import make_private_folder

HOOKS_RAN = "hooks.ran"
"""An empty file in the project's cache, by which `attic stats` knows that agents are briefed."""
_FOLDER_VARIABLES = ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")


class ProjectFolders:
    """A Store's folders as plain text, and the user's default level.

    `data_dir` is empty where the project has no attic that can be used.
    """

    def __init__(
        self, project: str, code_root: str, cache_dir: str, data_dir: str, default_level: str
    ) -> None:
        self.project = project
        self.code_root = code_root
        self.cache_dir = cache_dir
        self.data_dir = data_dir
        self.default_level = default_level
        self.has_attic = bool(data_dir)

    def path_of(self, file: str) -> str:
        """From the code root, with forward slashes; empty for a file outside it."""
        folder, name = os.path.split(file)
        for path in (os.path.realpath(file), os.path.join(os.path.realpath(folder), name)):
            if is_within(self.code_root, path):
                return path[len(os.path.join(self.code_root, "")) :].replace(os.sep, "/")
        return ""


def locate(start: str, folder: str) -> ProjectFolders | None:
    """None where `start` has neither an attic nor a repository. `folder` is the hooks' own."""
    start = os.path.realpath(start)
    stores, repositories = _folders_above(start)
    if not stores and not repositories:
        return None
    variables = [os.environ.get(name) for name in _FOLDER_VARIABLES]
    question = ascii((__version__, start, stores, repositories, variables))
    path = folder and os.path.join(folder, f"{name_for(start)}.json")
    with suppress(OSError, ValueError, TypeError), open(path, "rb") as file:
        asked, stamps, found = json.load(file)
        if asked == question and stamps == _stamps(*stamps):
            return ProjectFolders(*found)
    if not (answer := _ask_the_library(start)):
        return None
    with suppress(OSError), open(path, "w", encoding="ascii") as kept:
        json.dump([question, *answer], kept)
    return ProjectFolders(*answer[1])


def _stamps(*files: str | os.PathLike[str]) -> dict[str, int]:
    return {str(file): proof_of(file_stamp(file)) for file in files}


def _folders_above(start: str) -> tuple[list[str], list[object]]:
    stores: list[str] = []
    repositories: list[object] = []
    folder, below = start, ""
    while folder != below:
        if os.path.lexists(os.path.join(folder, ".attic")):
            stores.append(folder)
        if found := file_stamp(marker := os.path.join(folder, ".git")):
            # A worktree's .git is a file that says where its repository is.
            repositories.append(folder if os.path.isdir(marker) else (folder, found))
        folder, below = os.path.dirname(folder), folder
    return stores, repositories


def _ask_the_library(start: str) -> tuple[dict[str, int], tuple[str, ...]] | None:
    from pathlib import Path

    from attic.agents.choices import Choices, choices_path, load_choices
    from attic.errors import AtticError
    from attic.store.layout import Store, find_project
    from attic.user.identity import OWNERS_FILE, possible_owners
    from attic.user.settings import Settings

    settings = Settings()
    stamps = _stamps(choices_path(settings), choices_path(settings).resolve())
    try:
        store = Store(find_project(Path(start)), settings)
    except AtticError:
        return None
    try:
        level = load_choices(settings).default_level
    except AtticError:
        level = Choices().default_level
    folders = (*map(str, (store.project, store.code_root, store.cache_dir)),)
    try:
        store.require()
    except AtticError:
        return (stamps | _stamps(store.root), (*folders, "", level)) if store.repository else None
    data_dir = store.claim_data_dir()
    # A read-only store has no marks, and only its own stamp tells it from one that replaced it.
    marks = possible_owners(store)[0].marks_folder
    stamps |= _stamps(store.data_dir / OWNERS_FILE, marks if marks.is_dir() else store.root)
    with suppress(OSError):
        make_private_folder(store.cache_dir)
        (store.cache_dir / HOOKS_RAN).touch()
    return stamps, (*folders, str(data_dir), level)
