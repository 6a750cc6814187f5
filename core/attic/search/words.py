"""What makes two spellings the same word, and which words carry no subject."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from attic.search.quiet import importing_whoosh

with importing_whoosh():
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
    with importing_whoosh():
        from whoosh.lang.snowball.russian import RussianStemmer
    stemmer: Callable[[str], str] = RussianStemmer().stem
    return stemmer
