"""What is news: the notes that a move of HEAD made stale, and that were not told before."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import NamedTuple

from attic.actions.alerts.events import Stale
from attic.actions.alerts.memory import Memory, Seen
from attic.actions.snooze import snoozed
from attic.catalog.follower import FEW, Listener, follow
from attic.catalog.snapshot import Snapshot
from attic.files import digest
from attic.freshness.explain.blame import blame
from attic.freshness.verdict import CHANGED, OUTDATED, Verdict
from attic.git.commits import Touched, commits_between, differing_between, head_of, is_midway
from attic.git.runner import Git
from attic.store.credentials import redact
from attic.store.layout import Store, file_of
from attic.store.reading import read_notes

SETTLE_SECONDS = 0.8
AT_ONCE = 0.0
"""When a first look is due. It tells nothing, so any commit that it waited for would be missed."""


class _Suspect(NamedTuple):
    """A note that committed code has made stale."""

    key: str
    baseline: str
    tokens: tuple[str, ...]
    """Each names this state of it: by the content, and by the commit."""
    news: Stale | None
    """None unless this very move of HEAD did it."""


class HeadWatch:
    """One project, as the monitor hears it from its follower. Used on the monitor's thread."""

    def __init__(self, store: Store, listener: Listener) -> None:
        self.due: float | None = None
        """When to look for news, on the monotonic clock."""
        self.snapshot = Snapshot()
        self._looked_at = Snapshot()
        self._listener = listener
        self._follower = follow(store, listener)
        self._is_held = False
        """Whether a rebase or the like was under way at the last look."""
        self._documents_head = ""

    @property
    def is_settling(self) -> bool:
        """Whether there may be news in a moment."""
        snapshot = self.snapshot
        is_checking = snapshot.awaits_documents or _checked_at(snapshot) not in ("", snapshot.head)
        return not snapshot.loaded or is_checking or (self.due is not None and not self._is_held)

    def listen(self) -> None:
        """Takes the follower's latest snapshot. Each move of HEAD puts the next look off."""
        old, self.snapshot = self.snapshot, self._follower.snapshot
        if self.snapshot.loaded and (not old.loaded or old.head != self.snapshot.head):
            self.due = time.monotonic() + SETTLE_SECONDS if old.loaded else AT_ONCE
        if (head := _checked_at(self.snapshot)) and head != self._documents_head:
            self._documents_head = head
            self.due = time.monotonic() + SETTLE_SECONDS if self.due is None else self.due

    def news(self, memory: Memory) -> list[Stale]:
        self.due, snapshot = None, self.snapshot
        if snapshot.problem:
            return []
        # Afresh, since the folder may have become a repository.
        store = Store(self._follower.store.project, self._follower.store.settings)
        seen = memory.seen.get(store.project)
        was_held, self._is_held = self._is_held, is_midway(store.repository)
        # The end of a rebase need not move HEAD, so no event would tell of it.
        if self._is_held or was_held or snapshot.unchecked:
            return self._later()
        if not (traced := self._stale_notes(store, seen)):
            self._follower.refresh()
            return self._later()
        suspects, standing = traced
        since = seen.documents_head if seen else snapshot.head
        if since != snapshot.head and _checked_at(snapshot) == snapshot.head:
            keys = set(snapshot.outdated_documents)
            verdicts = self._follower.verdicts(keys)
            if len(verdicts) == len(keys):
                suspects += _outdated_documents(store, verdicts, since, snapshot.head)
                since = snapshot.head
            else:
                self._later()
        self._looked_at = snapshot
        memory.seen[store.project] = Seen(snapshot.head, standing, since)
        return [each.news for each in suspects if memory.is_news(each.tokens) and each.news]

    def _stale_notes(
        self, store: Store, seen: Seen | None
    ) -> tuple[list[_Suspect], dict[str, str]] | None:
        """With the new `Seen.standing`. None if the snapshot has fallen behind meanwhile."""
        snapshot, repository = self.snapshot, store.repository
        standing = seen.standing if seen else {}
        if not repository or not snapshot.head or (seen and seen.head == snapshot.head):
            return [], standing
        touched = differing_between(repository, seen.head, snapshot.head) if seen else Touched(())
        stale = {key: entry for key, entry in snapshot.entries.items() if entry.is_counted}
        keys = {
            key
            for key, entry in stale.items()
            if entry != self._looked_at.entries.get(key)
            or entry.cause == OUTDATED
            or touched.any_of((*entry.files, *entry.moved_to))
        }
        verdicts = self._follower.verdicts(keys)
        arguments, in_worker = (store, verdicts, touched, standing), self._listener.in_worker
        is_much = len(keys) > FEW
        suspects = in_worker(_trace, arguments) if in_worker and is_much else _trace(*arguments)
        has_moved_on = head_of(repository) != snapshot.head or is_midway(repository)
        # A first look tells nothing, and putting it off would hide the commits since.
        if seen and (has_moved_on or len(verdicts) < len(keys)):
            return None
        untraced = {key: was for key, was in standing.items() if key in stale and key not in keys}
        return suspects, untraced | {each.key: each.baseline for each in suspects}

    def close(self) -> None:
        self._follower.leave(self._listener, wait=True)

    def _later(self) -> list[Stale]:
        self.due = time.monotonic() + SETTLE_SECONDS
        return []


def _checked_at(snapshot: Snapshot) -> str:
    """The commit at which all of its documents have been checked, if they have."""
    documents = snapshot.documents
    return documents.head if documents and documents.is_judged else ""


def _outdated_documents(
    store: Store, verdicts: Mapping[str, Verdict], old: str, new: str
) -> list[_Suspect]:
    """A long document is seldom without a finding, so each commit that adds one is news."""
    arrived = commits_between(store.repository, old, new) if verdicts else {}
    suspects = []
    for key, verdict in sorted(verdicts.items()):
        broken = [(f, f.commit) for f in verdict.findings if f.commit and f.commit.id in arrived]
        for finding, commit in broken[:1]:
            marks = sorted(each.mark for each, _ in broken)
            tokens = (_token(store.data_dir.name, key, *marks),)
            name, named = file_of(key), (arrived[commit.id], commit.subject, finding.message)
            news = Stale(store.project, key, name, name, OUTDATED, *named)
            suspects.append(_Suspect(key, "", tokens, news))
    return suspects


def _trace(
    store: Store, verdicts: Mapping[str, Verdict], touched: Touched, standing: Mapping[str, str]
) -> list[_Suspect]:
    if not verdicts:
        return []
    stale = [(note, verdicts[note.key]) for note in read_notes(store, sorted(verdicts)).notes]
    assert store.repository
    git = Git(store.repository)
    dirty = Touched(git.differing_from_head())
    # Blame is slow, and a stale note whose files are neither dirty nor touched needs none.
    traced = [v for _, v in stale if touched.any_of(v.rotten_paths) or dirty.any_of(_paths(v))]
    blames = dict(zip(map(id, traced), blame(store, traced), strict=True))
    head = git.text("log", "-1", "--format=%h%x00%s", "HEAD", "--")
    head_id, _, head_subject = head.partition("\0")
    asleep, suspects = snoozed(store, stale), []
    for note, verdict in sorted(stale, key=lambda pair: pair[1].urgency):
        found = blames.get(id(verdict))
        if found and found.uncommitted and not found.commits:
            continue
        baseline = _token(note.text("anchors") or note.text("revision"), note.text("verified_at"))
        commit = found.commits[0] if found and found.commits else None
        content = [f"{each.citation} {each.seen}" for each in verdict.evidence]
        content += (each.mark for each in verdict.findings)
        same = (store.data_dir.name, note.key, baseline)
        tokens = (_token(*same, *content), *([_token(*same, commit.id)] if commit else ()))
        is_new = standing.get(note.key) != baseline and note.key not in asleep
        news = None
        if is_new and touched.any_of(verdict.rotten_paths):
            named = (commit.short, commit.subject) if commit else (head_id, redact(head_subject))
            lines = [each for each in verdict.findings if touched.any_of([each.path])]
            cause = verdict.cause if lines or not verdict.findings else CHANGED
            wrong = lines[0].message if lines else ""
            news = Stale(store.project, note.key, note.slug, note.title, cause, *named, wrong)
        suspects.append(_Suspect(note.key, baseline, tokens, news))
    return suspects


def _paths(verdict: Verdict) -> tuple[str, ...]:
    moved = (each.place.path for each in verdict.evidence if each.place)
    return tuple(dict.fromkeys([*verdict.files, *moved, *verdict.rotten_paths]))


def _token(*parts: str) -> str:
    return digest("\0".join(parts).encode(errors="replace"))
