"""Which store a hook is about. The library works that out once; hooks remember its answer."""

from __future__ import annotations

import os

from attic.agents import scratch
from attic.stamps import file_stamp

_FOLDER_VARIABLES = ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")


class Site:
    """A Store's folders as plain text, and the user's default level."""

    def __init__(
        self, project: str, code_root: str, cache_dir: str, data_dir: str, default_level: str
    ) -> None:
        self.project = project
        self.code_root = code_root
        self.cache_dir = cache_dir
        self.data_dir = data_dir
        self.default_level = default_level


def find_site(start: str, folder: str) -> Site | None:
    """None where `start` has no attic. `folder` is the hooks' own."""
    start = os.path.realpath(start)
    stores, repositories = _landmarks(start)
    if not stores:
        return None
    # Everything that the answer depends on.
    question = (start, stores, repositories, [os.environ.get(name) for name in _FOLDER_VARIABLES])
    path = os.path.join(folder, f"{scratch.name_for(start)}.site")
    known = scratch.load(path) if folder else None
    if not known or known[0] != question or any(file_stamp(f) != s for f, s in known[1]):
        known = (question, *_ask_the_library(start))
        if folder:
            scratch.save(path, known)
    return Site(*known[2]) if known[2] else None


def _landmarks(start: str) -> tuple[list[str], list[object]]:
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


def _ask_the_library(start: str) -> tuple[object, tuple[str, ...] | None]:
    from pathlib import Path

    from attic.agents.choices import Choices, choices_path, load_choices
    from attic.errors import AtticError, NotFound
    from attic.store.layout import Store, find_project
    from attic.user import owners
    from attic.user.identity import claimants
    from attic.user.settings import Settings

    settings = Settings()
    files = map(str, (choices_path(settings), choices_path(settings).resolve()))
    watched = [(file, file_stamp(file)) for file in files]
    try:
        store = Store(find_project(Path(start)), settings)
    except NotFound:
        return [(start, None)], None
    if not store.exists():
        return watched, None
    try:
        level = load_choices(settings).default_level
    except AtticError:
        level = Choices().default_level
    folders = (store.project, store.code_root, store.cache_dir, store.claim_data_dir())
    # A read-only store has no marks, and only its own stamp tells it from one that replaced it.
    marks = claimants(store)[0].marks_folder
    signs = (store.data_dir / owners.FILE, marks if marks.is_dir() else store.root)
    watched += [(str(sign), file_stamp(sign)) for sign in signs]
    return watched, (*map(str, folders), level)
