"""Checks what is about to be committed, which need not be what is in the working tree."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass

from attic.actions.health.validate import INDEX_CODES, Contents, Problem, check_contents
from attic.errors import StorageError
from attic.files import INDEX_LIMIT, MEGABYTE, NOTE_LIMIT
from attic.git.history import Entry, History
from attic.git.runner import Git, fields, run_git
from attic.sharing.setup import repository_of
from attic.store import credentials
from attic.store.derived import IGNORE_FILE, ignores_listings
from attic.store.layout import DECISIONS, FOLDER, INDEX, ITEMS, Store
from attic.store.reading import is_note_key
from attic.text.plain import plain_text

_NO_INDEX = (
    f"The commit has neither this file nor the {IGNORE_FILE} of a derived index. "
    f"Stage the whole of {FOLDER}/."
)
_LINK = "120000"


@dataclass(frozen=True, slots=True)
class StagedProblem:
    path: str
    """From the top of the working tree."""
    problem: Problem


def check_staged(store: Store) -> list[StagedProblem]:
    """The errors that this commit would bring into any store of the repository.

    What is already committed does not count, so an old fault never blocks unrelated work.
    """
    repository = repository_of(store)
    options = ("-z", "--cached", "--name-only", "--no-renames", "--no-relative")
    touched = fields(run_git(repository.top, "diff", *options))
    roots = {
        path[: at + len(FOLDER) + 1]
        for path in touched
        if (at := f"/{path}".find(f"/{FOLDER}/")) >= 0
    }
    with closing(History(Git(repository))) as history:
        return [
            StagedProblem(root + problem.file, problem)
            for root in sorted(roots)
            for problem in _new_errors(history, root)
        ]


def _new_errors(history: History, root: str) -> Iterator[Problem]:
    staged = _under(root, history.index(root))
    if not any(name == INDEX or name.startswith(f"{ITEMS}/") for name in staged):
        return  # the store is being removed, or this folder is not one
    committed = _under(root, history.tree("HEAD", root)) if history.commit_ids(["HEAD"]) else {}
    changed = {name for name in staged | committed if staged.get(name) != committed.get(name)}
    before, old_errors = _examined(history, committed, changed)
    after, errors = _examined(history, staged, changed)
    old = {(error.code, error.slug or error.file) for error in old_errors}
    known = set().union(*_secrets(before, old_errors).values())
    leaking = {name for name, secrets in _secrets(after, errors).items() if secrets - known}
    for error in errors:
        if error.code == "credential":
            if error.file in leaking:
                yield error
        elif (error.code, error.slug or error.file) not in old:
            yield error


def _under(root: str, entries: Mapping[str, Entry]) -> dict[str, Entry]:
    return {path.removeprefix(root): entry for path, entry in entries.items()}


def _examined(
    history: History, entries: Mapping[str, Entry], changed: set[str]
) -> tuple[Contents, list[Problem]]:
    """Reads only the changed files and the index: the other notes need only be known to exist."""
    wanted = changed | {INDEX, IGNORE_FILE}
    read = {name: _read(history, name, e) for name, e in entries.items() if name in wanted}
    gitignore = read.pop(IGNORE_FILE, b"")
    derived = isinstance(gitignore, bytes) and ignores_listings(gitignore)
    # An editor's backup of a note is no note, but it can hold what was taken out of one.
    others = {name for name in read if not name.lower().endswith(".md")}
    contents = dict.fromkeys(filter(is_note_key, entries), b"") | read
    unindexed = not derived and INDEX not in entries and any(map(is_note_key, entries))
    errors = [Problem("error", "no-index", INDEX, _NO_INDEX)] if unindexed else []
    return contents, errors + [
        problem
        for problem in check_contents(contents, index=not derived and INDEX in entries)
        if problem.level == "error" and (problem.file in changed or problem.code in INDEX_CODES)
        if problem.file not in others or problem.code == "credential"
    ]


def _read(history: History, name: str, entry: Entry) -> bytes | StorageError:
    if entry.mode == _LINK or entry.type != "blob":
        return StorageError("It is a link, which Attic never follows. Commit a copy.")
    limit = INDEX_LIMIT if name in (INDEX, DECISIONS) else NOTE_LIMIT
    if (data := history.blob(entry.id, limit)) is None:
        return StorageError(f"It is over the limit of {limit // MEGABYTE} MB. Split it.")
    return data


def _secrets(contents: Contents, errors: list[Problem]) -> dict[str, set[str]]:
    secrets = {}
    for name in {error.file for error in errors if error.code == "credential"}:
        text = plain_text(data) if isinstance(data := contents[name], bytes) else ""
        secrets[name] = {text[found.start : found.end] for found in credentials.find(text)}
    return secrets
