"""The word of the notes that a mistyped word was meant to be."""

from __future__ import annotations

from attic.search.analysis import is_filler, stem
from attic.search.corpus import Corpus

_SHORTEST = 4
_LONG = 8
_LONGEST = 40


def correct(corpus: Corpus, word: str) -> str | None:
    """The nearest word, and of those the most used. In a short word only a swap is forgiven."""
    if not (_SHORTEST <= len(word) <= _LONGEST and word.isalpha()):
        return None
    slack, letters = 2 if len(word) >= _LONG else 1, set(word)
    lexicons = (shard.segment.lexicon for shard in corpus.shards)
    near = [
        (edits, other)
        for other in set().union(*(lexicon.resembling(word, slack) for lexicon in lexicons))
        if len(letters.symmetric_difference(other)) <= 2 * slack and other.isalpha()
        if (edits := distance(word, other, slack)) <= slack
        if len(word) > _SHORTEST or is_swap(word, other)
    ] or _near_by_stem(corpus, word)
    ranked = [
        (edits, not is_swap(word, other), -holders, other)
        for edits, other in near
        if (holders := len(corpus.term(stem(other)).ids))
    ]
    best = min(ranked)[-1] if ranked else None
    return None if best and is_filler(best) else best


def _near_by_stem(corpus: Corpus, word: str) -> list[tuple[int, str]]:
    """The notes may have the word only in another form: `sesion`, where they say `sessions`."""
    if len(term := stem(word)) <= _SHORTEST:
        return []
    lexicons = (shard.segment.lexicon for shard in corpus.shards)
    letters = set(term)
    return [
        (distance(word, other, 2), other)
        for other, its_term, _ in set().union(*(one.with_stem_like(term) for one in lexicons))
        if len(letters.symmetric_difference(its_term)) <= 2 and other.isalpha()
        if distance(term, its_term, 1) <= 1
    ]


def is_swap(word: str, other: str) -> bool:
    return sorted(word) == sorted(other) and distance(word, other, 1) == 1


def distance(one: str, other: str, most: int) -> int:
    """Letters added, dropped, changed or swapped; anything over `most` is `most + 1`."""
    if one == other:
        return 0
    if most == 0 or abs(len(one) - len(other)) > most:
        return most + 1
    same = 0
    while one[same : same + 1] == other[same : same + 1]:
        same += 1
    one, other = one[same:], other[same:]
    rests = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    if len(one) > 1 and one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return 1 + min(distance(*rest, most - 1) for rest in rests)
