"""Tells which languages besides English a text is in, and what its words have in common there."""

from __future__ import annotations

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from attic.search.analysis import FILLER, fold


class Language(NamedTuple):
    filler: str
    """Its function words. A code before a colon adds Whoosh's list of them."""
    marks: str = ""
    """A pattern for letters or endings that English words do not have."""
    compounds: bool = False
    """It runs words together, or more endings than a stemmer takes off."""
    script: bool = False
    """Its marks are an alphabet, so one word is enough to tell it."""
    articles: tuple[str, ...] = ()
    particles: tuple[str, ...] = ()
    """These and the articles are written onto the front of a word."""


def _joined(*choices: str) -> tuple[str, ...]:
    """Every run of at most one of each, in order."""
    runs = [""]
    for choice in choices:
        runs = [run + more for run in runs for more in ("", *choice.split())]
    return tuple(runs[1:])


# By the names of their Snowball stemmers. Russian is stemmed as it is indexed, as English is.
LANGUAGES = {
    "german": Language(
        "de: warum wieso weshalb wann wer",
        r"[äöüß]|...(?:ung|ungen|keit|heit|schaft)$",
        compounds=True,
    ),
    "dutch": Language("nl: waarom waar wanneer welke", r"ij[dfgklnpstv].|...heid$", compounds=True),
    "swedish": Language("sv: varför hur", "[åäö]", compounds=True),
    "danish": Language("da: hvorfor hvordan", "[æøå]", compounds=True),
    "norwegian": Language("no: hvorfor", "[æøå]", compounds=True),
    "finnish": Language("fi: miksi miten missä", "[äö]", compounds=True),
    "hungarian": Language("hu: miért hogyan hol", "[áéöüőű]", compounds=True),
    "estonian": Language(
        "ja ei et kui aga või oli mis kas miks kuidas seda", "[õäü]", compounds=True
    ),
    "french": Language(
        "fr: pourquoi comment quand où quel quelle les", "[éèêàçùôî]|^(?:[cdjln]|qu)['’].."
    ),
    "spanish": Language("es: cómo dónde cuándo cuál", "[áéíóúñ]"),
    "portuguese": Language("pt: porque onde qual", "[ãõçáéêíóú]"),
    "italian": Language("it: quando quale cosa", "[àèìòù]|..zion[ei]$|^(?:l|un|.*ll)['’][aeiou].."),
    "turkish": Language("tr: neden nasıl nerede", "[çğışöü]", compounds=True),
    "polish": Language("i w z na nie się jest są że jak dla przez czy dlaczego od", "[ąćęłńśźż]"),
    "czech": Language("a v z na se je jsou že jak pro není proč nebo když při", "[áčďéěíňřšťůýž]"),
    "romanian": Language("și în de la cu este sunt nu pentru din care ce cum pe", "[ăâîșț]"),
    "indonesian": Language("yang dan di ke dari untuk dengan tidak ini itu adalah mengapa apa"),
    "greek": Language(
        "ο η το οι τα του της των τον την και να σε με για από είναι δεν πώς γιατί τι",
        "[α-ω]{2}",
        script=True,
    ),
    "hindi": Language("का की के को में से है हैं और पर यह क्या क्यों कैसे नहीं", "[ऀ-ॿ]", script=True),
    "armenian": Language("և է են որ ինչ", "[ա-և]", script=True),
    "tamil": Language("ஒரு இது என்ன ஏன்", "[அ-ஹ]", script=True),
    "persian": Language("و در به از که را با این است برای چرا", "[پچژگکی]", script=True),
    "arabic": Language(
        "في من على إلى عن مع هذا هذه هو هي أن لا ما ماذا لماذا كيف أين متى هل التي الذي",
        "[ء-ي]",
        script=True,
        articles=("ال", "وال", "بال", "فال", "كال", "لل"),
        particles=(*_joined("و ف", "ب ك ل", "ال"), "ولل", "فلل"),
    ),
    "hebrew": Language(
        "של את על עם זה זו הוא היא לא מה למה איך איפה מתי האם כי או גם יש אין",
        "[א-ת]",
        script=True,
        articles=("ה",),
        particles=_joined("ו", "ש כש", "ב כ ל מ", "ה"),
    ),
}
_UNSTEMMED = {"hebrew"}
_SHORTEST_BARE = 3
_LONGEST_READ = 20_000
_ALSO_ENGLISH = """
ad ai al allen alt ami aux az bare ben bin bit care ce ci col com come comment con da de del den di
die dies dig din dir dit door dos du e eg el em en end er era es est et eu fa far fast fins fu ge go
ha han hat hay he ho ide ill im ini io ire ja je jest ki la le les li lo ma man me meg men met mi
min mine mint mit mod mon mu ne ned net ni no non nos nu num o og ok om op os par pe plus poco pro
qua sa se sea seas seg sein sem sen ses si sig sin sine sit som son sono sta stand start su sue suit
sur ta te tem ti till todo todos ton tot tu um un us ut va van var vars ve vi vs want war wat yo
"""
_NO_SIGN = FILLER | frozenset(_ALSO_ENGLISH.split())
"""Function words elsewhere that English or code has too. They count only beside a surer sign."""
_AROUND = str.maketrans(dict.fromkeys(",;:!?¿¡*„“”«»", " "))
_stemming = threading.Lock()


class Detected(NamedTuple):
    languages: tuple[str, ...]
    """The likeliest of those in Latin letters, then any in other alphabets."""
    is_english: bool
    """It has more signs of English than of those. A few keywords have no sign of anything."""
    is_foreign: bool


def detect(text: str) -> Detected:
    text = unicodedata.normalize("NFC", text[:_LONGEST_READ]).lower()
    words = text.translate(_AROUND).replace(". ", " ").rstrip(".").split()
    distinct, known = set(words), _signs()
    signs = Counter(name for word in distinct & known.keys() for name in known[word])
    english = {word for word in distinct & FILLER if word.isascii()}
    marked = [word for word in distinct if not english or not word.isascii()]
    patterns = _marks().items() if marked else ()
    marks = {name: len(set(filter(pattern, marked))) for name, pattern in patterns}
    scripts = [name for name, count in marks.items() if count and LANGUAGES[name].script]
    signs.update({name: count for name, count in marks.items() if name not in scripts})
    doubtful = (distinct & _NO_SIGN) - FILLER
    signs.update({name: len(doubtful & filler(name)) for name in +signs})
    most = max(signs.values(), default=0)
    best = [name for name in LANGUAGES if most and signs[name] == most]
    if best:
        english -= filler(best[0])
    is_foreign = most > len(english) and (most > 2 or 8 * most >= len(distinct))
    latin = best if is_foreign else [name for name in best if marks.get(name)]
    return Detected((*latin, *scripts), bool(english) and not is_foreign, is_foreign)


def is_in_english(text: str) -> bool:
    """Unless it shows signs of another language, or a fifth of its letters are another script's."""
    letters = "" if text.isascii() else "".join(filter(str.isalpha, text))
    others = len(letters) - len(letters.encode("ascii", "ignore"))
    return 5 * others <= len(letters) and not detect(text).is_foreign


def sounds_english(text: str, beside: Iterable[str]) -> bool:
    """Whether it has an English function word that those languages could not have."""
    words = {word for word in FILLER.intersection(text.lower().split()) if len(word) > 2}
    return bool(words.difference(*map(filler, beside)))


@cache
def filler(name: str) -> frozenset[str]:
    """Folded."""
    return frozenset(map(fold, _filler(name)))


def owns(name: str, word: str, *, throughout: bool) -> bool:
    """Whether a word of a text may be of that language, which the text has here or `throughout`."""
    if LANGUAGES[name].script:
        return bool(_marks()[name](word))
    return throughout or not word.isascii()


def stems(name: str, word: str, fronts: Iterable[str]) -> set[str]:
    """Folded. Of the word as it stands, and without each of the `fronts` that it may have."""
    word = unicodedata.normalize("NFC", word).lower()
    plain = fold(word)  # people leave accents out, and stemmers go by them
    bare = (plain.removeprefix(front) for front in fronts)
    spellings = {word, plain, *(each for each in bare if len(each) >= _SHORTEST_BARE)}
    if name in _UNSTEMMED:
        return set(map(fold, spellings))
    with _stemming:  # a stemmer has state
        return set(map(fold, _stemmer(name)(spellings))) - {""}


@cache
def _stemmer(name: str) -> Callable[[Iterable[str]], list[str]]:
    from snowballstemmer import stemmer

    stem_words: Callable[[Iterable[str]], list[str]] = stemmer(name).stemWords
    return stem_words


def _filler(name: str) -> Iterable[str]:
    from whoosh.lang.stopwords import stoplists

    code, _, more = LANGUAGES[name].filler.rpartition(": ")
    return [*stoplists.get(code, ()), *more.split()]


@cache
def _signs() -> dict[str, list[str]]:
    """The languages that each function word is a sign of."""
    signs: dict[str, list[str]] = {}
    for name, language in LANGUAGES.items():
        for word in () if language.script else _filler(name):
            if len(word) > 1 and word not in _NO_SIGN:
                signs.setdefault(word, []).append(name)
    return signs


@cache
def _marks() -> dict[str, Callable[[str], object]]:
    return {name: re.compile(each.marks).search for name, each in LANGUAGES.items() if each.marks}
