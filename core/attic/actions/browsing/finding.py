"""A search's ranking as the rows of a view."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, overload

from attic.actions.browsing.views import ALL, Snapshots, View, newest_first, ordered, within
from attic.catalog.entry import Address, Entry, shown
from attic.errors import AtticError
from attic.files import digest
from attic.store.document import Document
from attic.store.layout import Store
from attic.store.note import slug_of
from attic.store.reading import read_data
from attic.text.markdown.links import link_slug
from attic.text.matching import best_named

if TYPE_CHECKING:
    from attic.freshness.verdict import Verdict
    from attic.search.ranking import Ranking
    from attic.search.searcher import Searcher
    from attic.search.sources import Location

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
    borrowed: Mapping[str, Location] = field(default_factory=dict)
    """The sibling worktrees that lent notes, by folder."""

    @property
    def correction(self) -> str | None:
        return self.ranking.correction if self.ranking else None

    def facets(self) -> list[tuple[str, int]]:
        """Search terms that would narrow these rows, with how many each leaves. Largest first."""
        terms = Counter([f"kind:{entry.kind}" for entry in self.entries])
        terms.update([f"tag:{tag}" for entry in self.entries for tag in entry.tags])
        useful = (pair for pair in terms.most_common() if pair[1] < len(self.entries))
        return [pair for pair in useful if " " not in pair[0]][:_MOST_FACETS]

    def matches(self, entries: Iterable[Entry]) -> dict[Address, Match]:
        """Reads each note's file, so ask only for the rows in sight."""
        found = {}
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


def find(
    searcher: Searcher,
    stores: Sequence[Store],
    text: str,
    view: View,
    sort: str,
    catalogs: Snapshots,
) -> Found:
    """`stores` are the searcher's own, in its order."""
    from attic.search.query import Query

    query = Query.of(text, typing=True)
    badges = _Badges(searcher, stores, catalogs)
    ranking = searcher.search(query, badges)
    ranked = _Ranked(ranking, catalogs[str(stores[0].project)].entries, catalogs)
    rows: Sequence[Entry] = ranked
    if (view, sort) != (ALL, "relevance"):
        rows = ordered(_kept(view, list(ranked), catalogs), sort, ranked=True)
    return Found(rows, len(ranked) - len(rows), ranking, ranked.ids, ranked.borrowed)


def find_by_title(text: str, view: View, sort: str, catalogs: Snapshots) -> Found:
    """What there is to go on until the index is built."""
    entries = _kept(view, newest_first(catalogs), catalogs)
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


def _kept(view: View, entries: list[Entry], catalogs: Snapshots) -> list[Entry]:
    # A search of everything includes the archive, as on the command line.
    return entries if view == ALL else within(view, entries, catalogs)


def _from_card(project: str, ranking: Ranking, id: str) -> Entry:
    card = ranking.card(id)
    slug = slug_of(card.key)
    entry = Entry(project, card.key, slug, link_slug(slug), shown(card.title), shown(card.hook))
    entry = entry._replace(kind=card.kind, type=card.type or "", date=card.date)
    return entry._replace(tags=tuple(card.tags), pinned=card.pinned, archived=card.archived)


class _Ranked(Sequence[Entry]):
    """Entries looked up as they are asked for: thousands match a first letter, and ten are seen."""

    def __init__(self, ranking: Ranking, own: Mapping[str, Entry], catalogs: Snapshots) -> None:
        self._ranking, self._own, self._catalogs = ranking, own, catalogs
        self.ids: dict[Address, str] = {}
        self.borrowed: dict[str, Location] = {}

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
        catalog = self._catalogs.get(project)
        entry = catalog.entries.get(self._ranking.card(id).key) if catalog else None
        entry = entry or _from_card(project, self._ranking, id)
        self.ids[entry.address] = id
        return entry


class _Badges(Mapping[str, "Verdict"]):
    """Badges by search id, gathered only if the query asks `is:stale`."""

    def __init__(self, searcher: Searcher, stores: Sequence[Store], catalogs: Snapshots) -> None:
        self._searcher, self._stores, self._catalogs = searcher, stores, catalogs
        self._gathered: dict[str, Verdict] | None = None

    def __getitem__(self, id: str) -> Verdict:
        return self._all()[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def _all(self) -> dict[str, Verdict]:
        if self._gathered is None:
            self._gathered = {
                self._searcher.id_of(store, key): verdict
                for store in self._stores
                for key, entry in self._catalogs[str(store.project)].entries.items()
                if (verdict := entry.verdict)
            }
        return self._gathered
