"""Prepares a project and its clone for sharing notes, and takes that back."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from attic.actions.group import Bound, Group
from attic.errors import InvalidInput, storage_errors
from attic.files import read_bytes, read_text, write_atomic
from attic.git.repository import Repository
from attic.git.runner import PATTERNS, fields, run_git
from attic.sharing import workflow
from attic.sharing.blocks import drop_block, has_block, put_block, remove_if_empty
from attic.sharing.clone import (
    ATTRIBUTES,
    ATTRIBUTES_FILE,
    remove_from_clone,
    set_up_clone,
)
from attic.sharing.diagnosis import check_problems
from attic.sharing.listings import save_listings_in_notes
from attic.sharing.report import Log, Setup
from attic.stamps import COARSEST_TICK_NS
from attic.store import derived
from attic.store.layout import ARCHIVE, DECISIONS, FOLDER, INDEX, Store
from attic.store.transaction import writing
from attic.text.plain import counted


def set_up(
    store: Store,
    *,
    derived_index: bool = False,
    with_workflow: bool = False,
    install_from: str | None = None,
) -> Setup:
    """Safe to repeat. A derived index or a workflow that is already there stays."""
    log = Log(repository_of(store))
    store.check()
    if install_from and not with_workflow:
        raise InvalidInput("A source to install from is for the workflow. Ask for that too.")
    workflow_text = workflow.plan_workflow(store, install_from) if with_workflow else None
    for path in [*_attribute_files(store), store.root / derived.IGNORE_FILE]:
        read_bytes(path)  # refuses a link now, while nothing has changed
    with storage_errors(f"set up {log.repository.top}"):
        if not store.exists():
            with writing(store, "init", create=True):
                log.did("Created the store", store.root)
        if derived_index:
            _derive(store, log)
        derived.catch_up(store)
        for path, lines in _attribute_files(store).items():
            if put_block(path, lines):
                log.did("Named the merge driver", path)
        set_up_clone(log, refresh=derived.is_derived(store))
        path = workflow.workflow_path(store)
        if workflow_text and read_text(path) != workflow_text:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path, workflow_text.encode())
            log.did("Wrote the pull request workflow", path)
    return log.result(store)


def remove(store: Store) -> Setup:
    """Take back all that `set_up` did, except what it saved into notes."""
    log = Log(repository_of(store))
    store.check()
    with storage_errors(f"change {log.repository.top}"):
        _stop_deriving(store, log)
        for path in _attribute_files(store):
            if drop_block(path):
                log.did("Removed the merge driver's name", path)
                remove_if_empty(store.root / ARCHIVE)
        path = workflow.workflow_path(store)
        if workflow.is_unedited(store):
            path.unlink()
            remove_if_empty(path.parent, path.parent.parent)
            log.did("Removed the pull request workflow", path)
        elif os.path.lexists(path):
            log.warnings.append(f"{path} is not as Attic wrote it, so it was left.")
        if other := _other_project(log.repository):
            log.warnings.append(f"The hooks and the driver stay, since {other} uses them.")
        else:
            remove_from_clone(log)
    return log.result(store)


def derive_index(store: Store) -> tuple[Setup, Callable[[], object]]:
    """Sets up with a derived index. Also gives what takes back just that much."""
    was_set_up = any(map(has_block, _attribute_files(store)))
    setup = set_up(store, derived_index=True)
    return setup, partial(_share_index if was_set_up else remove, store)


def _share_index(store: Store) -> None:
    with storage_errors(f"change {store.root}"):
        _stop_deriving(store, Log(repository_of(store)))


def _stop_deriving(store: Store, log: Log) -> None:
    derived.catch_up(store)
    if drop_block(store.root / derived.IGNORE_FILE):
        log.did("Stopped ignoring the index files", store.root / derived.IGNORE_FILE)
        _track_again(store)


def refresh(store: Store) -> None:
    """Bring every derived index in the repository up to date."""
    top = repository_of(store).top
    ignoring = _listed(top, "ls-files", "--", f":(glob)**/{FOLDER}/{derived.IGNORE_FILE}")
    for project in {store.project, *((top / path).parents[1] for path in ignoring)}:
        if project.is_dir() and project.resolve().is_relative_to(top):
            # Git may have run within the same tick of the file clock as our last write.
            derived.catch_up(Store(project, store.settings), margin_ns=COARSEST_TICK_NS)


def _attribute_files(store: Store) -> dict[Path, str]:
    return {
        store.root / folder / ATTRIBUTES_FILE: "".join(
            f"/{pattern} merge={driver}\n" for pattern, driver in rules
        )
        for folder, rules in ATTRIBUTES.items()
    }


def _derive(store: Store, log: Log) -> None:
    tracked = _listed(store.root, "ls-files", "--", INDEX, DECISIONS)
    if (tracked or not derived.is_derived(store)) and (saved := save_listings_in_notes(store)):
        log.did(f"Saved hooks and reasons in {counted(len(saved), 'note')}", store.root)
    if put_block(store.root / derived.IGNORE_FILE, derived.IGNORED):
        log.did("Ignored the index files", store.root / derived.IGNORE_FILE)
    if tracked:
        run_git(store.root, "update-index", "--force-remove", "--", INDEX, DECISIONS)
        log.did("Took the index files out of git, keeping them here", store.root)


def _track_again(store: Store) -> None:
    """Undo a removal that is staged but not yet committed."""
    staged = ("--cached", "--name-only", "--relative", "--no-renames", "--diff-filter=D")
    if removed := _listed(store.root, "diff", *staged, "--", INDEX, DECISIONS):
        run_git(store.root, "reset", "--quiet", "--", *removed)


def _other_project(repository: Repository) -> Path | None:
    """A project in this repository that is still set up."""
    top = repository.top
    pattern = f":(glob)**/{FOLDER}/{ATTRIBUTES_FILE}"
    found = _listed(top, "ls-files", "--cached", "--others", "--exclude-standard", "--", pattern)
    return next(((top / path).parents[1] for path in found if has_block(top / path)), None)


def repository_of(store: Store) -> Repository:
    if not store.repository:
        raise InvalidInput(f"{store.project} is not in a git repository. Run `git init` first.")
    return store.repository


def _listed(folder: Path, command: str, *arguments: str) -> list[str]:
    return fields(run_git(folder, command, "-z", *arguments, env=PATTERNS))


class Sharing(Group):
    set_up = Bound(set_up)
    derive_index = Bound(derive_index)
    remove = Bound(remove)
    refresh = Bound(refresh)
    problems = Bound(check_problems)
