"""What is news: the notes that a move of HEAD made stale, and that were not told before."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attic.actions.snooze import snoozed
from attic.catalog.entry import shown
from attic.catalog.follower import FEW, Listener, follow
from attic.catalog.snapshot import Snapshot
from attic.files import digest
from attic.freshness.explain.blame import blame
from attic.freshness.verdict import CHANGED, MISSING, OUTDATED, Verdict
from attic.git.commits import Touched, commits_between, head_of, is_midway, touched_between
from attic.git.runner import Git
from attic.store.layout import DOCUMENT, Store, file_of
from attic.store.reading import read_notes
from attic.text.plain import counted
from attic.user.settings import Settings, data_home
from attic.user.tables import read_table, write_table

_MOST_LINES = 3
FORMAT = 1
MOST_TOLD = 20_000
SETTLE_SECONDS = 0.8
AT_ONCE = 0.0
"""When a first look is due. It tells nothing, so any commit that it waited for would be missed."""


class Following(NamedTuple):
    """The projects that are followed. Sent whenever the list of known ones changes that."""

    projects: tuple[Path, ...]


class Attention(NamedTuple):
    """How many of a project's notes need attention. Sent at the start and when it changes."""

    project: Path
    notes: int
    problem: str = ""
    """Why the project cannot be followed, if it cannot."""
    documents: int = 0

    @property
    def total(self) -> int:
        return self.notes + self.documents


def notes_and_documents(notes: int, documents: int) -> str:
    parts = ((notes, "note"), (documents, "document"))
    return " and ".join(counted(*part) for part in parts if part[0])


class Stale(NamedTuple):
    """A note or document that a commit outdated, or whose code it changed or removed."""

    project: Path
    key: str
    slug: str
    title: str
    cause: str
    commit: str
    subject: str
    finding: str = ""
    """What is wrong with the first line that the commit outdated."""

    @property
    def verb(self) -> str:
        return {MISSING: "removed", OUTDATED: "outdated"}.get(self.cause, "changed")

    @property
    def is_document(self) -> bool:
        return self.key.startswith(DOCUMENT)


class Alert(NamedTuple):
    """Everything that went stale before things settled, the most urgent first."""

    notes: tuple[Stale, ...]

    @property
    def title(self) -> str:
        projects = {note.project for note in self.notes}
        where = shown(self.notes[0].project.name)
        where = where if len(projects) == 1 else counted(len(projects), "project")
        documents = sum(note.is_document for note in self.notes)
        what = notes_and_documents(len(self.notes) - documents, documents)
        if any(note.cause != OUTDATED for note in self.notes):
            return f"{what} may be stale in {where}"
        return f"{what} {'are' if self.notes[1:] else 'is'} outdated in {where}"

    @property
    def body(self) -> str:
        first, commits = self.notes[0], {note.commit for note in self.notes}
        listed = self.notes[:_MOST_LINES]
        if len(commits) == 1:
            lines = [shown(note.title) for note in listed]
        else:
            lines = [f"{shown(note.title)} ({note.commit})" for note in listed]
        if more := len(self.notes) - len(listed):
            lines.append(f"and {more:,} more")
        if len(self.notes) == 1 and first.finding:
            lines.append(shown(first.finding))
        if len(commits) == 1:
            verb = first.verb if len({note.verb for note in self.notes}) == 1 else "changed"
            what = "Outdated by" if verb == "outdated" else f"Code {verb} in"
            lines.append(f"{what} {first.commit}: {shown(first.subject)}".rstrip(": "))
        return "\n".join(lines)


Event = Following | Attention | Alert


class Seen(NamedTuple):
    """A project as it was last looked at."""

    head: str
    standing: dict[str, str]
    """The notes that committed code had already made stale: by key, a digest of the baseline."""
    documents_head: str = ""
    """Documents are checked after the notes, so they may have been looked at less far."""


class Memory:
    """What was told, kept in user data so that a restart tells nothing twice.

    Each `listener` has its own, so that `attic watch` takes nothing from the tray.
    """

    def __init__(self, settings: Settings, listener: str) -> None:
        self._path = data_home(settings) / "alerts" / f"{listener}.json"
        self._stored = read_table(self._path, FORMAT)
        self.seen: dict[Path, Seen] = {}
        self._told: dict[str, None] = {}
        # A damaged file reads as projects that were just added, which is the quiet way to fail.
        with suppress(LookupError, TypeError, AttributeError):
            self._told = dict.fromkeys(map(str, self._stored["told"]))
            self.seen = {
                Path(folder): Seen(
                    str(seen["head"]),
                    dict(seen["standing"].items()),
                    str(seen.get("documents_head", seen["head"])),
                )
                for folder, seen in self._stored["projects"].items()
            }

    def is_news(self, tokens: Iterable[str]) -> bool:
        """Whether none of these was told before. From now on they all were."""
        tokens = list(tokens)
        is_new = not any(token in self._told for token in tokens)
        for token in tokens:
            self._told.pop(token, None)
            self._told[token] = None
        return is_new

    def keep_only(self, projects: Collection[Path]) -> None:
        self.seen = {folder: seen for folder, seen in self.seen.items() if folder in projects}

    def save(self) -> None:
        """Where user data cannot be written, it lasts as long as the process."""
        projects = {str(folder): seen._asdict() for folder, seen in self.seen.items()}
        entries = {"projects": projects, "told": list(self._told)[-MOST_TOLD:]}
        if entries != self._stored:
            with suppress(OSError):
                write_table(self._path, FORMAT, entries)
                self._stored = entries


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
        self._documents_head = ""

    @property
    def is_settling(self) -> bool:
        """Whether there may be news in a moment."""
        snapshot = self.snapshot
        is_checking = snapshot.awaits_documents or _checked_at(snapshot) not in ("", snapshot.head)
        return not snapshot.loaded or is_checking or (self.due is not None and not self._is_held)

    def listen(self) -> None:
        """A HEAD that keeps moving is waited for."""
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
        repository, seen = store.repository, memory.seen.get(store.project)
        was_held, self._is_held = self._is_held, is_midway(repository)
        # The end of a rebase need not move HEAD, so no event would tell of it.
        if self._is_held or was_held or snapshot.unchecked:
            return self._later()
        standing, suspects = seen.standing if seen else {}, list[_Suspect]()
        if repository and snapshot.head and (not seen or seen.head != snapshot.head):
            touched = touched_between(repository, seen.head, snapshot.head) if seen else Touched(())
            stale = {k: e for k, e in snapshot.entries.items() if e.is_counted}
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
                self._follower.refresh()
                return self._later()
            standing = {k: v for k, v in standing.items() if k in stale and k not in keys}
            standing |= {each.key: each.baseline for each in suspects}
        since = seen.documents_head if seen else snapshot.head
        if since != snapshot.head == _checked_at(snapshot):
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
    head = git.text("log", "-1", "--format=%h%x00%s", "HEAD", "--").partition("\0")[::2]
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
            named = (commit.short, commit.subject) if commit else head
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
