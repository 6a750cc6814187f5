"""Everything `validate` finds, what else can go wrong with a store, and the safe repairs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from attic.actions.edit import EditRequest, edit
from attic.actions.health.leftovers import clear_leftover, leftover_problems
from attic.actions.health.legacy import legacy_problems, respelled
from attic.actions.health.validate import INDEX_CODES, Problem, check_contents, read_contents
from attic.actions.organising.supersede import supersede
from attic.errors import NotFound
from attic.freshness.code import snapshots
from attic.freshness.code.workspace import Workspace
from attic.git.runner import GitFailed, run_git
from attic.progress import Progress
from attic.store import attachments, history
from attic.store.credentials.traces import names_a_secret
from attic.store.document import Document
from attic.store.index_files import index_line, without_markers
from attic.store.layout import ARCHIVE, ATTACHMENTS, DECISIONS, INDEX, ITEMS, Store
from attic.store.link_targets import link_targets
from attic.store.listing_writes import with_lines
from attic.store.note import Note, slug_of
from attic.store.reading import (
    is_note_key,
    live_keys,
    note_keys,
    parse_note,
    read_note,
    read_notes,
    unused_slug,
)
from attic.store.transaction import Change, Transaction, with_required_keys, writing
from attic.text.markdown.links import links_in, outside_code
from attic.text.markdown.rewriting import retargeted

_IN_NOTES = {"missing-key", "legacy-encoding", "legacy-spelling", "twin"}
_MOST_GUESSES = 50
_MOST_COMPARED = 500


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
    problems += _attachment_problems(store, notes)
    problems += _unusable_git(store)
    with Workspace(store) as workspace:
        snapshots.sweep(store, workspace.tree)
    snapshots.sweep_other_projects(store)
    return [*problems, *leftover_problems(store), *_read_only(store), *_damaged_drafts(store)]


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
            _repair_attachments(store, wanted)
    remaining = examine(store)
    left = set(remaining)
    fixed = tuple(problem for problem in wanted if problem not in left)
    return Repairs(fixed, tuple(remaining), tuple(changes))


def _unusable_git(store: Store) -> Iterator[Problem]:
    if store.repository:
        try:
            run_git(store.project, "version")
        except GitFailed as error:
            yield Problem("warning", "no-git", "", f"Attic cannot read the history: {error}.")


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
    known = link_targets(notes)
    for note in (note for note in notes if not note.archived):
        for target in dict.fromkeys([*links_in(note.body), note.successor]):
            if target and target not in known:
                message = f"It links to {target}, which does not exist."
                yield Problem(
                    "warning", "dangling-link", note.key, message, note.slug, target=target
                )


def _attachment_problems(store: Store, notes: Sequence[Note]) -> Iterator[Problem]:
    stored = attachments.stored(store)
    for note in (note for note in notes if set(note.attachments).difference(stored)):
        for name in attachments.linked_in(outside_code(note.body)):
            if name not in stored:
                is_kept = attachments.path_of(store, name) is not None
                way_out = "A copy is kept" if is_kept else "It may not have been committed"
                message = f"Its attachment {name} is missing. {way_out}."
                yield Problem(
                    "warning", "missing-attachment", note.key, message, note.slug, is_kept
                )
    linked = {name for note in notes for name in note.attachments}
    for name in attachments.unused(store, (name for name in stored if name not in linked)):
        message = "No note links to it. The repair moves it to your user data."
        file = f"{ATTACHMENTS}/{name}"
        yield Problem("warning", "unused-attachment", file, message, fixable=True)


def _repair_attachments(store: Store, problems: Sequence[Problem]) -> None:
    lacking = read_notes(store, [e.file for e in problems if e.code == "missing-attachment"]).notes
    attachments.bring_in(store, {}, (name for note in lacking for name in note.attachments))
    spare = (each.file.partition("/")[2] for each in problems if each.code == "unused-attachment")
    attachments.set_aside(store, spare)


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
            key = f"{ARCHIVE}/{unused_slug(store, note.slug)}.md"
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


def _damaged_drafts(store: Store) -> Iterator[Problem]:
    for path, event in history.entries(store, history.DRAFTS):
        if not event:
            message = f"{history.damaged_draft_message(path)} Rejecting it sets that aside."
            yield Problem("warning", "damaged-draft", "", message)


class Diagnosis(NamedTuple):
    project: Path
    problem: Problem
    likely: str | None = None
    """The slug that a dangling link probably means."""


def check_up(store: Store, also: Callable[[], Iterable[Problem]] = tuple) -> list[Diagnosis]:
    """`also` finds more problems, such as those of sharing."""
    problems = [*examine(store), *also()]
    slugs = [slug_of(key) for key in note_keys(store)]
    dangling = [problem for problem in problems if problem.target][:_MOST_GUESSES]
    guesses = {problem: _likely(problem, slugs) for problem in dangling}
    return [Diagnosis(store.project, problem, guesses.get(problem)) for problem in problems]


def _likely(problem: Problem, slugs: list[str]) -> str | None:
    target = problem.target or ""
    # A typo seldom falls at both ends, and comparing with every slug would be slow.
    near = [slug for slug in slugs if slug[:3] == target[:3] or slug[-3:] == target[-3:]]
    others = [slug for slug in near if slug != problem.slug][:_MOST_COMPARED]
    return next(iter(get_close_matches(target, others, n=1, cutoff=0.8)), None)


def relink(store: Store, key: str, target: str, slug: str) -> Change:
    """Point the note's links to `target` at `slug`. Labels stay, and so do examples in code."""
    note = read_note(store, key)
    if note.superseded and note.successor == target:
        return supersede(store, key, slug)
    body = retargeted(note.body, lambda link: slug if link.name == target else None)
    if body == note.body:
        raise NotFound(f"{note.slug} no longer links to {target}.")
    return edit(store, key, EditRequest(body=body, version=note.version))
