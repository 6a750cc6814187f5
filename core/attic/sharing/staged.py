"""Checks what is about to be committed, which need not be what is in the working tree."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from attic.actions.health.problem import INDEX_CODES, Problem
from attic.actions.health.validate import Contents, check_contents
from attic.errors import StorageError
from attic.files import INDEX_LIMIT, MEGABYTE, NOTE_LIMIT
from attic.sharing.git import git, git_entries, git_line, repository_of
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


class _Entry(NamedTuple):
    mode: str
    blob: str


def check_staged(store: Store) -> list[StagedProblem]:
    """The errors that this commit would bring into any store of the repository.

    What is already committed does not count, so an old fault never blocks unrelated work.
    """
    top = repository_of(store).top
    touched = git_entries(top, "diff", "--cached", "--name-only", "--no-renames", "--no-relative")
    roots = {
        path[: at + len(FOLDER) + 1]
        for path in touched
        if (at := f"/{path}".find(f"/{FOLDER}/")) >= 0
    }
    return [
        StagedProblem(root + problem.file, problem)
        for root in sorted(roots)
        for problem in _new_errors(top, root)
    ]


def _new_errors(top: Path, root: str) -> Iterator[Problem]:
    only = f":(literal){root}"
    staged = _entries(root, git_entries(top, "ls-files", "--stage", "--", only), blob_field=1)
    if not any(name == INDEX or name.startswith(f"{ITEMS}/") for name in staged):
        return  # the store is being removed, or this folder is not one
    committed = {}
    if git_line(top, "rev-parse", "--quiet", "--verify", "HEAD", absent=1):
        committed = _entries(
            root, git_entries(top, "ls-tree", "-r", "HEAD", "--", only), blob_field=2
        )
    changed = {name for name in staged | committed if staged.get(name) != committed.get(name)}
    before, old_errors = _examined(top, committed, changed)
    after, errors = _examined(top, staged, changed)
    old = {(error.code, error.slug or error.file) for error in old_errors}
    known = set().union(*_secrets(before, old_errors).values())
    leaking = {name for name, secrets in _secrets(after, errors).items() if secrets - known}
    for error in errors:
        if error.code == "credential":
            if error.file in leaking:
                yield error
        elif (error.code, error.slug or error.file) not in old:
            yield error


def _entries(root: str, listed: list[str], *, blob_field: int) -> dict[str, _Entry]:
    entries = {}
    for line in listed:
        details, _, path = line.partition("\t")
        name, fields = path.removeprefix(root), details.split()
        entries[name] = _Entry(fields[0], fields[blob_field])
    return entries


def _examined(
    top: Path, entries: Mapping[str, _Entry], changed: set[str]
) -> tuple[Contents, list[Problem]]:
    """Reads only the changed files and the index: the other notes need only be known to exist."""
    wanted = {
        name: e for name, e in entries.items() if name in changed or name in (INDEX, IGNORE_FILE)
    }
    read = _read(top, wanted)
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


def _read(top: Path, entries: Mapping[str, _Entry]) -> dict[str, bytes | StorageError]:
    contents: dict[str, bytes | StorageError] = {}
    sizes = _cat_file(top, "--batch-check", entries.values()).splitlines()
    readable = {}
    for (name, entry), answer in zip(entries.items(), sizes, strict=True):
        limit = INDEX_LIMIT if name in (INDEX, DECISIONS) else NOTE_LIMIT
        if entry.mode == _LINK or answer.split()[1] != b"blob":
            contents[name] = StorageError("It is a link, which Attic never follows. Commit a copy.")
        elif int(answer.split()[2]) > limit:
            contents[name] = StorageError(
                f"It is over the limit of {limit // MEGABYTE} MB. Split it."
            )
        else:
            readable[name] = entry
    stream = io.BytesIO(_cat_file(top, "--batch", readable.values()))
    for name in readable:
        size = int(stream.readline().split()[2])
        contents[name] = stream.read(size + 1)[:-1]
    return contents


def _cat_file(top: Path, mode: str, entries: Iterable[_Entry]) -> bytes:
    blobs = "".join(f"{entry.blob}\n" for entry in entries)
    return git(top, "cat-file", mode, feed=blobs.encode()) if blobs else b""


def _secrets(contents: Contents, errors: list[Problem]) -> dict[str, set[str]]:
    secrets = {}
    for name in {error.file for error in errors if error.code == "credential"}:
        text = plain_text(data) if isinstance(data := contents[name], bytes) else ""
        secrets[name] = {text[found.start : found.end] for found in credentials.find(text)}
    return secrets
