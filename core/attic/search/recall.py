"""The notes to hand to someone who will take the first as the answer."""

from __future__ import annotations

from attic.search.query import Query
from attic.search.ranking import Ranking
from attic.search.searcher import Searcher
from attic.store.layout import Store

_CONSIDERED = 50
_LEAST_SHARE = 0.4
_ENOUGH_WORDS = 6
"""No note holds most of a long question. A word in a title, tag or path counts twice."""


def best_matches(store: Store, words: str, limit: int) -> list[str]:
    """Keys of this store, archive included. Filler, exclusions or a stray word name no note."""
    query = Query.of(words)
    if not query.has_words and not query.filters:
        return []
    searcher = Searcher([store], worktrees=False)
    searcher.refresh()
    ranking = searcher.search(query)
    if not query.has_words:
        return ranking.ids[:limit]
    considered = [] if ranking.only_filler else ranking.ids[: max(limit, _CONSIDERED)]
    return [id for id in considered if _answers(ranking, id)][:limit]


def _answers(ranking: Ranking, id: str) -> bool:
    share, words = ranking.coverage(id)
    return share >= _LEAST_SHARE or words >= _ENOUGH_WORDS
