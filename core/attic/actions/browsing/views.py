"""Which notes each view lists and in what order, and the counts beside them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

from attic.catalog.entry import Entry, by_date, shown
from attic.catalog.snapshot import Snapshot
from attic.freshness.citation import folders_of, is_within, tidy_path
from attic.freshness.verdict import Verdict
from attic.store.documents import is_instructions
from attic.store.fields import KINDS
from attic.store.index_files import read_decision
from attic.store.layout import DECISIONS
from attic.text.dates import read_date
from attic.text.naming import with_parents

Snapshots = Mapping[str, Snapshot]
"""By project folder."""

_TONE_ORDER = {"good": 0, "warning": 1, "danger": 2}
SORTS = ("relevance", "date", "title", "urgency")


class View(NamedTuple):
    """A `value` goes with kind, tag and badge. With code it is a path, with documents a badge."""

    name: str
    value: str = ""


ALL = View("all")
DOCUMENTS = View("documents")


class Badge(NamedTuple):
    label: str
    tone: str
    urgency: int
    """Sorts the most urgent first."""


UNCHECKED = Badge("Unchecked", "neutral", 1000)


def badge_of(entry: Entry) -> Badge:
    return _badge(entry.status, entry.cause)


@cache
def _badge(status: str, cause: str) -> Badge:
    verdict = Verdict(status, cause, "")
    return Badge(verdict.label, verdict.tone, verdict.urgency) if status else UNCHECKED


def newest_first(snapshots: Snapshots) -> list[Entry]:
    lists = [snapshot.newest_first for snapshot in snapshots.values()]
    if len(lists) == 1:
        return lists[0]
    return sorted((entry for each in lists for entry in each), key=by_date, reverse=True)


def documents_of(snapshots: Snapshots) -> dict[str, Snapshot]:
    return {folder: each.documents or Snapshot() for folder, each in snapshots.items()}


def documents_in(snapshots: Snapshots) -> list[Entry]:
    """What agents load comes first, and then what is nearest the top of the project."""
    entries = (e for each in documents_of(snapshots).values() for e in each.entries.values())
    return sorted(entries, key=lambda e: (not is_instructions(e.key), e.key.count("/"), e.key))


def within(view: View, entries: Iterable[Entry], snapshots: Snapshots) -> list[Entry]:
    """Those of `entries` that belong in the view. Most views list no archived note."""
    if view.name == "archive":
        return [entry for entry in entries if entry.archived]
    if view.name == "uncommitted":
        own = (entry for entry in entries if entry.project in snapshots)
        return [entry for entry in own if entry.key in snapshots[entry.project].uncommitted]
    live = [entry for entry in entries if not entry.archived]
    if view.name == "code":
        inside, around = citing(view.value, live)
        return inside + around

    def needs_attention(entry: Entry) -> bool:
        return (
            entry.project in snapshots and entry.key in snapshots[entry.project].needing_attention
        )

    tests: dict[str, Callable[[Entry], bool]] = {
        "pinned": lambda entry: entry.pinned,
        "decisions": lambda entry: entry.kind == "decision" or bool(entry.why),
        "kind": lambda entry: entry.kind == view.value,
        "tag": lambda entry: view.value in with_parents(entry.tags),
        "badge": lambda entry: badge_of(entry).label == view.value,
        "documents": lambda e: e.is_document and view.value in ("", badge_of(e).label),
        "review": needs_attention,
    }
    return list(filter(tests[view.name], live)) if view.name in tests else live


def cited_paths(entry: Entry) -> tuple[str, ...]:
    """With those to which its code has moved."""
    return (*map(tidy_path, entry.files), *entry.moved_to)


def citing(path: str, entries: Iterable[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Those that cite the path or something in it, and those that only cite a folder above it."""
    path = path or "."
    above = {".", *folders_of(path)}
    is_inside = cache(lambda cited: is_within(cited, path))
    inside, around = [], []
    for entry in entries:
        if any(map(is_inside, paths := cited_paths(entry))):
            inside.append(entry)
        elif not above.isdisjoint(paths):
            around.append(entry)
    return inside, around


def ordered(entries: list[Entry], sort: str, *, ranked: bool) -> list[Entry]:
    """`entries` come best match first if `ranked`, else newest first. Ties keep that order."""
    if sort == "title":
        return sorted(entries, key=lambda entry: entry.title.casefold())
    if sort == "urgency":
        return sorted(entries, key=lambda entry: badge_of(entry).urgency)
    if sort == "date":
        return sorted(entries, key=by_date, reverse=True) if ranked else entries
    # With nothing searched for, what the user pinned is what is most relevant.
    pinned = [] if ranked else [entry for entry in entries if entry.pinned]
    return pinned + [entry for entry in entries if not entry.pinned] if pinned else entries


def listed(view: View, sort: str, snapshots: Snapshots) -> list[Entry]:
    if view.name == DOCUMENTS.name:
        return ordered(within(view, documents_in(snapshots), snapshots), sort, ranked=True)
    entries = newest_first(snapshots)
    entries = documents_in(snapshots) + entries if view.name == "review" else entries
    return ordered(within(view, entries, snapshots), sort, ranked=False)


def with_open_tasks(snapshots: Snapshots) -> list[Entry]:
    """Pinned first, then newest. What a retired note left undone is no task."""
    return ordered(list(filter(_has_tasks, newest_first(snapshots))), SORTS[0], ranked=False)


def _has_tasks(entry: Entry) -> bool:
    return bool(entry.open_tasks) and not (entry.archived or entry.successor)


def timeline(snapshots: Snapshots) -> list[Entry]:
    """Newest first, each with the date and `why` of its line. See `has_note`."""
    found = [
        entry for project, snapshot in snapshots.items() for entry in _decisions(project, snapshot)
    ]
    return sorted(found, key=by_date, reverse=True)


def has_note(entry: Entry) -> bool:
    """False for a logged decision whose note is gone, or has been given another title."""
    return not entry.key.startswith(DECISIONS)


def _decisions(project: str, snapshot: Snapshot) -> list[Entry]:
    # Later entries win, so a live decision is preferred to anything else of the same title.
    notes = sorted(snapshot.entries.values(), key=lambda e: (not e.archived, e.kind == "decision"))
    by_title = {entry.title: entry for entry in notes}
    by_reason = {(entry.date, entry.why): entry for entry in notes if entry.why}
    logged = []
    for place, line in enumerate(dict.fromkeys(snapshot.decisions)):
        when, title, why = map(shown, read_decision(line))
        date = read_date(when) or ""
        note = by_title.get(title) or by_reason.get((date, why))
        note = note or Entry(project, f"{DECISIONS}#{place}", "", "", title, kind="decision")
        logged.append(note._replace(date=date, why=why, modified=place))
    keys = {entry.key for entry in logged}
    unlogged = (e for e in notes if e.kind == "decision" and not e.archived and e.key not in keys)
    return [*logged, *unlogged]


@dataclass(frozen=True, slots=True)
class Figures:
    """Archived notes count only as such."""

    live: int = 0
    archived: int = 0
    pinned: int = 0
    attention: int = 0
    """Without those that are snoozed."""
    unreadable: int = 0
    tasks: int = 0
    kinds: tuple[tuple[str, int], ...] = ()
    """Those in use, in their usual order."""
    tags: tuple[tuple[str, int], ...] = ()
    """The most used first. A parent counts the notes of the tags below it."""
    badges: tuple[tuple[Badge, int], ...] = ()
    """One for each wording: good, warning, danger, then neutral."""
    documents: int = 0
    document_badges: tuple[tuple[Badge, int], ...] = ()


def count(snapshots: Snapshots) -> Figures:
    live = [e for each in snapshots.values() for e in each.entries.values() if not e.archived]
    documents = [e for each in documents_of(snapshots).values() for e in each.entries.values()]
    kinds = Counter([entry.kind for entry in live])
    tags = Counter(chain.from_iterable([with_parents(entry.tags) for entry in live]))
    return Figures(
        live=len(live),
        archived=sum(len(snapshot.entries) for snapshot in snapshots.values()) - len(live),
        pinned=sum([entry.pinned for entry in live]),
        attention=sum(len(snapshot.needing_attention) for snapshot in snapshots.values()),
        unreadable=sum(len(snapshot.unreadable) for snapshot in snapshots.values()),
        tasks=sum([e.open_tasks for e in live if e.open_tasks and _has_tasks(e)]),
        kinds=tuple((kind, kinds[kind]) for kind in KINDS if kinds[kind]),
        tags=tuple(sorted(tags.items(), key=lambda pair: (-pair[1], pair[0]))),
        badges=_badges(live),
        documents=len(documents),
        document_badges=_badges(documents),
    )


def _badges(entries: Iterable[Entry]) -> tuple[tuple[Badge, int], ...]:
    worded: dict[str, tuple[Badge, int]] = {}
    for pair, number in Counter([(entry.status, entry.cause) for entry in entries]).most_common():
        badge = _badge(*pair)
        first, so_far = worded.get(badge.label, (badge, 0))
        worded[badge.label] = (first, so_far + number)
    return tuple(sorted(worded.values(), key=lambda pair: _TONE_ORDER.get(pair[0].tone, 3)))
