"""Everything `validate` finds, what else can go wrong with a store, and the safe repairs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from attic.actions.health.leftovers import clear_leftover, leftover_problems
from attic.actions.health.legacy import legacy_problems, respelled
from attic.actions.health.problem import INDEX_CODES, Problem
from attic.actions.health.validate import Progress, check_contents, read_contents
from attic.freshness.code import snapshots
from attic.freshness.code.workspace import Workspace
from attic.store import history
from attic.store.credentials.traces import names_a_secret
from attic.store.document import Document
from attic.store.index_files import index_line, without_markers
from attic.store.layout import ARCHIVE, DECISIONS, INDEX, ITEMS, Store
from attic.store.listing_writes import with_lines
from attic.store.note import Note
from attic.store.reading import find_key, is_note_key, live_keys, parse_note, read_notes
from attic.store.transaction import Change, Transaction, with_required_keys, writing
from attic.text.markdown.links import link_slug, links_in
from attic.text.naming import free_slug

_IN_NOTES = {"missing-key", "legacy-encoding", "legacy-spelling", "twin"}


@dataclass(frozen=True, slots=True)
class Repairs:
    fixed: tuple[Problem, ...]
    remaining: tuple[Problem, ...]
    changes: tuple[Change, ...]
    """The notes that were rewritten or renamed, as one write that can be undone."""


def examine(store: Store, progress: Progress | None = None) -> list[Problem]:
    """Errors first. Writes nothing in the store."""
    contents = read_contents(store)
    problems = check_contents(contents, progress=progress)
    notes = []
    for key, data in contents.items():
        if is_note_key(key) and isinstance(data, bytes):
            with suppress(ValueError):  # reported as unreadable above
                notes.append(parse_note(key, data))
                problems += legacy_problems(notes[-1], Document.from_bytes(data))
    problems = [*_secret_names(notes), *problems, *_twins(notes), *_dangling_links(notes)]
    with Workspace(store) as workspace:
        snapshots.sweep(store, workspace.tree)
    snapshots.sweep_other_projects(store)
    return [*problems, *leftover_problems(store), *_read_only(store), *kept_problems(store)]


def repair(store: Store, problems: Iterable[Problem] | None = None) -> Repairs:
    """Mend these problems, or all that are fixable. No text is dropped from any note."""
    wanted = [each for each in (examine(store) if problems is None else problems) if each.fixable]
    changes: list[Change] = []
    if wanted:
        with writing(store, "repair", create=True) as write:
            for problem in wanted:
                if problem.code in ("leftover", "dead-lock"):
                    clear_leftover(store, problem)
            changes = _repair_notes(write, [each for each in wanted if each.code in _IN_NOTES])
            _repair_listings(write, wanted)
    remaining = examine(store)
    left = set(remaining)
    fixed = tuple(problem for problem in wanted if problem not in left)
    return Repairs(fixed, tuple(remaining), tuple(changes))


def _read_only(store: Store) -> Iterator[Problem]:
    for folder in ("", ITEMS, ARCHIVE):
        if os.path.isdir(store.root / folder) and not os.access(store.root / folder, os.W_OK):
            message = "You cannot write here, so notes can only be read. Check its permissions."
            yield Problem("warning", "read-only", folder, message)
            return


def _secret_names(notes: Sequence[Note]) -> Iterator[Problem]:
    for note in notes:
        if names_a_secret(note.slug, note.title):
            message = "Its file name holds what was redacted. `attic redact` renames it."
            yield Problem("error", "credential", note.key, message, note.slug)


def _twins(notes: Sequence[Note]) -> Iterator[Problem]:
    first: dict[str, Note] = {}
    for note in notes:
        twin = first.setdefault(note.slug.casefold(), note)
        if twin is not note:
            message = f"It has the same name as {twin.key}. Both are kept; this one needs another."
            yield Problem("warning", "twin", note.key, message, note.slug, fixable=note.in_archive)


def _dangling_links(notes: Sequence[Note]) -> Iterator[Problem]:
    known = {link_slug(note.slug) for note in notes}
    for note in notes:
        for target in () if note.archived else links_in(note.body):
            if target not in known:
                message = f"It links to {target}, which does not exist."
                yield Problem(
                    "warning", "dangling-link", note.key, message, note.slug, target=target
                )


def _repair_notes(write: Transaction, problems: Sequence[Problem]) -> list[Change]:
    store = write.store
    found = {(problem.file, problem.code) for problem in problems}
    for opened in write.open_all((problem.file for problem in problems), adopt_hook=False):
        note, document, key = opened.note, opened.document, opened.note.key
        if (key, "missing-key") in found:
            document = respelled(with_required_keys(store, note, document))
        if (key, "legacy-encoding") in found or (key, "legacy-spelling") in found:
            document = respelled(document)
        if (key, "twin") in found:
            key = f"{ARCHIVE}/{free_slug(note.slug, lambda slug: find_key(store, slug))}.md"
        write.stage(opened, document, key)
    return write.commit()


def _repair_listings(write: Transaction, problems: Sequence[Problem]) -> None:
    for name in (INDEX, DECISIONS):
        if any(each.code == "index-conflict" and each.file == name for each in problems):
            write.rewrite(name, without_markers)
    slugs = [each.slug for each in problems if each.code in INDEX_CODES and each.slug]
    live = live_keys(write.store)
    notes = read_notes(write.store, [live[slug] for slug in slugs if slug in live]).notes
    lines: dict[str, str | None] = {slug: None for slug in slugs if slug not in live}
    lines |= {note.slug: index_line(note) for note in notes}
    write.rewrite(INDEX, lambda old: with_lines(old, lines, last=False))


def kept_problems(store: Store) -> Iterator[Problem]:
    for path, event in history.entries(store, history.DRAFTS):
        if not event:
            message = f"{history.damaged_draft_message(path)} Rejecting it sets that aside."
            yield Problem("warning", "damaged-draft", "", message)
