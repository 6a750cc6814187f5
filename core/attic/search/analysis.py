"""Cuts text into terms, in the same way for notes, queries and highlights.

`self.getUserById` is one compound. Its parts are `self get user by id`, its one name of several
parts is `getuserbyid`, and it is also kept as written.
"""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

with warnings.catch_warnings(action="ignore"):  # Python warns as it compiles Whoosh
    from whoosh.lang.porter2 import stem as _english_stem

LONGEST_WORD = 100
_LONGEST_STEMMED = 30
# The soft hyphen, Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points.
_ACCENTS = dict.fromkeys([0xAD, *range(0x300, 0x370), *range(0x591, 0x5C8), *range(0x64B, 0x660)])
_UNDECOMPOSED = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)

_FILLER = """
a about above after again against all almost along already also although always am among an and
another any anybody anyone anything anywhere are around as at be became because become been before
being below between both but by can cannot could did do does doing done down during each either
else enough etc even ever every everything few for from further had has have having he her here
hers him his how however i if in into is it its itself just many may maybe me might more most much
must my myself neither no nor not nothing now of off often on once one only onto or other others
our ours ourselves out over per perhaps please quite rather really same several shall she should
since so some somebody someone something sometimes somewhere still such than that the their theirs
them themselves then there therefore these they this those though through thus to too toward
towards under until up upon us very via was we were what whatever when whenever where whether which
while who whom whose why will with within without would yes yet you your yours
а бы был была были было в во вы где да для до его ее если же за зачем и из или их к как какая какие
какой когда кто ли мы на не нет но о об он она они от по почему при с так такое то у что это этот я
"""
FILLER = frozenset(_FILLER.split())
"""Function words. They are indexed, for phrases and for code, but a question is not about them."""
_VAGUE = "use get got make made work need want like know tell go take put thing way happen"
VAGUE = frozenset(_VAGUE.split())
"""Stems that help to rank the answers to a question, but make no note an answer."""
COMMON = FILLER | VAGUE
"""Two of these in a row are also indexed as one term, since either alone is in too many notes."""
UNSPACED_FILLER = (
    "为什么|為什麼|什么|什麼|怎么样|怎么|怎麼|如何|哪里|哪裡|是否|我们|我們|这个|那个|可以"
    "|[的了是吗嗎呢吧]"
    "|なぜ|どうして|どこ|[でま]すか?|とは|について|[はがをのにでとかも]"
    "|무엇|어떻게|어디|[입합습]니[까다]|[은는을를]$"
)
"""A pattern for filler, in scripts that do not put spaces around them."""


def is_filler(word: str) -> bool:
    return word in FILLER or word.endswith("n't")


def is_telling(term: str) -> bool:
    """Whether it says anything of what a text is about."""
    return not is_filler(term) and term not in VAGUE


def fold(text: str) -> str:
    """Without case, accents or differences of width."""
    if text.isascii():
        return text.lower()
    # й is a letter of its own, which Russian endings depend on.
    pieces = unicodedata.normalize("NFC", text).casefold().split("й")
    bare = (unicodedata.normalize("NFKD", piece).casefold().translate(_ACCENTS) for piece in pieces)
    return unicodedata.normalize("NFC", "й".join(bare)).translate(_UNDECOMPOSED).replace(" ", "")


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """Of a folded word. Filler is kept whole, so that `use` is not `us` nor `owner` `our`."""
    if not 2 < len(word) <= _LONGEST_STEMMED or not word.isalpha() or word in FILLER:
        return word
    if word.isascii():
        stemmed = str(_english_stem(word))
    elif re.fullmatch("[а-я]+", word):
        stemmed = word[: len(_russian_stemmer()(word))]  # it may respell what it keeps
    else:
        return word
    return word if len(stemmed) < 2 or stemmed in FILLER else stemmed


@cache
def _russian_stemmer() -> Callable[[str], str]:
    with warnings.catch_warnings(action="ignore"):  # Python warns as it compiles Whoosh
        from whoosh.lang.snowball.russian import RussianStemmer
    stemmer: Callable[[str], str] = RussianStemmer().stem
    return stemmer


AS_WRITTEN = "="
"""Starts the term of a compound kept whole, which no word can be mistaken for."""
_LONGEST_CACHED = 80

# Thai and Lao, Myanmar, Khmer, kana, Han and Hangul: each character is a part.
_UNSPACED = (
    *((0x0E01, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17D3), (0x3005, 0x3007), (0x3041, 0x30FF)),
    *((0xFF66, 0xFF9D), (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF)),
    *((0x1100, 0x115F), (0x3131, 0x318E), (0xAC00, 0xD7A3)),
)
# The patterns read a text's shape, in which every script is ASCII: see `_Shapes`.
_CHARACTER, _CHARACTER_TAIL, _ACCENT = "\t", "\n", "\v"
_ATOM = r"[A-Za-z0-9]++(?>(?:(?<=\d)\.\d[A-Za-z0-9]*+)*)(?:'[tT]\b)?"
_NAME = re.compile(rf"[A-Za-z](?:\+\+|#(?![A-Za-z0-9]))|{_ATOM}(?>(?:_++{_ATOM})*)")
_COMPOUND = re.compile(
    rf"(?P<code>(?:--?|[.$@#]|__?)?(?:{_NAME.pattern})"
    rf"(?>(?:(?:[-./\\:@_]{{1,4}}|->)(?:{_NAME.pattern}))*)(?:__?|\+\+)?)"
    rf"(?:'(?i:s|re|ve|ll|d|m)\b)?|(?:{_CHARACTER}{_CHARACTER_TAIL}*)+"
)
_PART = re.compile(r"\d+(?:\.\d+)*|[A-Z]{2,}s(?![a-z])|(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)(?:'[tT])?")
_HASH = re.compile(r"(?=\D*\d)(?:[0-9a-f]{7,}|[0-9A-F]{7,})|0x[0-9a-fA-F]+")
_OPERATOR = re.compile(r"(?![-*`#.]+$)[!#$%&*+\-./:<=>?@^|~]{2,4}")


class Token(NamedTuple):
    start: int
    end: int
    word: str
    """Folded."""
    term: str
    """Its stem, which is what the index holds."""


class Name(NamedTuple):
    """Several parts run together, by case, digits or underscores."""

    word: str
    term: str
    parts: tuple[Token, ...]


class Compound(NamedTuple):
    """A word, or parts joined by case or punctuation, such as `os.path.isFile`."""

    start: int
    end: int
    parts: tuple[Token, ...]
    names: tuple[Name, ...] = ()
    written: str = ""
    """The term for the whole, where punctuation makes it more than one word."""
    unspaced: bool = False


class _Shapes(dict[int, str]):
    """One ASCII character for each of any script. Wide character classes compile too slowly."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        narrow, category = unicodedata.normalize("NFKC", character), unicodedata.category(character)
        if character in "\u3099\u309a\uff9e\uff9f" or 0x1160 <= code <= 0x11FF:
            shape = _CHARACTER_TAIL
        elif category[0] in "LMN" and any(low <= code <= high for low, high in _UNSPACED):
            shape = _CHARACTER
        elif len(narrow) == 1 and narrow.isascii():
            shape = narrow
        elif category[0] == "L":
            shape = "X" if character.isupper() else "x"
        elif character == "\xad" or (category in ("Mn", "Mc") and not 0xFE00 <= code <= 0xFE0F):
            shape = _ACCENT
        else:
            shape = "0" if category == "Nd" else "'" if character == "’" else " "
        self[code] = shape
        return shape


_SHAPES = _Shapes()


def compounds(chunk: str) -> tuple[Compound, ...]:
    """Of text that holds no white space. Offsets are into the chunk."""
    return _cached_cut(chunk) if len(chunk) <= _LONGEST_CACHED else cut(chunk)


def cut(chunk: str) -> tuple[Compound, ...]:
    """`compounds`, for a caller that keeps its own cache."""
    shape = chunk if chunk.isascii() else _shape(chunk)
    if shape.isalpha() and shape[1:].islower():
        return (_word(chunk, 0, len(chunk)),)
    found = [
        _code(chunk, match) if match["code"] else _unspaced(chunk, match)
        for match in _COMPOUND.finditer(shape)
    ]
    if not found and (operator := _OPERATOR.fullmatch(chunk.strip("`,"))):
        start = chunk.index(operator[0])
        return (Compound(start, start + len(operator[0]), (), (), AS_WRITTEN + operator[0]),)
    return tuple(compound for compound in found if compound.parts)


_cached_cut = lru_cache(maxsize=1 << 12)(cut)


def terms_of(text: str) -> list[str]:
    """The term of each part, in order."""
    return [part.term for chunk in text.split() for one in compounds(chunk) for part in one.parts]


def _shape(chunk: str) -> str:
    shape = chunk.translate(_SHAPES)
    if _ACCENT in shape:  # it takes the case of its word
        shape = re.sub(
            f"(?<=[A-Z]){_ACCENT}(?=[A-Z])|(?<=[A-Z]{{2}}){_ACCENT}(?![a-z])", "X", shape
        )
    return shape.replace(_ACCENT, "x")


def _unspaced(chunk: str, match: re.Match[str]) -> Compound:
    characters = re.compile(f"{_CHARACTER}{_CHARACTER_TAIL}*").finditer(match.string, *match.span())
    words = ((*one.span(), fold(chunk[one.start() : one.end()])) for one in characters)
    parts = tuple(Token(start, end, word, word) for start, end, word in words if word)
    return Compound(*match.span(), parts, unspaced=True)


def _word(chunk: str, start: int, end: int) -> Compound:
    word = fold(chunk[start:end])[:LONGEST_WORD]
    return Compound(start, end, (Token(start, end, word, stem(word)),) if word else ())


def _code(chunk: str, match: re.Match[str]) -> Compound:
    start, end = match.span("code")
    if match["code"].isalpha() and match["code"][1:].islower():
        return _word(chunk, start, end)
    folded = fold(chunk[start:end])
    parts: list[Token] = []
    names = []
    for name in _NAME.finditer(match.string, start, end):
        own = [
            Token(left, right, word, stem(word))
            for left, right in _spans(name)
            if (word := fold(chunk[left:right]).replace("'", "")[:LONGEST_WORD])
        ]
        parts += own
        if len(own) > 1 and len(word := "".join([part.word for part in own])) <= LONGEST_WORD:
            names.append(Name(word, stem(word), tuple(own)))
    is_one_word = len(folded.replace("'", "")) == sum([len(part.word) for part in parts])
    written = "" if is_one_word or len(folded) > LONGEST_WORD else AS_WRITTEN + folded
    return Compound(start, end, tuple(parts), tuple(names), written)


def _spans(name: re.Match[str]) -> list[tuple[int, int]]:
    shape = name[0]
    if shape[-1] in "+#" or (shape.isalpha() and shape.islower()) or _HASH.fullmatch(shape):
        return [name.span()]
    return [part.span() for part in _PART.finditer(name.string, *name.span())]
