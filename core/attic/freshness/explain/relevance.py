"""Which sentences of a note name the code that changed, and which part of a diff concerns them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from attic.freshness.anchors.mentions import is_named
from attic.freshness.citation import Citation
from attic.freshness.explain.diffs import FileDiff, Hunk
from attic.freshness.findings.statements import statements_in
from attic.freshness.verdict import URGENCY, Evidence
from attic.store.note import Note

MOST_SENTENCES = 3
_WORD = re.compile(r"[^\W\d]\w{3,}")
_SENTENCE = re.compile(
    r"(?=\*+\w|[^\s>|*+#-])(?:`[^`]*`|.)+?(?:(?<!e\.g)(?<!i\.e)[.!?](?=\s|$)|。|$)"
)
_MOST_READ = 100_000
_LONGEST_SENTENCE = 400


class Sentence(NamedTuple):
    """As much of one as stands on one line."""

    line: int
    """From 1, in the note's file."""
    column: int
    text: str
    names: tuple[str, ...]
    """What it has in common with the changed lines, or else the name of what is cited."""


def sentences_about(note: Note, cited: Citation, diffs: Sequence[FileDiff]) -> list[Sentence]:
    """Those that name what is on a changed line come first, then those that name what is cited."""
    sentences = list(_sentences(note))
    hunks = (hunk for diff in diffs for hunk in diff.hunks)
    changed = set[str]().union(
        *map(_changed_words, hunks if any(s.names for s in sentences) else ())
    )
    own = cited.symbol.rpartition(".")[2] or basename(cited.path)
    ranked = []
    for each in sentences:
        shared = tuple(name for name in each.names if name in changed)
        is_cited = own not in ("", ".") and is_named(cited, each.text)
        if shared or is_cited:
            ranked.append((-len(shared) - is_cited / 2, each._replace(names=shared or (own,))))
    return [each for _, each in sorted(ranked)[:MOST_SENTENCES]]


def most_relevant_first(
    diffs: Sequence[FileDiff], note: Note, sentences: Sequence[Sentence]
) -> list[FileDiff]:
    """Led by the hunks that concern the sentences. The others keep their order."""
    hunks = [hunk for diff in diffs for hunk in diff.hunks]
    names = {name for each in sentences for name in each.names}
    order = by_relevance(map(_text_of, hunks), note, sentences)
    leading = [place for place in order if names and names & _changed_words(hunks[place])]
    ranks = {id(hunks[place]): rank for rank, place in enumerate(leading or order[:1])}

    def rank(hunk: Hunk) -> int:
        return ranks.get(id(hunk), len(ranks))

    led = (diff._replace(hunks=tuple(sorted(diff.hunks, key=rank))) for diff in diffs)
    return sorted(led, key=lambda diff: min(map(rank, diff.hunks), default=len(ranks)))


def most_relevant_evidence(note: Note, evidence: Evidence) -> tuple[int, bool]:
    """A sort key: the worst first, and of those what the note names."""
    is_stale_and_named = evidence.stale and is_named(evidence.citation, note.body[:_MOST_READ])
    return URGENCY[evidence.state], not is_stale_and_named


def by_relevance(
    passages: Iterable[str], note: Note, sentences: Sequence[Sentence] = ()
) -> list[int]:
    """Their places, led by the one that has the most of the note's words to itself."""
    # A name such as SECRET_KEY says far more than a word of prose does.
    weights = {word: 5 if _is_name(word) else 1 for word in _WORD.findall(_text(note))}
    weights |= {name: 25 for each in sentences for name in each.names}
    shared = [weights.keys() & _WORD.findall(passage) for passage in passages]
    spread = Counter(word for words in shared for word in words)
    scores = [sum(weights[word] / spread[word] for word in sorted(words)) for words in shared]
    return sorted(range(len(scores)), key=lambda place: -scores[place])


def first_named(defined: Container[str], note: Note) -> str | None:
    """The first of these names that the note uses as code."""
    text = _text(note)
    named = (word for word in _WORD.findall(text) if word in defined)
    return next((word for word in named if _is_name(word) or f"`{word}" in text), None)


def _sentences(note: Note) -> Iterator[Sentence]:
    """Of its prose about today, each with the words that it uses as code."""
    lines = note.body[:_MOST_READ].split("\n")
    for each in statements_in("\n".join(lines)):
        for found in _SENTENCE.finditer(each.text) if each.fence is None else ():
            said = found[0].rstrip(" |")
            in_code = set(_WORD.findall(" ".join(said.split("`")[1::2])))
            names = (word for word in _WORD.findall(said) if word in in_code or _is_name(word))
            text = lines[each.line - 1][found.start() :][: min(len(said), _LONGEST_SENTENCE)]
            line = note.first_line + each.line - 1
            yield Sentence(line, found.start(), text, tuple(dict.fromkeys(names)))


def _changed_words(hunk: Hunk) -> set[str]:
    return set(_WORD.findall(" ".join(line.text for line in hunk.lines if line.sign != " ")))


def _text_of(hunk: Hunk) -> str:
    return " ".join(line.text for line in hunk.lines)


def _text(note: Note) -> str:
    return f"{note.title}\n{note.body[:_MOST_READ]}"


def _is_name(word: str) -> bool:
    return not (word.isalpha() and word[1:].islower())
