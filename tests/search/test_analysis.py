import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attic.search.analysis import cut, fold, terms_of
from attic.search.building import _Chunks
from attic.search.highlighting import Highlighter
from attic.search.matching import Highlight

ALPHABET = "aAbsStT019_-./:+#'’`()*=éÉ\u0301ßйЙ缓が한ｶﾞ\xad🙂"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("getUserById", "get user by id"),
        ("HTTPServer parseURLs", "http server parse urls"),
        ("ERR_CONN_RESET", "err conn reset"),
        ("src\\auth\\session.py", "src auth session py"),
        ("C++ C# C++17 count++", "c++ c# c++ 17 count"),
        ("v1.2.3, sha256", "v 1.2.3 sha 256"),
        ("2ac89889 0xFF", "2ac89889 0xff"),
        ("the user's CAN’T", "the user cant"),
        ("Veľmi ŁÓDŹ Straße", "velmi lodz strasse"),
        (unicodedata.normalize("NFD", "ÉCOLE CAFÉ Été"), "ecole cafe ete"),
        ("ＡＢＣ ｶﾞ ﬁle", "abc ガ file"),
        ("Ёлка новый", "елка новый"),
        ("Redis缓存", "redis 缓 存"),
        (unicodedata.normalize("NFD", "캐시が"), "캐 시 が"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("🙂 --- ***", ""),
    ],
)
def test_text_is_cut_into_folded_parts(text, words):
    found = [part.word for chunk in text.split() for one in cut(chunk) for part in one.parts]
    assert found == words.split()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("rotation", "rotating"),
        ("caches", "cached"),
        ("сервер", "серверами"),
        ("Café", "cafes"),
        ("Don’t", "dont"),
    ],
)
def test_forms_of_a_word_share_a_term(one, other):
    assert terms_of(one) == terms_of(other)


def test_a_stem_is_never_mistaken_for_filler():
    assert terms_of("evening outing") != ["even", "out"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text(ALPHABET, max_size=12) | st.text(max_size=12))
def test_every_part_is_indexed_and_can_be_highlighted(text):
    for chunk in text.split():
        parts = [part for compound in cut(chunk) for part in compound.parts]
        indexed = _Chunks()[chunk]
        assert list(indexed[: len(parts)]) == [part.term for part in parts]
        assert {one.written for one in cut(chunk)} - {""} <= set(indexed)
        for part in parts:
            assert fold(chunk[part.start : part.end]).replace("'", "") == part.word
            ranges = Highlighter([Highlight((part.term,))]).ranges(chunk)
            assert any(start <= part.start and part.end <= end for start, end in ranges)
