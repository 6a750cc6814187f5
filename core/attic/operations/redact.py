"""Remove a credential that got in, from the note and from every copy that we keep."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from attic.errors import StorageError
from attic.operations.versions import versions
from attic.search.sources import sibling_worktrees
from attic.store import credentials, history, text
from attic.store.events import Step, Version
from attic.store.files import read_bytes, write_atomic
from attic.store.layout import DECISIONS, INDEX, Store, cache_of
from attic.store.note import slug_of
from attic.store.transaction import Change, writing

# A hook is cut at 100 characters, which can leave too little of a token to be recognised.
_SHORTEST_FRAGMENT = 12


@dataclass(frozen=True, slots=True)
class Redaction:
    change: Change
    kinds: tuple[str, ...]
    """What was removed from the note, one entry for each place."""
    copies: int
    """How many files of the history were rewritten."""


def redact(store: Store, name: str) -> Redaction:
    with writing(store, "redact") as write:
        opened = write.open(name)
        note, source = opened.note, opened.document.to_text()
        findings = credentials.find(source)
        past = versions(store, note.key)
        scrubber = _Scrubber([source, note.listed_hook, *(each.text for each in past)])
        data = scrubber.data(opened.document.to_bytes(), own=True) if findings else opened.data
        write.stage_bytes(opened, data, hook=scrubber.text(note.listed_hook, own=True))
        (change,) = write.commit()
        titles = {f" · {each.title} · " for each in (note, *(kept.note for kept in past))}
        write.rewrite(INDEX, lambda old: scrubber.lines(old, {f"items/{note.slug}.md)"}))
        write.rewrite(DECISIONS, lambda old: scrubber.lines(old, titles))
        copies = _scrub_history(store, note.slug, scrubber)
    _drop_caches(store)
    kinds = tuple(finding.kind for finding in findings)
    return Redaction(replace(change, previous=change.note, event=None), kinds, copies)


def _drop_caches(store: Store) -> None:
    """Each worktree's search index holds the note's words, even once the worktree is removed."""
    projects = {Path(event.project) for _, event in history.events(store)}
    projects.update(sibling.store.project for sibling in sibling_worktrees(store))
    for project in {store.project, *projects}:
        shutil.rmtree(cache_of(project, store.settings), ignore_errors=True)


class _Scrubber:
    """Redacts the note's secrets wherever they stand, even cut short.

    The rules are applied to the note's `own` text alone: another note may have been forced in.
    """

    def __init__(self, sources: Iterable[str]) -> None:
        found = (
            source[finding.start : finding.end]
            for source in sources
            for finding in credentials.find(source)
        )
        self._secrets = {secret for secret in found if len(secret) >= _SHORTEST_FRAGMENT}

    def text(self, source: str, *, own: bool) -> str:
        source = credentials.redact(source) if own else source
        for secret in self._secrets:
            if secret[:_SHORTEST_FRAGMENT] in source:
                source = credentials.redact(source, _fragments(source, secret))
        return source

    def lines(self, listing: str, marks: set[str]) -> str:
        """A line with one of the `marks` is the note's own."""
        lines = listing.split("\n")
        return "\n".join(self.text(line, own=any(m in line for m in marks)) for line in lines)

    def data(self, data: bytes, *, own: bool) -> bytes:
        try:
            source, encoding = text.decode(data)
        except ValueError:
            return data
        clean = self.text(source, own=own)
        return data if clean == source else text.encode(clean, encoding)

    def step(self, step: Step, *, own: bool) -> Step:
        before = step.before and Version(step.before.key, self.data(step.before.data, own=own))
        after = Version(step.after.key, self.data(step.after.data, own=own))
        return Step(before, after, self.text(step.hook, own=own))


def _fragments(source: str, secret: str) -> list[credentials.Finding]:
    found, end = [], 0
    while (start := source.find(secret[:_SHORTEST_FRAGMENT], end)) >= 0:
        fragment = source[start : start + len(secret)].partition("…")[0]
        end = start + _SHORTEST_FRAGMENT
        if secret.startswith(fragment):
            end = max(end, start + len(fragment))
            found.append(credentials.Finding("credential", 0, start, end))
    return found


def _scrub_history(store: Store, slug: str, scrubber: _Scrubber) -> int:
    rewritten = 0
    for path, event in chain(history.events(store), history.events(store, history.DRAFTS)):
        steps = tuple(scrubber.step(step, own=_is_of(step, slug)) for step in event.steps)
        decision = scrubber.text(event.decision, own=_is_of(event.steps[0], slug))
        if (clean := event._replace(steps=steps, decision=decision)) != event:
            history.rewrite(path, clean)
            rewritten += 1
    for path in history.kept_files(store, history.UNSAVED):
        with suppress(StorageError):
            data = read_bytes(path) or b""
            # Refused text is named after its note. What was typed in the window names it inside.
            own = path.name.rpartition("-")[0] == slug[:60] or f"/{slug}.md".encode() in data
            if (clean_data := scrubber.data(data, own=own)) != data:
                write_atomic(path, clean_data)
                rewritten += 1
    return rewritten


def _is_of(step: Step, slug: str) -> bool:
    return any(slug_of(version.key) == slug for version in (step.before, step.after) if version)
