"""Prepares a project and its clone for sharing notes, and takes that back."""

from __future__ import annotations

import os
from collections import Counter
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
    check_problems,
    remove_from_clone,
    set_up_clone,
)
from attic.sharing.report import Log, Setup
from attic.store import derived
from attic.store.checks import refuse_conflicted
from attic.store.document import Document
from attic.store.index_files import decision_parts, parse_index_line, without_markers
from attic.store.layout import ARCHIVE, DECISIONS, FOLDER, INDEX, ITEMS, Store
from attic.store.listing_writes import HEADINGS
from attic.store.reading import read_notes, unused_slug
from attic.store.transaction import Change, writing
from attic.text.dates import today
from attic.text.plain import counted

# Git has just run, perhaps within the same tick of a coarse file clock as our last write.
_CLOCK_TICK_NS = 2_000_000_000
_KEPT_TITLE = "Lines kept from the index files"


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
            derived.catch_up(Store(project, store.settings), margin_ns=_CLOCK_TICK_NS)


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


def save_listings_in_notes(store: Store) -> list[Change]:
    """Attic 1.6 keeps hooks and reasons in the listing files alone, which are about to leave git.

    A line that no note can carry, such as a typed one or an earlier reason, goes into a new note.
    """
    with writing(store, "derive") as write:
        listing = read_notes(store)
        if listing.unreadable:
            raise InvalidInput(listing.unreadable[0].message)
        index, decisions = (_written_lines(store, name) for name in (INDEX, DECISIONS))
        reasons = dict(filter(None, map(decision_parts, decisions)))
        titles = Counter(note.title for note in listing.notes)
        saved = set()
        for opened in write.open_all(note.key for note in listing.notes):
            note, document = opened.note, opened.document
            refuse_conflicted(note)
            if not note.text("why") and titles[note.title] == 1 and reasons.get(note.title):
                document = document.with_values({"why": reasons[note.title]})
            saved.add((note.title, document.values().get("why")))
            if document.to_bytes() != opened.data:
                write.stage(opened, document)
        live = {note.slug for note in listing.notes if not note.in_archive}
        left = [line for line in index if not ((e := parse_index_line(line)) and e.slug in live)]
        left += [line for line in decisions if decision_parts(line) not in saved]
        kept_before = {
            line for n in listing.notes if n.title == _KEPT_TITLE for line in n.body.split("\n")
        }
        if left := [line for line in left if line not in kept_before]:
            slug = unused_slug(store, "kept-index-lines")
            header = {"title": _KEPT_TITLE, "kind": "note", "date": today()}
            document = Document().with_values({**header, "tags": ()}).with_body("\n".join(left))
            write.stage(None, document, f"{ITEMS}/{slug}.md")
        return write.commit()


def _written_lines(store: Store, name: str) -> list[str]:
    lines = (line.rstrip() for line in without_markers(read_text(store.root / name)).split("\n"))
    return [line for line in lines if line not in ("", HEADINGS[name])]


class Sharing(Group):
    set_up = Bound(set_up)
    derive_index = Bound(derive_index)
    remove = Bound(remove)
    refresh = Bound(refresh)
    problems = Bound(check_problems)
