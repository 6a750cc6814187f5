"""Finding notes from a short-lived process. Each function follows the catalog first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from attic.actions.group import Bound, Group
from attic.actions.recall import Recalled, read_judged
from attic.errors import InvalidInput, StorageError
from attic.freshness.verdict import Verdict
from attic.progress import Progress
from attic.search.query import CAUSES, FIELDS, STATES, Query
from attic.search.results import Hit, Results
from attic.search.searcher import Searcher
from attic.search.sources import known_stores, sibling_worktrees
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import require_key

__all__ = ["FIELDS", "STATES", "Finder", "Hit", "Query", "Recalled", "Results"]


class Selection(NamedTuple):
    items: Sequence[tuple[Note, Verdict | None]]
    total: int
    """How many matched, whatever the limit."""
    warnings: list[str]
    """An unreadable file is always reported, since it might have matched."""


def search(
    store: Store,
    query: Query | str,
    *,
    limit: int | None = 20,
    all_projects: bool = False,
    worktrees: bool = True,
    facets: bool = False,
    progress: Progress | None = None,
) -> Results:
    """The best `limit` matches in the store and its sibling worktrees, with their verdicts."""
    if limit is not None and limit < 0:
        raise InvalidInput(f"The limit is {limit}. Give 0 or more.")
    stores = known_stores(store) if all_projects else [store]
    if not (stores[1:] or store.exists() or (worktrees and sibling_worktrees(store))):
        store.require()
    searcher = _refreshed(stores, worktrees, progress)
    ranking = searcher.search(query, meaning=True)
    counts = ranking.facets() if facets else None
    hits = tuple(ranking.hits(limit))
    total, warnings = len(ranking.ids), searcher.warnings
    return Results(total, hits, ranking.correction, counts, warnings, ranking.by_meaning)


def related(
    store: Store,
    name: str,
    *,
    limit: int = 5,
    all_projects: bool = False,
    worktrees: bool = True,
    progress: Progress | None = None,
) -> Results:
    """Notes on the same subject as the named one. Raises NotFound."""
    key, stores = require_key(store, name), known_stores(store) if all_projects else [store]
    hits = _refreshed(stores, worktrees, progress).related(key, limit)
    return Results(len(hits), tuple(hits))


def duplicates(store: Store, title: str, body: str, *, exclude_key: str | None = None) -> list[Hit]:
    """Up to three notes of this store that probably say the same, the likeliest first."""
    return _refreshed([store]).duplicates(title, body, exclude_key) if store.exists() else []


def select_notes(
    store: Store, query: Query, limit: int | None = None, *, freshness: bool = True
) -> Selection:
    """Best first, or newest first for a query without words. Reads no note past the limit."""
    store.require()
    searcher = _refreshed([store])
    needs_verdicts = freshness or any(map(query.asks_about, ("stale", *CAUSES)))
    keys = searcher.search(query, None if needs_verdicts else {}).ids
    return Selection(read_judged(store, keys[:limit], freshness), len(keys), [*searcher.warnings])


def embed(store: Store, progress: Progress | None = None) -> int:
    """Give each note its vector now, if the model is installed. Returns how many lacked one."""
    searcher = _refreshed([store], worktrees=True)
    missing = searcher.unembedded()
    if not searcher.embed(progress=progress):
        raise StorageError(
            f"Cannot save the vectors in {store.cache_dir}. Make room there, or make it writable."
        )
    return missing


def prepare(store: Store) -> None:
    """Bring the index up to date."""
    store.require()
    _refreshed([store])


def unembedded(store: Store) -> int:
    return _refreshed([store]).unembedded()


class Finder(Group):
    unembedded = Bound(unembedded)
    embed = Bound(embed)
    prepare = Bound(prepare)
    search = Bound(search)
    related = Bound(related)
    duplicates = Bound(duplicates)
    select = Bound(select_notes)


def _refreshed(
    stores: Sequence[Store], worktrees: bool = False, progress: Progress | None = None
) -> Searcher:
    searcher = Searcher(stores, worktrees=worktrees)
    searcher.refresh(progress=progress)
    return searcher
