import subprocess
import sys

import pytest

from attic.text.plain import decode, encode

ENGLISH = "The pool is capped in `src/db.py`, and nothing else reads it.\n" * 40


@pytest.mark.parametrize("around", ["# Pool\n\n", ENGLISH], ids=["short", "long"])
@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *[(text, "cp1252") for text in ("×", "é", "„Gruß“ für später", "café \x1b[31mred\x1b[0m")],
        ("é\x81", "latin-1"),
        ("a\0b é and some more words", "utf-8"),
        *[("Größe 🙂", f"utf-{size}-{order}") for size in (16, 32) for order in ("le", "be")],
        ("Ключ не учитывает язык", "cp1251"),
        ("接続プールは固定です", "shift_jis"),
        ("缓存键不包含语言", "gbk"),
    ],
)
def test_text_is_read_and_no_addition_garbles_it(around, words, encoding):
    data = (around + words).encode(encoding)
    text, found = decode(data)
    assert (text, encode(text, found)) == (around + words, data)
    for added in (" more", " é", " 🙂"):
        assert decode(encode(text + added, found))[0] == text + added


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_written_back(encoding):
    assert decode("\ufeffé".encode(encoding)) == ("\ufeffé", encoding)


def test_stray_bytes_leave_the_rest_of_the_text_alone():
    assert decode("Größe".encode() + b" it\x92s")[0] == "Größe it\u2019s"


def test_utf8_needs_no_detector():
    code = "import sys, attic.text.plain as p; p.decode('é'.encode()); print(*sys.modules)"
    assert "chardet" not in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_zeros_among_wide_letters_are_binary():
    with pytest.raises(ValueError, match="binary"):
        decode("\ufeffname\0\0\0value\0".encode("utf-16-le"))
