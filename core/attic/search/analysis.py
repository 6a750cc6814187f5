"""Cuts text into terms, in the same way for notes, queries and highlights.

`self.getUserById` is one compound. Its parts are `self get user by id`, its one name of several
parts is `getuserbyid`, and it is also kept as written.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

from attic.search.words import LONGEST_WORD, fold, stem

AS_WRITTEN = "="
"""Starts the term of a compound kept whole, which no word can be mistaken for."""
_LONGEST_CACHED = 80

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: each character is a part.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3131-\u318e\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
_CHARACTER = "[\u1100-\u115f][\u1160-\u11ff]*|.[\u3099\u309a\uff9e\uff9f]?"
_MARKS = "\xad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_PART = re.compile(r"\d+(?:\.\d+)*|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+(?:'t)?")
_HASH = re.compile(r"(?=\D*\d)(?:[0-9a-f]{7,}|[0-9A-F]{7,})|0x[0-9a-fA-F]+")
_OPERATOR = re.compile(r"(?![-*`#.]+$)[!#$%&*+\-./:<=>?@^|~]{2,4}")


class Part(NamedTuple):
    start: int
    end: int
    word: str
    term: str


class Name(NamedTuple):
    """Several parts run together, by case, digits or underscores."""

    word: str
    term: str
    parts: tuple[Part, ...]


class Compound(NamedTuple):
    start: int
    end: int
    parts: tuple[Part, ...]
    names: tuple[Name, ...] = ()
    written: str = ""
    """The term for the whole, where punctuation makes it more than one word."""
    unspaced: bool = False


class _Patterns(NamedTuple):
    compound: re.Pattern[str]
    name: re.Pattern[str]


@cache
def _patterns(ascii_only: bool) -> _Patterns:
    """The wide character classes take long to compile, and most commands never need them."""
    letter = "[A-Za-z0-9]" if ascii_only else rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}])"
    language = rf"[A-Za-z](?:\+\+|#(?!{letter}))"
    atom = rf"{letter}++(?:(?<=\d)\.\d{letter}*+)*+(?:['’][tT](?!{letter}))?"
    name = rf"(?:{language}|{atom}(?:_++{atom})*+)"
    compound = (
        rf"(?P<code>(?:--?|[.$@#]|__?)?{name}(?:(?:[-./\\:@_]{{1,4}}|->){name})*+(?:__?|\+\+)?)"
        rf"(?:['’](?i:s|re|ve|ll|d|m)(?!{letter}))?"
    )
    if not ascii_only:
        compound += rf"|[{_UNSPACED}]+"
    return _Patterns(re.compile(compound), re.compile(name))


def compounds(chunk: str) -> tuple[Compound, ...]:
    """Of text that holds no white space. Offsets are into the chunk."""
    return _cached_cut(chunk) if len(chunk) <= _LONGEST_CACHED else cut(chunk)


def cut(chunk: str) -> tuple[Compound, ...]:
    """`compounds`, for a caller that keeps its own cache."""
    patterns = _patterns(chunk.isascii())
    found = tuple(
        _code(match, patterns.name) if match["code"] else _unspaced(match)
        for match in patterns.compound.finditer(chunk)
    )
    if not found and (operator := _OPERATOR.fullmatch(chunk.strip("`,"))):
        start = chunk.index(operator[0])
        return (Compound(start, start + len(operator[0]), (), (), AS_WRITTEN + operator[0]),)
    return tuple(compound for compound in found if compound.parts)


_cached_cut = lru_cache(maxsize=1 << 12)(cut)


def terms_of(text: str) -> list[str]:
    """The term of each part, in order."""
    return [part.term for chunk in text.split() for one in compounds(chunk) for part in one.parts]


def _unspaced(match: re.Match[str]) -> Compound:
    characters = re.compile(_CHARACTER).finditer(match.string, *match.span())
    parts = tuple(Part(*one.span(), word, word) for one in characters if (word := fold(one[0])))
    return Compound(*match.span(), parts, unspaced=True)


def _code(match: re.Match[str], name_pattern: re.Pattern[str]) -> Compound:
    start, end = match.span("code")
    text = match["code"]
    if text.isalpha() and text[1:].islower() and text.isascii():
        word = text[:LONGEST_WORD].lower()
        return Compound(start, end, (Part(start, end, word, stem(word)),))
    parts: list[Part] = []
    names = []
    for name in name_pattern.finditer(match.string, start, end):
        own = _parts(name[0], name.start())
        parts += own
        if len(own) > 1 and len(word := "".join(part.word for part in own)) <= LONGEST_WORD:
            names.append(Name(word, stem(word), own))
    folded = fold(text)
    is_one_word = folded == "".join(part.word for part in parts)
    written = "" if is_one_word or len(folded) > LONGEST_WORD else AS_WRITTEN + folded
    return Compound(start, end, tuple(parts), tuple(names), written)


def _parts(name: str, offset: int) -> tuple[Part, ...]:
    if name[-1] in "+#" or name.endswith(("'T", "’T")) or _HASH.fullmatch(name):
        spans = [(0, len(name))]
    else:
        spans = [part.span() for part in _PART.finditer(name if name.isascii() else _shape(name))]
    return tuple(
        Part(offset + start, offset + end, word, stem(word))
        for start, end in spans
        if (word := fold(name[start:end])[:LONGEST_WORD])
    )


def _shape(name: str) -> str:
    """The name in ASCII letters of the same case, so that one pattern cuts every script."""
    shape = ""
    for letter in name.replace("’", "'"):
        if letter.isascii():
            shape += letter
        elif letter.isalnum():
            shape += "0" if letter.isdigit() else "A" if letter.isupper() else "a"
        else:
            shape += "A" if shape[-2:].isupper() and len(shape) > 1 else "a"  # an accent
    return shape
