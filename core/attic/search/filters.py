"""Narrows notes by their entries, and counts what they could be narrowed by."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain

from attic.catalog.entry import Entry
from attic.freshness.verdict import Verdict
from attic.search.analysis import fold
from attic.search.corpus import Corpus
from attic.search.query import CAUSES, Filter
from attic.text.naming import clean_tag, with_parents

Facets = Mapping[str, Mapping[str, int]]
Judge = Callable[[Collection[str]], Mapping[str, Entry]]
"""Given some ids, their entries with verdicts. It may omit those that no filter asks for."""
_Test = Callable[[Entry], bool]


def narrowed(
    corpus: Corpus, ids: set[str], groups: Sequence[Sequence[Filter]], judge: Judge
) -> set[str]:
    """Those of the notes that pass a filter of each group."""
    judged: Mapping[str, Entry] | None = None
    # Judging is the slow test, so it sees only the notes that passed the others.
    for group in sorted(groups, key=_needs_verdicts):
        if judged is None and _needs_verdicts(group):
            judged = judge(ids)
        ids = set().union(*(_passing(corpus, ids, one, judged or {}) for one in group))
    return ids


def _needs_verdicts(group: Sequence[Filter]) -> bool:
    return any(one.field == "file" or any(map(one.asks_about, ("stale", *CAUSES))) for one in group)


def _passing(corpus: Corpus, ids: set[str], one: Filter, judged: Mapping[str, Entry]) -> set[str]:
    test = _test(one)
    having = corpus.having((one.field, *one.values), test, ids)
    if causes := set(filter(one.asks_about, CAUSES)):
        having = having.union(id for id in ids if (e := judged.get(id)) and e.cause in causes)
    if one.asks_about("stale"):
        having = having.union(stale_among(ids, judged))
    elif one.field == "file":
        moved = ((id, entry) for id, entry in judged.items() if entry.moved_to)
        having = having.union(id for id, e in moved if test(e._replace(files=e.moved_to)))
    return ids - having if one.negated else ids & having


def stale_among(ids: Iterable[str], judged: Mapping[str, Entry]) -> list[str]:
    return [id for id in ids if (e := judged.get(id)) and _needs_attention(e.status, e.cause)]


@cache
def _needs_attention(status: str, cause: str) -> bool:
    return bool(status) and Verdict(status, cause, "").needs_attention


def count_facets(entries: Sequence[Entry], stale: int) -> Facets:
    states = Counter(
        pinned=sum(entry.pinned for entry in entries),
        archived=sum(entry.archived for entry in entries),
        stale=stale,
    )
    counts = {
        "kind": Counter(entry.kind for entry in entries),
        "tag": Counter(chain.from_iterable(with_parents(entry.tags) for entry in entries)),
        "type": Counter(entry.type for entry in entries if entry.type),
        "file": Counter(chain.from_iterable(entry.files for entry in entries)),
        "is": +states,
    }
    return {
        field: dict(sorted(counter.items(), key=lambda item: (-item[1], item[0])))
        for field, counter in counts.items()
    }


def _test(one: Filter) -> _Test:
    values = one.values
    tags = set(map(_tag_key, values))
    is_tag = cache(lambda tag: _tag_key(clean_tag(tag)) in tags)
    is_file = cache(lambda path: any(_names_file(value, path) for value in values))
    tests: dict[str, _Test] = {
        "kind": lambda entry: entry.kind in values,
        "type": lambda entry: entry.type in values,
        "tag": lambda entry: any(map(is_tag, with_parents(entry.tags))),
        "file": lambda entry: any(map(is_file, entry.files)),
        "before": lambda entry: "" < entry.date < max(values),
        "after": lambda entry: entry.date >= min(values),
        "is": lambda entry: (
            (entry.pinned and "pinned" in values) or (entry.archived and "archived" in values)
        ),
    }
    return tests[one.field]


def _tag_key(tag: str) -> str:
    """Earlier releases saved `ci/cd` as `ci-cd`, and keyboards differ in an emoji's selector."""
    return fold(tag).replace("/", "-").replace("\ufe0f", "")


def _names_file(wanted: str, cited: str) -> bool:
    """Whole components of the cited path, a file inside a cited folder, or a glob."""
    wanted, cited = fold(wanted).strip("/"), fold(cited).replace("\\", "/").strip("/")
    if f"/{wanted}/" in f"/{cited}/" or wanted.startswith(f"{cited}/"):
        return True
    return ("*" in wanted or "?" in wanted) and fnmatchcase(f"/{cited}", f"*/{wanted}")
