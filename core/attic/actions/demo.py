"""Builds a small real repository whose history gives its notes every kind of badge."""

from __future__ import annotations

import os
import time
import tomllib
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from attic.actions import archive as archiving
from attic.actions.edit import set_pinned
from attic.actions.stash import StashRequest, stash
from attic.actions.verify import verify
from attic.errors import InvalidInput, StorageError, storage_errors
from attic.files import remove_folder
from attic.git.runner import PATTERNS, GitFailed, git_program, run_git
from attic.store.history import HISTORY
from attic.store.layout import Store
from attic.text.dates import days_ago
from attic.user.settings import Settings

DEMO_TOUR = (
    ("attic check", "the lines of CLAUDE.md and the notes that are out of date"),
    ("attic list", "every note, with its badge"),
    ("attic search retry", "find one"),
    ("attic review", "which may have gone stale, and why"),
    ("attic diff client-errors-are-never-retried", "the change to the code it cites"),
    ("attic review --since main", "what this branch invalidates"),
    ("attic-desktop .", "the same, in the window"),
)


def build_demo(folder: Path, settings: Settings) -> Store:
    """`folder` must be absent or empty. A failure leaves it so."""
    try:
        git_program()
    except GitFailed as error:
        raise InvalidInput(f"The demo is a git repository, and {error}. Install it.") from None
    story = tomllib.loads((files("attic_resources") / "demo/story.toml").read_text("utf-8"))
    with storage_errors(f"build the demo in {folder}"):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InvalidInput(f"{folder} is in use. Give a new or empty folder for the demo.")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            _git(folder, 0, "init", "--quiet")
            _git(folder, 0, "symbolic-ref", "HEAD", "refs/heads/main")
            store = Store(folder.resolve(), replace(settings, approve=None))
            for step in story["step"]:
                _play(store, step)
            remove_folder(store.data_dir / HISTORY)  # or a first `undo` would take back our writes
        except BaseException:
            remove_folder(folder)
            raise
    return store


def _play(store: Store, step: dict[str, Any]) -> None:
    folder, age = store.project, step["days_ago"]
    if "branch" in step:
        _git(folder, age, "checkout", "--quiet", "-b", step["branch"])
    for name, text in step.get("write", {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    for edit in step.get("replace", ()):
        file = folder / edit["path"]
        file.write_bytes(file.read_bytes().replace(edit["old"].encode(), edit["new"].encode()))
    for name in step.get("remove", ()):
        (folder / name).unlink()
    for old, new in step.get("move", {}).items():
        (folder / old).rename(folder / new)
    if "message" in step:
        _commit(folder, age, step["message"])
    for note in step.get("note", ()):
        _take_note(store, days_ago(age), **note)
    if "note" in step:
        _commit(folder, age, "Keep what we learned")


def _take_note(
    store: Store, date: str, pin: bool = False, archive: bool = False, flag: str = "", **fields: Any
) -> None:
    fields = {key: tuple(value) if type(value) is list else value for key, value in fields.items()}
    slug = stash(store, StashRequest(date=date, cite=False, **fields)).note.slug
    if pin:
        set_pinned(store, [slug], True)
    if flag:
        verify(store, {slug: None}, stale=True, note=flag)
    if archive:
        archiving.archive(store, [slug])


def _commit(folder: Path, age: int, message: str) -> None:
    _git(folder, age, "add", "--all", "--force", "--", ".", ":!.attic/.local")
    _git(folder, age, "commit", "--quiet", "--message", message)


def _git(folder: Path, age: int, *arguments: str) -> None:
    # The user's own hooks, signing and templates have no business in a demo.
    environment: dict[str, str | None] = {name: None for name in os.environ if name[:4] == "GIT_"}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    for role in ("AUTHOR", "COMMITTER"):
        environment[f"GIT_{role}_NAME"] = "Attic demo"
        environment[f"GIT_{role}_EMAIL"] = "demo@example.com"
        environment[f"GIT_{role}_DATE"] = f"{int(time.time()) - age * 86400} +0000"
    try:
        run_git(folder, *arguments, env=environment | PATTERNS)
    except GitFailed as error:
        raise StorageError(f"Cannot build the demo in {folder}: {error}.") from None
