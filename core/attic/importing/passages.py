"""Which sentences of a source are older than its last commit."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from attic.text.markdown.blocks import blocks

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_SMALL_WORDS = frozenset({"a", "an", "the"})
_TYPO_LIKENESS = 0.65
_MOST_COMPARED = 50


class Passage(NamedTuple):
    """A sentence, table row or block of code, apart from its layout and punctuation."""

    code: tuple[str, ...]
    words: tuple[str, ...]


def passages(markdown: str) -> dict[Passage, str]:
    """Those that may name code, each with its text."""
    found = {}
    for text, is_code in _pieces(markdown):
        code = [text] if is_code else re.findall(r"`([^`]+)`", text)
        words = [] if is_code else re.findall(r"[^\W_]+", text.lower())
        if code or "/" in text:
            squeezed = tuple("".join(each.split()) for each in code)
            found[Passage(squeezed, tuple(w for w in words if w not in _SMALL_WORDS))] = text
    return found


def as_they_were(wanted: set[Passage], old: dict[Passage, str]) -> dict[Passage, Passage]:
    """For each, the passage of an earlier version that says the same, but perhaps for a typo."""
    others = defaultdict(list)
    for each in old:
        if each not in wanted:
            others[each.code, len(each.words)].append(each)
    found = {each: each for each in wanted if each in old}
    for each in wanted - found.keys():
        for was in others[each.code, len(each.words)][:_MOST_COMPARED]:
            if all(map(_is_respelled, was.words, each.words)):
                found[each] = was
    return found


def _pieces(markdown: str) -> Iterator[tuple[str, bool]]:
    for block in blocks(markdown):
        if block.kind == "code":
            yield block.text, True
        else:
            parts = block.text.split("\n") if block.kind == "table" else [block.text]
            for part in parts:
                yield from ((each, False) for each in _SENTENCE_END.split(" ".join(part.split())))


def _is_respelled(old: str, new: str) -> bool:
    if old == new:
        return True
    are_words = old.isalpha() and new.isalpha() and abs(len(old) - len(new)) <= 2
    return are_words and SequenceMatcher(None, old[:50], new[:50]).ratio() >= _TYPO_LIKENESS
