"""The notes of one or more indexes as one corpus, scored with BM25."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import compress, repeat
from math import log
from operator import contains
from typing import NamedTuple

from attic.catalog.entry import Entry
from attic.search.index import TextIndex
from attic.search.lexicon import READY_PREFIX, Spelling, prefix_term
from attic.search.postings import BODY, FIELDS, HEAD, prefix_fields
from attic.search.segment import END_OF_NOTE, Segment, is_followed
from attic.search.sources import NoteSource
from attic.store.layout import Store

Scores = dict[str, float]
"""By a note's id: its key in the first source, and its whole path in any other."""

_TermsOf = Callable[[Segment], Collection[str]]

K1 = 1.2
B = {HEAD: 0.3, BODY: 0.75}
"""A head is long for its tags and paths, which make its title no less telling."""
WEIGHTS = {HEAD: 2.0, BODY: 1.0}
SECOND_FIELD = 0.5
"""A body tends to repeat its title, so the lesser of the two fields counts for less."""
UNFINISHED = 0.5
"""What a completion is worth, beside the word as it was typed."""
ARCHIVED = 0.7
"""What an archived note's score is worth."""
_POSTINGS_CACHED_PER_NOTE = 50
_SPELLINGS_KEPT = 500


class Shard(NamedTuple):
    """One segment of one index, with the ids that its notes have in this corpus."""

    source: NoteSource
    text_index: TextIndex
    segment: Segment
    ids: Sequence[str]
    """By number; empty for a note that has since changed or gone."""
    numbers: dict[str, int]


class Postings(NamedTuple):
    """`Scores` as they are cached, in a third of the memory."""

    ids: tuple[str, ...]
    scores: array[float]

    def as_scores(self) -> Scores:
        return dict(zip(self.ids, self.scores, strict=True))


def foreign_id(store: Store, key: str) -> str:
    return f"{store.root}/{key}"


def idf(holders: int, notes: int) -> float:
    return log(1 + (notes - holders + 0.5) / (holders + 0.5))


class Corpus:
    """Never changes. Old versions of notes count for nothing, so no score depends on history."""

    def __init__(self, indexes: Sequence[tuple[NoteSource, TextIndex]] = ()) -> None:
        self.shards: list[Shard] = []
        for place, (source, index) in enumerate(indexes):
            snapshot = index.snapshot
            for (segment, dead, _), numbers in zip(snapshot.layers, snapshot.numbers, strict=True):
                root = foreign_id(source.store, "")
                ids = [root + key for key in segment.keys] if place else list(segment.keys)
                for number in dead:
                    ids[number] = ""
                by_id = {ids[number]: number for number in numbers.values()} if place else numbers
                self.shards.append(Shard(source, index, segment, ids, by_id))
        self.size = sum(len(shard.numbers) for shard in self.shards)
        self._cache: dict[tuple[str, ...], Postings] = {}
        self._having: dict[tuple[str, ...], frozenset[str]] = {}
        self._spelled: dict[str, set[Spelling]] = {}
        self._room = max(100_000, _POSTINGS_CACHED_PER_NOTE * self.size)
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        _ = self._norms, self._sequences, self.entries, self.languages
        _ = [shard.segment.lexicon for shard in self.shards]

    def locate(self, id: str) -> tuple[Shard, int]:
        """Raises KeyError."""
        for shard in self.shards:
            if id in shard.numbers:
                return shard, shard.numbers[id]
        raise KeyError(id)

    def by_index(self, ids: Iterable[str]) -> dict[TextIndex, dict[str, str]]:
        """For each index, the id of each of these notes by its key."""
        grouped: dict[TextIndex, dict[str, str]] = {}
        for id in ids:
            shard, number = self.locate(id)
            grouped.setdefault(shard.text_index, {})[shard.segment.keys[number]] = id
        return grouped

    def entries_of(self, ids: Iterable[str]) -> dict[str, Entry]:
        """Without verdicts."""
        found: dict[str, Entry] = {}
        for index, own in self.by_index(ids).items():
            found.update(zip(own.values(), index.entries(own), strict=True))
        return found

    @cached_property
    def entries(self) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for shard in self.shards:
            keys = list(compress(shard.segment.keys, shard.ids))
            found.update(zip(filter(None, shard.ids), shard.text_index.entries(keys), strict=True))
        return found

    @cached_property
    def newest_first(self) -> list[str]:
        entries = self.entries
        return sorted(sorted(entries), key=lambda id: entries[id].date, reverse=True)

    @cached_property
    def archived(self) -> frozenset[str]:
        return frozenset(shard.ids[n] for shard in self.shards for n in shard.segment.archived)

    def weight_of(self, id: str) -> float:
        return ARCHIVED if id in self.archived else 1.0

    def having(
        self, name: tuple[str, ...], test: Callable[[Entry], bool], among: Iterable[str]
    ) -> frozenset[str]:
        """Those `among` the notes that pass the test, and perhaps others that do.

        Once every entry is loaded, all are tested, and the last few answers are kept by `name`.
        """
        if "entries" not in vars(self):
            return frozenset(id for id, entry in self.entries_of(among).items() if test(entry))
        if (ids := self._having.get(name)) is None:
            ids = frozenset(id for id, entry in self.entries.items() if test(entry))
            self._having = dict([*list(self._having.items())[-7:], (name, ids)])
        return ids

    def spellings(self, prefix: str) -> set[Spelling]:
        """The lexicons' entries for the words that start so."""
        return {entry for shard in self.shards for entry in shard.segment.lexicon.starting(prefix)}

    def spelled(self, word: str) -> set[Spelling]:
        """The entries for just this word. Cached, as each keystroke asks about every word."""
        if (entries := self._spelled.get(word)) is None:
            if len(self._spelled) >= _SPELLINGS_KEPT:
                self._spelled = {}
            entries = self._spelled[word] = self.spellings(f"{word}\t")
        return entries

    def rarity(self, term: str) -> float:
        """A term's weight, estimated without reading its postings."""
        counts = (
            max(shard.segment.note_count(field, term) for field in FIELDS) for shard in self.shards
        )
        return idf(min(sum(counts), self.size), self.size)

    def have_in_a_row(
        self, terms: Sequence[str], ids: Sequence[str], then: Collection[str] | None = None
    ) -> list[bool]:
        """For each note, whether it has the terms in a row, and `then` one of those."""
        spellings = [shard.segment.sequences.spell(terms) for shard in self.shards]
        sequences, places = self._sequences_of(ids)
        needles = [END_OF_NOTE if spelling is None else spelling for spelling in spellings]
        own = map(needles.__getitem__, map(places.get, ids, repeat(0)))
        held = list(map(contains, map(sequences.__getitem__, ids), own))
        if then is not None:
            ends = [{shard.segment.sequences.spell([t]) for t in then} for shard in self.shards]
            for index in list(compress(range(len(ids)), held)):
                place = places.get(ids[index], 0)
                held[index] = is_followed(sequences[ids[index]], needles[place], ends[place])
        return held

    def term(self, term: str) -> Postings:
        return self.cached((term,), lambda: self._score(lambda _: (term,), FIELDS))

    def any_of(self, terms: Collection[str], worth: float) -> Postings:
        """Scored as if they were one word."""
        key = (str(worth), *sorted(terms))
        return self.cached(key, lambda: self._score(lambda _: terms, FIELDS, worth))

    @cached_property
    def languages(self) -> dict[str, frozenset[str]]:
        """The notes that have words of each language other than English."""
        found: dict[str, set[str]] = {}
        for shard in self.shards:
            for language, forms in shard.segment.word_forms.items():
                found.setdefault(language, set()).update(map(shard.ids.__getitem__, forms.notes))
        return {language: frozenset(ids - {""}) for language, ids in found.items() if any(ids)}

    def completions(self, prefix: str) -> Postings:
        """The words that start so, scored as if they were one word."""

        def terms(segment: Segment) -> set[str]:
            is_ready = len(prefix) <= READY_PREFIX
            return {prefix_term(prefix)} if is_ready else segment.lexicon.completing(prefix)

        fields = prefix_fields(prefix)
        return self.cached((prefix, "*"), lambda: self._score(terms, fields, UNFINISHED))

    def _sequences_of(self, ids: Sequence[str]) -> tuple[dict[str, str], dict[str, int]]:
        """At least of these notes. A command's few are not worth unpacking them all."""
        if "_sequences" in vars(self) or len(ids) > self.size // 10:
            return self._sequences
        sequences, places = {}, {}
        for place, shard in enumerate(self.shards):
            for id in shard.numbers.keys() & ids:
                sequences[id], places[id] = shard.segment.sequences.of(shard.numbers[id]), place
        return sequences, places

    @cached_property
    def _sequences(self) -> tuple[dict[str, str], dict[str, int]]:
        """Each note's sequence, and the shard in whose characters it is, if not the first."""
        sequences: dict[str, str] = {}
        places: dict[str, int] = {}
        for place, shard in enumerate(self.shards):
            own = map(shard.segment.sequences.of, range(len(shard.ids)))
            sequences.update(zip(shard.ids, own, strict=True))
            if place:
                places.update(dict.fromkeys(shard.ids, place))
        return sequences, places

    def cached(self, key: tuple[str, ...], score: Callable[[], Postings]) -> Postings:
        if known := self._cache.get(key):
            return known
        postings = score()
        with self._lock:
            self._room -= len(postings.ids) + 10
            while self._room < 0 and self._cache:
                self._room += len(self._cache.pop(next(iter(self._cache))).ids) + 10
            self._cache[key] = postings
        return postings

    def _score(self, terms: _TermsOf, fields: Sequence[str], worth: float = 1.0) -> Postings:
        wanted = [terms(shard.segment) for shard in self.shards]
        total: Scores = {}
        for field in reversed(fields):
            weight, found = WEIGHTS[field] * (K1 + 1), {}
            for shard, own, norms in zip(self.shards, wanted, self._norms[field], strict=True):
                ids, counts = shard.ids, _counts(shard.segment, field, own)
                found.update({ids[n]: weight * count / (count + norms[n]) for n, count in counts})
            for id in total.keys() & found.keys():
                lesser, greater = sorted((total[id], found[id]))
                found[id] = greater + SECOND_FIELD * lesser
            total.update(found)
        total.pop("", None)
        rarity = worth * idf(len(total), self.size)
        return Postings(tuple(total), array("d", [rarity * score for score in total.values()]))

    @cached_property
    def _norms(self) -> dict[str, list[list[float]]]:
        """For each field, shard and note: the count at which a term earns half of its most."""
        norms = {}
        for field in FIELDS:
            lengths = [shard.segment.lengths[field] for shard in self.shards]
            pairs = zip(lengths, self.shards, strict=True)
            total = sum(sum(compress(own, shard.ids)) for own, shard in pairs)
            base, slope = K1 * (1 - B[field]), K1 * B[field] * self.size / (total or 1)
            by_length = {n: base + slope * n for n in set().union(*lengths)}
            norms[field] = [list(map(by_length.__getitem__, own)) for own in lengths]
        return norms


def add_scores(one: Scores, other: Scores, weight: float = 1.0) -> Scores:
    """`one` with `weight` times `other` added to it."""
    known = one.get
    for id, score in other.items():
        one[id] = known(id, 0.0) + weight * score
    return one


def best_scores(one: Scores, other: Scores) -> Scores:
    """The higher score of each note. Either may be changed, and returned."""
    if len(other) > len(one):
        one, other = other, one
    known = one.get
    one.update({id: score for id, score in other.items() if score > known(id, 0.0)})
    return one


def _counts(segment: Segment, field: str, terms: Collection[str]) -> Iterable[tuple[int, int]]:
    if len(terms) == 1:
        return zip(*segment.postings(field, *terms), strict=True)
    summed: dict[int, int] = {}
    for term in terms:
        for number, count in zip(*segment.postings(field, term), strict=True):
            summed[number] = summed.get(number, 0) + count
    return sorted(summed.items())  # in order, ties are quicker to settle
