"""Finds a query's matches in any text, and cuts a snippet around the best of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from attic.search.analysis import AS_WRITTEN, Compound, Token, compounds, fold
from attic.search.matching import Highlight
from attic.text.plain import one_line

Ranges = tuple[tuple[int, int], ...]
"""Starts and ends in code points, in order and apart."""
_Match = tuple[int, int, int]
"""A start, an end, and which word of the query it is."""

SNIPPET_LENGTH = 160
_LEAD = 30
_STRETCH = SNIPPET_LENGTH - _LEAD
_BLOCK = 8_000
_MOST_BLOCKS = 3
_MOST_MATCHES = 200
_CHUNK = re.compile(r"\S+")
_ONE_WORD = re.compile(r"[A-Za-z][a-z]*[.,:;)]*")
_LINE_MARKUP = re.compile(
    r"\n[ \t]*+(?:#{1,6} |> ?|[-*+] (?:\[[ xX]\] )?|(?:```|~~~)\w*$|[-=|: ]{3,}+$)", re.MULTILINE
)
_BOLD = re.compile(r"\*\*(\w[^*\n]{0,200}+)\*\*")


class Highlighter:
    def __init__(self, *words: Iterable[Highlight]) -> None:
        """For each word of the query, the marks that stand for it."""
        self._marks = {mark: word for word, marks in enumerate(words) for mark in marks}
        self._words = len(set(self._marks.values()))
        self._by_first: dict[str, list[Highlight]] = {}
        for mark in self._marks:
            if mark.terms:
                self._by_first.setdefault(mark.terms[0], []).append(mark)
        self._starts = tuple(mark.prefix for mark in self._marks if not mark.terms)
        self._hints = {*map(_hint, self._by_first), *self._starts}

    def ranges(self, text: str) -> Ranges:
        return _merged(self._matches(text))

    def snippet(self, body: str) -> tuple[str, Ranges]:
        """One line of the body without its markup, and the matches in that line."""
        text, matches, is_start = self._best_block(body)
        first, last = self._densest(matches[:_MOST_MATCHES]) if matches else (0, 0)
        start = 0
        if last > SNIPPET_LENGTH or first > 2 * _LEAD:
            start = max(0, min(first - _LEAD, last - 1))
            start = max(text.rfind(". ", start, first) + 2, text.find(" ", start, first) + 1, start)
            start = min(start, first)
        end = start + SNIPPET_LENGTH
        if end < len(text) and (space := text.rfind(" ", max(last, end - _LEAD), end + 1)) > 0:
            end = space
        before, after = "…" * (start > 0 or not is_start), "…" * (end < len(text))
        shift = len(before) - start
        ranges = tuple(
            (max(left, start) + shift, min(right, end) + shift)
            for left, right in _merged(matches)
            if left < end and right > start
        )
        return before + text[start:end] + after, ranges

    def _best_block(self, body: str) -> tuple[str, list[_Match], bool]:
        """A long body is read only as far as the first few places where something matches."""
        candidates = []
        for place, block in enumerate(_blocks(body) if self._marks else ()):
            if len(body) <= _BLOCK or self._promising(block):
                text = without_markup(block)
                if matches := self._leading_matches(text):
                    candidates.append((text, matches, place == 0))
                if len(candidates) == _MOST_BLOCKS:
                    break
        if not candidates:
            return without_markup(body[: 8 * SNIPPET_LENGTH]), [], True
        return max(candidates, key=lambda candidate: len({match[2] for match in candidate[1]}))

    def _leading_matches(self, text: str) -> list[_Match]:
        """Up to the end of the first snippet that could show every word. None can be better."""
        matches: list[_Match] = []
        latest: dict[int, int] = {}
        until = len(text)
        for match in self._matches(text):
            start, end, word = match
            if start > until:
                break
            matches.append(match)
            latest[word] = start
            if len(latest) == self._words and end - min(latest.values()) <= _STRETCH:
                until = min(until, start + SNIPPET_LENGTH)
        return matches

    def _densest(self, matches: list[_Match]) -> tuple[int, int]:
        """The first stretch that fits a snippet and holds the most of the query."""
        best, stretch = 0, matches[0][:2]
        for place, (start, end, _) in enumerate(matches):
            within = [
                match for match in matches[place : place + 20] if match[1] <= start + _STRETCH
            ]
            if (count := len({match[2] for match in within})) > best:
                best, stretch = count, (start, max(end, *(match[1] for match in within)))
            if best == self._words:
                break
        return stretch

    def _promising(self, text: str) -> list[str]:
        """The chunks in which a match could start. Cutting up all of them is far slower."""
        squeezed = _squeezed(text)
        if not (hints := [hint for hint in self._hints if hint in squeezed]):
            return []
        chunks, folded = text.split(), squeezed.split()
        if len(chunks) != len(folded):
            folded = [_squeezed(chunk) for chunk in chunks]
        places = {place for hint in hints for place, one in enumerate(folded) if hint in one}
        starts = tuple(hints)
        return [
            chunks[place]
            for place in sorted(places)
            if folded[place].startswith(starts) or not _ONE_WORD.fullmatch(chunks[place])
        ]

    def _matches(self, text: str) -> Iterator[_Match]:
        """In order."""
        at, words = 0, self._marks
        for chunk in self._promising(text) if words else ():
            at = _place_of(chunk, text, at)
            matches: list[_Match] = []
            cut_up = compounds(chunk)
            parts = [part for compound in cut_up for part in compound.parts]
            for compound in cut_up:
                matches += ((at + a, at + b, words[m]) for a, b, m in self._wholes(compound))
            for place, part in enumerate(parts):
                for mark in self._by_first.get(part.term, ()):
                    following = _parts_from(parts, place, text, at, at + len(chunk))
                    if end := _end_of(mark, following):
                        matches.append((at + part.start, end, words[mark]))
            at += len(chunk)
            yield from sorted(matches)

    def _wholes(self, compound: Compound) -> Iterator[tuple[int, int, Highlight]]:
        """The matches of prefixes, of whole names, and of the compound as written."""
        if (
            compound.written.startswith(AS_WRITTEN)
            and Highlight((compound.written,)) in self._marks
        ):
            yield compound.start, compound.end, Highlight((compound.written,))
        for prefix in self._starts:
            for part in compound.parts:
                if part.word.startswith(prefix):
                    yield part.start, part.end, Highlight((), prefix)
        for word, term, parts in compound.names:
            if Highlight((term,)) in self._marks:
                yield parts[0].start, parts[-1].end, Highlight((term,))
            for prefix in self._starts:
                if word.startswith(prefix) and not parts[0].word.startswith(prefix):
                    yield parts[0].start, parts[-1].end, Highlight((), prefix)


def _squeezed(text: str) -> str:
    if not text.isascii():
        text = " ".join(chunk if chunk.isascii() else fold(chunk) for chunk in text.split())
    return text.lower().replace("_", "").replace("'", "")


def _hint(term: str) -> str:
    """What every word with this term holds. A stem's last letters may not be its word's."""
    if term.startswith(AS_WRITTEN):
        return _squeezed(term[1:])
    return term[0] if term[1:] == "ie" else term[: max(2, len(term) - 2)]


def _place_of(chunk: str, text: str, start: int) -> int:
    """Where the chunk next stands on its own, rather than inside a longer one."""
    while True:
        start = text.index(chunk, start)
        end = start + len(chunk)
        if not text[max(start - 1, 0) : start].strip() and not text[end : end + 1].strip():
            return start
        start += 1


def _parts_from(
    parts: list[Token], place: int, text: str, offset: int, after: int
) -> Iterator[tuple[int, Token]]:
    for index in range(place, len(parts)):
        yield offset, parts[index]
    for chunk in _CHUNK.finditer(text, after):
        for compound in compounds(chunk[0]):
            for part in compound.parts:
                yield chunk.start(), part


def _end_of(mark: Highlight, parts: Iterator[tuple[int, Token]]) -> int | None:
    wanted = len(mark.terms) + bool(mark.prefix)
    for place, (offset, part) in enumerate(parts):
        if place < len(mark.terms):
            if part.term != mark.terms[place]:
                return None
        elif not part.word.startswith(mark.prefix):
            return None
        if place + 1 == wanted:
            return offset + part.end
    return None


def _merged(matches: Iterable[_Match]) -> Ranges:
    ranges: list[tuple[int, int]] = []
    for start, end, _ in matches:
        if ranges and start <= ranges[-1][1]:
            ranges[-1] = (ranges[-1][0], max(end, ranges[-1][1]))
        else:
            ranges.append((start, end))
    return tuple(ranges)


def without_markup(markdown: str) -> str:
    text = _LINE_MARKUP.sub("\n", f"\n{markdown}").replace("`", "")
    return one_line(_BOLD.sub(r"\1", text))


def _blocks(body: str) -> Iterator[str]:
    start = 0
    while start < len(body):
        end = start + _BLOCK
        if end < len(body):
            breaks = (body.rfind(mark, start + _BLOCK // 2, end) for mark in "\n ")
            end = next((place for place in breaks if place > 0), end)
        yield body[start:end]
        start = end
