"""A segment's words in languages other than English, by which to find a word's other forms.

They lead to the ordinary terms of the index, and count only in notes of their language, so that
`port` never finds an English note's `report`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from attic.search.analysis import compounds, fold
from attic.search.languages import LANGUAGES, detect, owns, stems

_SHORTEST_PART = 3
_MOST_FORMS = 200


class WordForms(NamedTuple):
    """Of one language."""

    notes: list[int]
    by_stem: str
    by_word: str
    """Lines of a stem or a word, a tab and its term. Words only where there are compounds."""

    def inflected(self, name: str, word: str) -> set[str]:
        """The terms of the word's forms, with or without what is attached to their front."""
        language = LANGUAGES[name]
        for fronts in (language.articles, language.particles):  # most "particles" are just letters
            wanted = "|".join(map(re.escape, stems(name, word, fronts)))
            terms = re.findall(f"\n(?:{wanted})\t(.*)", self.by_stem)
            if terms or not language.particles:
                break
        return set(terms[:_MOST_FORMS])

    def containing(self, name: str, word: str) -> set[str]:
        """The terms of the compounds that the word is a part of."""
        whole, terms = fold(word), set[str]()
        parts = {part for part in stems(name, word, ()) if len(part) > _SHORTEST_PART} | {whole}
        for part in parts if self.by_word and len(whole) >= _SHORTEST_PART else ():
            for found in re.finditer(f"{re.escape(part)}([^\t\n]*)\t(.*)", self.by_word):
                before = found.start() - self.by_word.rfind("\n", 0, found.start()) - 1
                if _is_part(before, len(part), len(found[1])):
                    terms.add(found[2])
        return set(sorted(terms)[:_MOST_FORMS])


def _is_part(before: int, length: int, after: int) -> bool:
    """Three letters turn up anywhere, so they have to end the word."""
    if length == _SHORTEST_PART:
        return before > _SHORTEST_PART and not after
    return before >= _SHORTEST_PART or (not before and after >= _SHORTEST_PART)


class WordFormsBuilder:
    def __init__(self) -> None:
        self._notes: dict[str, list[int]] = defaultdict(list)
        self._chunks: dict[tuple[str, bool], set[str]] = defaultdict(set)

    def add(self, number: int, texts: Iterable[str]) -> None:
        text = "\n".join(texts)
        detected = detect(text)
        for name in detected.languages if detected.is_foreign or not text.isascii() else ():
            self._notes[name].append(number)
            self._chunks[name, detected.is_foreign].update(text.split())

    def finish(self) -> dict[str, tuple[list[int], str, str]]:
        """Each language's `WordForms`, as plain values."""
        words: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for (name, throughout), chunks in self._chunks.items():
            for chunk in chunks:
                for part in (part for each in compounds(chunk) for part in each.parts):
                    word = chunk[part.start : part.end].lower()
                    if len(word) > 1 and owns(name, word, throughout=throughout):
                        words[name].add((word, part.term))
        return {name: (self._notes[name], *_lines(name, own)) for name, own in words.items()}


def _lines(name: str, words: set[tuple[str, str]]) -> tuple[str, str]:
    language = LANGUAGES[name]
    fronts = language.articles + language.particles
    by_stem = {f"\n{stem}\t{term}" for word, term in words for stem in stems(name, word, fronts)}
    by_word = {f"\n{fold(word)}\t{term}" for word, term in words if language.compounds}
    return "".join(sorted(by_stem)), "".join(sorted(by_word))
