"""One project's entries and badges, in memory. Nothing here touches the disk."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from operator import attrgetter

from attic.actions.browsing.marks import Badge, Mark
from attic.actions.browsing.survey import Survey
from attic.catalog.entry import Entry, by_date
from attic.store.layout import ARCHIVE, ITEMS
from attic.text.markdown.links import link_slug


class Catalog:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.marks: dict[str, Mark] = {}
        self.snoozed: frozenset[str] = frozenset()
        self.unreadable: tuple[str, ...] = ()
        self.decisions: tuple[str, ...] = ()
        """The lines of DECISIONS.md."""
        self._newest_first: list[Entry] | None = None
        self._linking: list[Entry] | None = None

    def apply(self, survey: Survey, spared: Collection[str] = ()) -> bool:
        """Returns whether anything changed. `spared` keys are known better than the survey does."""
        before = (self.unreadable, self.decisions)
        changed = {e.key: e for e in survey.changed if e.key not in spared}
        removed = [key for key in survey.removed if key in self.entries and key not in spared]
        differs = bool(removed) or any(self.entries.get(key) != e for key, e in changed.items())
        self.entries.update(changed)
        for key in removed:
            del self.entries[key]
            self.marks.pop(key, None)
        if survey.unreadable is not None:
            self.unreadable = survey.unreadable
        if survey.decisions is not None:
            self.decisions = survey.decisions
        if differs:
            self._newest_first = self._linking = None
        return differs or before != (self.unreadable, self.decisions)

    def mark(self, marks: Mapping[str, Mark]) -> bool:
        """Takes the marks that are about a note as it is now; returns whether any was news."""
        entries, known = self.entries, self.marks
        news = {
            key: mark
            for key, mark in marks.items()
            if (entry := entries.get(key)) and entry.version == mark.version
            if known.get(key) != mark
        }
        known.update(news)
        return bool(news)

    def badge(self, key: str) -> Badge | None:
        """The last one known: it stays while a changed note is judged again."""
        mark = self.marks.get(key)
        return mark.badge if mark else None

    def needs_attention(self, key: str) -> bool:
        mark = self.marks.get(key)
        return mark is not None and mark.badge.needs_attention and key not in self.snoozed

    def unjudged(self, keys: Iterable[str] | None = None) -> list[str]:
        """Those of `keys`, or of all, with no verdict on the note as it is now."""
        entries, marks = self.entries, self.marks
        return [
            key
            for key in (entries if keys is None else keys)
            if (entry := entries.get(key))
            if not (mark := marks.get(key)) or not mark.packed or mark.version != entry.version
        ]

    def newest_first(self) -> list[Entry]:
        if self._newest_first is None:
            self._newest_first = sorted(self.entries.values(), key=by_date, reverse=True)
        return self._newest_first

    def find(self, target: str) -> Entry | None:
        """The note that a link names: the live one, else the archived."""
        name = link_slug(target)
        if exact := self.entries.get(f"{ITEMS}/{target}.md"):
            return exact
        if exact := self.entries.get(f"{ITEMS}/{name}.md"):
            return exact
        named = [entry for entry in self.entries.values() if entry.name == name]
        return min(named, key=lambda entry: entry.key.startswith(ARCHIVE), default=None)

    def backlinks(self, key: str, slug: str) -> list[Entry]:
        name = link_slug(slug)
        if self._linking is None:
            self._linking = [entry for entry in self.newest_first() if entry.links]
        linking = (entry for entry in self._linking if name in entry.links)
        return sorted((entry for entry in linking if entry.key != key), key=attrgetter("archived"))

    def cited(self) -> set[str]:
        """The paths that live notes cite, and those to which cited code has moved."""
        moved = {path for mark in self.marks.values() for path in mark.moved_to}
        return moved | {path for entry in self._live() for path in entry.files}

    def citing(self, paths: frozenset[str]) -> set[str]:
        moved = {key for key, mark in self.marks.items() if not paths.isdisjoint(mark.moved_to)}
        return moved | {entry.key for entry in self._live() if not paths.isdisjoint(entry.files)}

    def _live(self) -> Iterable[Entry]:
        return (entry for entry in self.entries.values() if not entry.archived)
