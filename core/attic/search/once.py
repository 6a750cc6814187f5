"""One question from a short-lived process. Each follows the files first."""

from __future__ import annotations

from collections.abc import Sequence

from attic.errors import InvalidInput
from attic.search.query import Query
from attic.search.results import Hit, Results
from attic.search.searcher import Searcher
from attic.search.sources import sibling_worktrees
from attic.search.updating import Progress
from attic.store.layout import Store
from attic.store.reading import require_key


def search(
    store: Store,
    query: Query | str,
    *,
    limit: int | None = 20,
    others: Sequence[Store] = (),
    worktrees: bool = True,
    facets: bool = False,
    progress: Progress | None = None,
) -> Results:
    """The best `limit` matches in the store, its sibling worktrees and the `others`."""
    if limit is not None and limit < 0:
        raise InvalidInput(f"The limit is {limit}. Give 0 or more.")
    if not (others or store.exists() or (worktrees and sibling_worktrees(store))):
        store.require()
    searcher = _refreshed([store, *others], worktrees, progress)
    ranking = searcher.search(query)
    hits = tuple(map(ranking.hit, ranking.ids[:limit]))
    counts = ranking.facets() if facets else None
    return Results(len(ranking.ids), hits, ranking.correction, counts, searcher.warnings)


def related(
    store: Store,
    name: str,
    *,
    limit: int = 5,
    others: Sequence[Store] = (),
    worktrees: bool = True,
    progress: Progress | None = None,
) -> list[Hit]:
    """Notes on the same subject as the named one. Raises NotFound."""
    key = require_key(store, name)
    return _refreshed([store, *others], worktrees, progress).related(key, limit)


def duplicates(store: Store, title: str, body: str, *, exclude_key: str | None = None) -> list[Hit]:
    """Up to three notes of this store that probably say the same, the likeliest first."""
    return _refreshed([store]).duplicates(title, body, exclude_key) if store.exists() else []


def _refreshed(
    stores: Sequence[Store], worktrees: bool = False, progress: Progress | None = None
) -> Searcher:
    searcher = Searcher(stores, worktrees=worktrees)
    searcher.refresh(progress=progress)
    return searcher
