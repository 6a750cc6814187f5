"""Which part of a diff or a file a note is about, so that it is the first one seen."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable

from attic.freshness.explain.diffs import FileDiff
from attic.store.note import Note

_WORD = re.compile(r"[^\W\d]\w{3,}")
_MOST_READ = 20_000


def by_relevance(passages: Iterable[str], note: Note) -> list[int]:
    """Their places, led by the one that has the most of the note's words to itself."""
    wanted = set(_WORD.findall(_text(note)))
    shared = [wanted.intersection(_WORD.findall(passage)) for passage in passages]
    spread = Counter(word for words in shared for word in words)
    # A name such as SECRET_KEY says far more than a word of prose does.
    scores = [
        sum((5 if _is_name(word) else 1) / spread[word] for word in sorted(words))
        for words in shared
    ]
    return sorted(range(len(scores)), key=lambda place: -scores[place])


def most_relevant_first(diff: FileDiff, note: Note) -> FileDiff:
    """So that a diff that is cut short keeps the hunk that the note is about."""
    passages = (" ".join(line.text for line in hunk.lines) for hunk in diff.hunks)
    return diff._replace(hunks=tuple(diff.hunks[place] for place in by_relevance(passages, note)))


def first_named(defined: Container[str], note: Note) -> str | None:
    """The first of these names that the note uses as code."""
    text = _text(note)
    named = (word for word in _WORD.findall(text) if word in defined)
    return next((word for word in named if _is_name(word) or f"`{word}" in text), None)


def _text(note: Note) -> str:
    return f"{note.title}\n{note.body[:_MOST_READ]}"


def _is_name(word: str) -> bool:
    return not (word.isalpha() and word[1:].islower())
