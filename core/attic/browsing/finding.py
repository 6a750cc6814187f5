"""A search's ranking as the rows of a view."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, cast

from attic.browsing.entry import Address, Entry, shown
from attic.browsing.jumping import best_named
from attic.browsing.marks import Badge
from attic.browsing.views import ALL, Catalogs, View, newest_first, ordered, within
from attic.store.layout import Store
from attic.store.links import link_slug
from attic.store.note import slug_of

if TYPE_CHECKING:
    from attic.freshness.verdict import Verdict
    from attic.search.ranking import Ranking
    from attic.search.searcher import Searcher
    from attic.search.sources import Source

Spans = tuple[tuple[int, int], ...]
_MOST_BY_TITLE = 200
_MOST_FACETS = 8


class Match(NamedTuple):
    title_spans: Spans
    snippet: str
    snippet_spans: Spans


@dataclass(frozen=True, slots=True)
class Found:
    entries: list[Entry]
    elsewhere: int = 0
    """How many more notes match outside the view."""
    ranking: Ranking | None = None
    """None when only titles were searched."""
    ids: Mapping[Address, str] = field(default_factory=dict)
    """The ranking's id for each note whose id is not its key."""
    borrowed: Mapping[str, Source] = field(default_factory=dict)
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
            hit = self.ranking.hit(self.ids.get(entry.address, entry.key))
            spans = tuple(hit.title_ranges) if hit.title == entry.title else ()
            found[entry.address] = Match(spans, hit.snippet, tuple(hit.snippet_ranges))
        return found


def find(
    searcher: Searcher,
    stores: Sequence[Store],
    text: str,
    view: View,
    sort: str,
    catalogs: Catalogs,
) -> Found:
    """`stores` are the searcher's own, in its order."""
    from attic.search.query import Query

    query = Query.of(text, typing=True)
    # A badge has all that the search asks of a verdict.
    badges = cast("Mapping[str, Verdict]", _Badges(searcher, stores, catalogs))
    ranking = searcher.search(query, badges)
    own = catalogs[str(stores[0].project)].entries
    entries: list[Entry] = []
    ids: dict[Address, str] = {}
    borrowed: dict[str, Source] = {}
    for id in ranking.ids:
        if not (entry := own.get(id)):
            source = ranking.source(id)
            project = str(source.store.project)
            if source.branch is not None:
                borrowed[project] = source
                entry = _borrowed(project, ranking, id)
            elif not (entry := catalogs[project].entries.get(ranking.card(id).key)):
                continue
            ids[entry.address] = id
        entries.append(entry)
    kept = _kept(view, entries, catalogs)
    rows = ordered(kept, sort, catalogs, ranked=True)
    return Found(rows, len(entries) - len(kept), ranking, ids, borrowed)


def find_by_title(text: str, view: View, sort: str, catalogs: Catalogs) -> Found:
    """What there is to go on until the index is built."""
    entries = _kept(view, newest_first(catalogs), catalogs)
    places = best_named(text, [entry.title.casefold() for entry in entries], _MOST_BY_TITLE)
    return Found(ordered([entries[place] for place in places], sort, catalogs, ranked=True))


def _kept(view: View, entries: list[Entry], catalogs: Catalogs) -> list[Entry]:
    # A search of everything includes the archive, as on the command line.
    return entries if view == ALL else within(view, entries, catalogs)


def _borrowed(project: str, ranking: Ranking, id: str) -> Entry:
    card = ranking.card(id)
    slug = slug_of(card.key)
    entry = Entry(project, card.key, slug, link_slug(slug), shown(card.title), shown(card.hook))
    entry = entry._replace(kind=card.kind, type=card.type or "", date=card.date)
    return entry._replace(tags=tuple(card.tags), pinned=card.pinned, archived=card.archived)


class _Badges(Mapping[str, Badge]):
    """Badges by search id, gathered only if the query asks `is:stale`."""

    def __init__(self, searcher: Searcher, stores: Sequence[Store], catalogs: Catalogs) -> None:
        self._searcher, self._stores, self._catalogs = searcher, stores, catalogs
        self._gathered: dict[str, Badge] | None = None

    def __getitem__(self, id: str) -> Badge:
        return self._all()[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def _all(self) -> dict[str, Badge]:
        if self._gathered is None:
            self._gathered = {
                self._searcher.id_of(store, key): mark.badge
                for store in self._stores
                for key, mark in dict(self._catalogs[str(store.project)].marks).items()
            }
        return self._gathered
