"""Remove a credential that got in, from the note and from every copy that we keep."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from attic.errors import StorageError
from attic.store import credentials, history, text
from attic.store.document import Document
from attic.store.events import Event, Step, Version
from attic.store.files import read_bytes, write_atomic
from attic.store.layout import DECISIONS, INDEX, Store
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
        source = opened.document.to_text()
        findings = credentials.find(source)
        scrubber = _Scrubber(source[finding.start : finding.end] for finding in findings)
        document = opened.document
        if findings:
            document = Document.from_text(scrubber.text(source), document.encoding)
        data = document.to_bytes() if findings else opened.data
        write.stage_bytes(opened, data, hook=scrubber.text(opened.note.listed_hook))
        (change,) = write.commit()
        for listing in (INDEX, DECISIONS):
            write.rewrite(listing, scrubber.text)
        copies = _scrub_history(store, opened.note.slug, scrubber)
    # The search index holds the note's words. It is only a cache.
    shutil.rmtree(store.cache_dir, ignore_errors=True)
    kinds = tuple(finding.kind for finding in findings)
    return Redaction(replace(change, previous=change.note, event=None), kinds, copies)


class _Scrubber:
    """Redacts what the rules find, and known secrets wherever they stand, even cut short."""

    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = {secret for secret in secrets if len(secret) >= _SHORTEST_FRAGMENT}

    def knows(self, data: bytes) -> bool:
        return any(secret.encode() in data for secret in self._secrets)

    def text(self, source: str) -> str:
        source = credentials.redact(source)
        for secret in self._secrets:
            source = credentials.redact(source, _fragments(source, secret))
        return source

    def data(self, data: bytes) -> bytes:
        try:
            source, encoding = text.decode(data)
        except ValueError:
            return data
        return data if (clean := self.text(source)) == source else text.encode(clean, encoding)

    def step(self, step: Step) -> Step:
        before = step.before and Version(step.before.key, self.data(step.before.data))
        after = Version(step.after.key, self.data(step.after.data))
        return Step(before, after, self.text(step.hook))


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
        if _concerns(event, slug, scrubber):
            steps = tuple(map(scrubber.step, event.steps))
            clean = event._replace(steps=steps, decision=scrubber.text(event.decision))
            if clean != event:
                history.rewrite(path, clean)
                rewritten += 1
    for path in history.kept_files(store, history.UNSAVED):
        with suppress(StorageError):
            data = read_bytes(path) or b""
            if (clean_data := scrubber.data(data)) != data:
                write_atomic(path, clean_data)
                rewritten += 1
    return rewritten


def _concerns(event: Event, slug: str, scrubber: _Scrubber) -> bool:
    versions = [version for step in event.steps for version in (step.before, step.after) if version]
    return any(slug_of(key) == slug or scrubber.knows(data) for key, data in versions)
