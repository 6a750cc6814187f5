"""A search's ranking as the rows of a view."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, overload

from attic.actions.browsing.views import (
    ALL,
    DOCUMENTS,
    Snapshots,
    View,
    documents_in,
    newest_first,
    ordered,
    within,
)
from attic.catalog.entry import Address, Entry
from attic.errors import AtticError
from attic.files import digest
from attic.store.document import Document
from attic.store.layout import Store
from attic.store.reading import read_data
from attic.text.matching import best_named
from attic.text.naming import with_parents

if TYPE_CHECKING:
    from attic.search.ranking import Ranking
    from attic.search.results import Hit
    from attic.search.sources import NoteSource

Spans = tuple[tuple[int, int], ...]
_MOST_BY_TITLE = 200
_MOST_FACETS = 8
_BODIES_KEPT, _LONGEST_KEPT = 256, 20_000


class Match(NamedTuple):
    title_spans: Spans
    snippet: str
    snippet_spans: Spans


@dataclass(frozen=True, slots=True)
class Found:
    entries: Sequence[Entry]
    elsewhere: int = 0
    """How many more notes match outside the view."""
    ranking: Ranking | None = None
    """None when only titles were searched."""
    ids: Mapping[Address, str] = field(default_factory=dict)
    """The ranking's id for each note whose id is not its key."""
    borrowed: Mapping[str, NoteSource] = field(default_factory=dict)
    """The sibling worktrees that lent notes, by folder."""
    documents: Found | None = None
    """Those at the end of `entries`. They have an index, and so a ranking, of their own."""

    def followed_by(self, documents: Found) -> Found:
        """Words are taken for misspelt only if neither the notes nor the documents have them."""
        if not documents.entries or (documents.correction and self.entries and not self.correction):
            return self
        if not self.entries or (self.correction and not documents.correction):
            return documents
        return replace(self, entries=_Joined(self.entries, documents.entries), documents=documents)

    @property
    def correction(self) -> str | None:
        return self.ranking.correction if self.ranking else None

    @property
    def by_meaning(self) -> bool:
        return bool(self.ranking and self.ranking.by_meaning)

    def facets(self) -> list[tuple[str, int]]:
        """Search terms that would narrow these rows, with how many each leaves. Largest first."""
        terms = Counter([f"kind:{entry.kind}" for entry in self.entries if not entry.is_document])
        terms.update([f"tag:{tag}" for entry in self.entries for tag in with_parents(entry.tags)])
        useful = (pair for pair in terms.most_common() if pair[1] < len(self.entries))
        return [pair for pair in useful if " " not in pair[0]][:_MOST_FACETS]

    def matches(self, entries: Iterable[Entry]) -> dict[Address, Match]:
        """Reads each note's file, so ask only for the rows in sight."""
        found = {}
        if self.documents:
            entries = list(entries)
            found = self.documents.matches(entry for entry in entries if entry.is_document)
            entries = [entry for entry in entries if not entry.is_document]
        for entry in entries if self.ranking else ():
            assert self.ranking
            id = self.ids.get(entry.address, entry.key)
            store = self.ranking.source(id).store
            hit = self.ranking.hit(
                id, _body(store, entry.key, entry.version) if entry.version else None
            )
            spans = tuple(hit.title_ranges) if hit.title == entry.title else ()
            found[entry.address] = Match(spans, hit.snippet, tuple(hit.snippet_ranges))
        return found


class SearchIndex:
    """Empty until it is refreshed. Any thread may do that while others search.

    Its hits have no verdicts: the window has those from its follower.
    """

    def __init__(self, stores: Sequence[Store]) -> None:
        from attic.search.searcher import Searcher, update_index

        self._stores = {store.project: store for store in stores}
        has_siblings = not stores[0].holds_documents
        self._searcher = searcher = Searcher(stores, resident=True, worktrees=has_siblings)
        self.refresh, self.warm_up = searcher.refresh, searcher.warm_up
        self.duplicates = partial(searcher.duplicates, judged=False)
        self.build: Callable[..., None] = partial(update_index, stores, worktrees=has_siblings)
        """For a worker process, when `refresh` finds too much to do."""

    def refresh_notes(self, project: Path, keys: Iterable[str]) -> None:
        if store := self._stores.get(project):
            self._searcher.refresh_notes(keys, store)

    def embed_for(self, seconds: float) -> int | None:
        """Returns how many notes still lack their vectors, or None without the model."""
        self._searcher.embed(seconds=seconds)
        return self._searcher.unembedded() if self._searcher.has_model else None

    def find(
        self, text: str, view: View, sort: str, snapshots: Snapshots, *, meaning: bool = False
    ) -> Found:
        from attic.search.query import Query

        searcher, stores = self._searcher, [*self._stores.values()]
        query = Query.of(text, typing=True)
        own = judged = snapshots[str(stores[0].project)].entries
        if query.filters and stores[1:]:
            judged = {
                searcher.id_of(store, key): entry
                for store in stores
                for key, entry in snapshots[str(store.project)].entries.items()
            }
        ranking = searcher.search(query, judged, meaning=meaning)
        ranked = _Ranked(ranking, own, snapshots)
        rows: Sequence[Entry] = ranked
        if (view, sort) != (ALL, "relevance"):
            rows = ordered(_kept(view, list(ranked), snapshots), sort, ranked=True)
        return Found(rows, len(ranked) - len(rows), ranking, ranked.ids, ranked.borrowed)

    def related(self, project: Path, key: str) -> list[Hit]:
        id = self._searcher.id_of(self._stores[project], key)
        return self._searcher.related(id, judged=False)


def find_by_title(text: str, view: View, sort: str, snapshots: Snapshots) -> Found:
    """What there is to go on until the index is built."""
    documents = documents_in(snapshots) if view.name in (ALL.name, DOCUMENTS.name) else []
    entries = _kept(view, newest_first(snapshots) + documents, snapshots)
    places = best_named(text, [entry.title.casefold() for entry in entries], _MOST_BY_TITLE)
    return Found(ordered([entries[place] for place in places], sort, ranked=True))


@lru_cache(_BODIES_KEPT)
def _body(store: Store, key: str, version: str) -> str | None:
    """While a word is typed, the same few notes stay on top. None leaves it to the ranking."""
    try:
        data = read_data(store, key)
    except AtticError:
        return None
    is_kept = len(data) < _LONGEST_KEPT and digest(data) == version
    return Document.from_bytes(data).body if is_kept else None


def _kept(view: View, entries: list[Entry], snapshots: Snapshots) -> list[Entry]:
    # A search of everything includes the archive, as on the command line.
    return entries if view == ALL else within(view, entries, snapshots)


class _Joined(Sequence[Entry]):
    """Leaves the first part as lazy as it is."""

    def __init__(self, first: Sequence[Entry], second: Sequence[Entry]) -> None:
        self._first, self._second = first, second

    def __len__(self) -> int:
        return len(self._first) + len(self._second)

    def __iter__(self) -> Iterator[Entry]:
        return chain(self._first, self._second)

    @overload
    def __getitem__(self, at: int) -> Entry: ...
    @overload
    def __getitem__(self, at: slice) -> list[Entry]: ...
    def __getitem__(self, at: int | slice) -> Entry | list[Entry]:
        if isinstance(at, slice):
            return [self[place] for place in range(len(self))[at]]
        at, size = range(len(self))[at], len(self._first)
        return self._first[at] if at < size else self._second[at - size]


class _Ranked(Sequence[Entry]):
    """Entries looked up as they are asked for: thousands match a first letter, and ten are seen."""

    def __init__(self, ranking: Ranking, own: Mapping[str, Entry], snapshots: Snapshots) -> None:
        self._ranking, self._own, self._snapshots = ranking, own, snapshots
        self.ids: dict[Address, str] = {}
        self.borrowed: dict[str, NoteSource] = {}

    def __len__(self) -> int:
        return len(self._ranking.ids)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self[:])

    @overload
    def __getitem__(self, at: int) -> Entry: ...
    @overload
    def __getitem__(self, at: slice) -> list[Entry]: ...
    def __getitem__(self, at: int | slice) -> Entry | list[Entry]:
        ids, own = self._ranking.ids, self._own.get
        if isinstance(at, slice):
            return [own(id) or self._other(id) for id in ids[at]]
        return own(ids[at]) or self._other(ids[at])

    def _other(self, id: str) -> Entry:
        source = self._ranking.source(id)
        project = str(source.store.project)
        if source.branch is not None:
            self.borrowed[project] = source
        snapshot = self._snapshots.get(project)
        unchecked = self._ranking.entry(id)
        entry = snapshot.entries.get(unchecked.key, unchecked) if snapshot else unchecked
        self.ids[entry.address] = id
        return entry
