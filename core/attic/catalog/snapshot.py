"""A project's notes and verdicts at one moment. It never changes, so any thread may read it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from attic.catalog.entry import Entry, by_date
from attic.freshness.review import quiet_sources
from attic.store.layout import DOCUMENT, ITEMS
from attic.store.link_targets import link_targets
from attic.store.note import Note
from attic.store.reading import Unreadable
from attic.text.markdown.links import link_slug


@dataclass(frozen=True)
class Snapshot:
    entries: Mapping[str, Entry] = field(default_factory=dict)
    in_review: tuple[str, ...] = ()
    """Keys, the most urgent first."""
    snoozed: Mapping[str, float] = field(default_factory=dict)
    """By key, when each snooze that still holds will end."""
    unreadable: tuple[Unreadable, ...] = ()
    decisions: tuple[str, ...] = ()
    """The lines of DECISIONS.md."""
    head: str = ""
    branch: str = ""
    """Empty without git."""
    uncommitted: frozenset[str] = frozenset()
    """Keys. It takes git to know them, so they are filled in by whoever lists them."""
    loaded: bool = False
    first_rows: tuple[Entry, ...] = ()
    """Until then, the pinned and newest notes of a large store as last seen, unchecked."""
    exists: bool = True
    problem: str = ""
    """Why the store cannot be read, if it cannot."""
    documents: Snapshot | None = None
    """Of the project's own documents. They are followed once the notes have been judged."""

    def entry(self, key: str) -> Entry | None:
        """A note's, or a document's."""
        return self.holding(key).entries.get(key)

    def holding(self, key: str) -> Snapshot:
        return self.documents if self.documents and key.startswith(DOCUMENT) else self

    @property
    def is_judged(self) -> bool:
        return self.loaded and not self.unchecked

    @property
    def awaits_documents(self) -> bool:
        """Whether some of them may have yet to be checked."""
        documents = self.documents
        return not (self.problem or (documents and (documents.problem or documents.is_judged)))

    @cached_property
    def quiet_documents(self) -> set[str]:
        """The keys of those for which an imported copy is asking."""
        copies = (entry for entry in self.entries.values() if entry.source and not entry.archived)
        return quiet_sources((entry.source, entry.verdict) for entry in copies)

    @cached_property
    def newest_first(self) -> list[Entry]:
        return sorted(self.entries.values(), key=by_date, reverse=True)

    @cached_property
    def unchecked(self) -> int:
        return sum(not entry.status for entry in self.entries.values())

    @cached_property
    def needing_attention(self) -> frozenset[str]:
        """The keys that the sidebar, the Overview and the tray count. A snoozed note is not."""
        awake = (self.entries.get(key) for key in self.in_review if key not in self.snoozed)
        own = frozenset(entry.key for entry in awake if entry and entry.is_counted)
        return own | self.outdated_documents

    @property
    def outdated_documents(self) -> frozenset[str]:
        """Those among `needing_attention`.

        Not cached, since each of the two reads the other. Python 3.11 has one lock for each cached
        property, so the window and the tray would take them in opposite orders, and hang.
        """
        outdated = self.documents.needing_attention if self.documents else frozenset()
        return outdated and outdated - self.quiet_documents

    def find(self, target: str) -> Entry | None:
        """The note that a link names, by its slug, a former slug, its title or an alias."""
        name = link_slug(target)
        for slug in (target, name):
            if exact := self.entries.get(f"{ITEMS}/{slug}.md"):
                return exact
        if name not in self._found:
            named = [
                entry
                for entry in self.entries.values()
                if name in (entry.name, entry.title_name)
                or name in entry.former_slugs
                or (entry.aliases and name in entry.alias_names)
            ]
            self._found[name] = link_targets(named).get(name)
        return self._found[name]

    def backlinks(self, note: Note | Entry) -> list[Entry]:
        names = {note.name, note.title_name, *note.former_slugs, *note.alias_names}

        def leads_here(name: str) -> bool:
            return name == note.name or (self.find(name) or note).key == note.key

        linking = (
            entry
            for entry in self._linking
            if not names.isdisjoint(entry.links) and entry.key != note.key
            if any(map(leads_here, names.intersection(entry.links)))
        )
        return sorted(linking, key=attrgetter("archived"))

    def rewritten_since(self, earlier: Snapshot) -> list[str]:
        """The keys of the notes whose text came, went or changed."""
        old = earlier.entries
        differing = [
            key
            for key, entry in self.entries.items()
            if (was := old.get(key)) is not entry
            if not was or (was.version, was.hook) != (entry.version, entry.hook)
        ]
        return [*differing, *(old.keys() - self.entries.keys())]

    @cached_property
    def _found(self) -> dict[str, Entry | None]:
        return {}

    @cached_property
    def _linking(self) -> list[Entry]:
        return [entry for entry in self.newest_first if entry.links]
