"""Narrows notes by their cards, and counts what they could be narrowed by."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain

from attic.search.analysis import fold
from attic.search.corpus import Corpus
from attic.search.query import Filter
from attic.search.segment import Card
from attic.text.naming import clean_tag

Facets = Mapping[str, Mapping[str, int]]
_Test = Callable[[Card], bool]


def passing(
    corpus: Corpus, ids: set[str], group: Sequence[Filter], stale: Collection[str]
) -> set[str]:
    """Those of the notes that pass any filter of the group."""
    kept: set[str] = set()
    for one in group:
        having = corpus.having((one.field, *one.values), _test(one))
        if one.asks_about("stale"):
            having = having.union(stale)
        kept |= ids - having if one.negated else ids & having
    return kept


def count_facets(cards: Sequence[Card], stale: int | None) -> Facets:
    states = Counter(
        pinned=sum(card.pinned for card in cards),
        archived=sum(card.archived for card in cards),
        stale=stale or 0,
    )
    counts = {
        "kind": Counter(card.kind for card in cards),
        "tag": Counter(chain.from_iterable(card.tags for card in cards)),
        "type": Counter(card.type for card in cards if card.type),
        "file": Counter(chain.from_iterable(card.files for card in cards)),
        "is": +states,
    }
    return {
        field: dict(sorted(counter.items(), key=lambda item: (-item[1], item[0])))
        for field, counter in counts.items()
    }


def _test(one: Filter) -> _Test:
    values = one.values
    tags = {fold(value) for value in values}
    is_tag = cache(lambda tag: fold(clean_tag(tag)) in tags)
    is_file = cache(lambda path: any(_names_file(value, path) for value in values))
    tests: dict[str, _Test] = {
        "kind": lambda card: card.kind in values,
        "type": lambda card: card.type in values,
        "tag": lambda card: any(map(is_tag, card.tags)),
        "file": lambda card: any(map(is_file, card.files)),
        "before": lambda card: "" < card.date < max(values),
        "after": lambda card: card.date >= min(values),
        "is": lambda card: (
            (card.pinned and "pinned" in values) or (card.archived and "archived" in values)
        ),
    }
    return tests[one.field]


def _names_file(wanted: str, cited: str) -> bool:
    """Whole components of the cited path, a file inside a cited folder, or a glob."""
    wanted, cited = fold(wanted).strip("/"), fold(cited).replace("\\", "/").strip("/")
    if f"/{wanted}/" in f"/{cited}/" or wanted.startswith(f"{cited}/"):
        return True
    return ("*" in wanted or "?" in wanted) and fnmatchcase(f"/{cited}", f"*/{wanted}")
