"""Finds the notes of a store that repeat another, without comparing every pair."""

from __future__ import annotations

import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from math import fsum, log, sqrt

from attic.search.analysis import is_telling, terms_of
from attic.search.similarity import DUPLICATE
from attic.store.note import Note

_LONGEST_READ = 20_000
_FEWEST_TERMS = 4
# A note is filed under a few terms and looked for under more, as a rewording brings rare words.
_FILED_TERMS, _SOUGHT_TERMS = 12, 36
_FEWEST_SHARED = 3
_MOST_PER_TERM = 64
_MOST_COMPARED = 3
_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


def duplicate_pairs(notes: Sequence[Note]) -> Iterator[tuple[Note, Note, float]]:
    """A note, the one before it that it is most like, and their likeness from 0 to 1.

    Put the notes most worth keeping first: one that repeats another is not offered as an original.
    """
    terms = cache(_telling_terms)
    # As sets they would take several times the memory of the notes.
    texts = [tuple(set(chain.from_iterable(map(terms, _words(note))))) for note in notes]
    counts = Counter(chain.from_iterable(texts))
    rarity = {term: 1 + log(len(notes) / count) for term, count in counts.items()}
    shared = sorted((count, term) for term, count in counts.items() if count > 1)
    ranks = {term: rank for rank, (_, term) in enumerate(shared)}

    def weight(text: Iterable[str]) -> float:
        return fsum(map(rarity.__getitem__, text))

    weights = list(map(weight, texts))
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for number, text in enumerate(texts):
        if len(text) < _FEWEST_TERMS:
            continue
        rarest = sorted([ranks[term] for term in text if term in ranks])[:_SOUGHT_TERMS]
        met = Counter(chain.from_iterable(holders[rank] for rank in rarest))
        own = set(text)
        alike = {
            other: weight(own.intersection(texts[other])) / sqrt(weights[number] * weights[other])
            for other, common in sorted(met.most_common(_MOST_COMPARED))
            if common >= _FEWEST_SHARED
        }
        if alike and alike[best := max(alike, key=alike.__getitem__)] >= DUPLICATE:
            yield notes[number], notes[best], min(alike[best], 1.0)
            continue
        for rank in rarest[:_FILED_TERMS]:
            holders[rank].append(number)
            del holders[rank][:-_MOST_PER_TERM]


def _words(note: Note) -> set[bytes]:
    text = f"{note.title} {note.body[:_LONGEST_READ]}"
    return set(text.encode(errors="replace").translate(_SPACES).split())


def _telling_terms(word: bytes) -> tuple[str, ...]:
    return tuple(filter(is_telling, terms_of(word.decode())))
