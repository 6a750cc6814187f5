"""The notes to hand to someone who will take the first as the answer."""

from __future__ import annotations

from attic.search.query import Query
from attic.search.searcher import Searcher
from attic.store.layout import Store


def best_matches(store: Store, words: str, limit: int) -> list[str]:
    """Keys of this store, archive included. Filler alone, or exclusions alone, name no note."""
    query = Query.of(words)
    if not query.has_words and not query.filters:
        return []
    searcher = Searcher([store], worktrees=False)
    searcher.refresh()
    ranking = searcher.search(query)
    return [] if ranking.only_filler else ranking.ids[:limit]
