"""Text files as people really save them: any usual encoding, any line ends."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress

# The UTF-32 marks come first because the little-endian one starts with UTF-16's.
_MARKED = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_MIXED = "mixed"
"""UTF-8 with stray bytes, as when a log is cut short or two editors have had a turn."""
_LEGACY = ("cp1252", "latin-1", _MIXED)
BOM = "\ufeff"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
"""A pattern for what can steer a terminal or reorder what a reader sees."""


def decode(data: bytes) -> tuple[str, str]:
    """The text and its encoding. A byte-order mark stays in the text, so that it is written back.

    Raises ValueError for bytes that are not text, or that a write would garble for good.
    """
    text, encoding = _best_guess(data)
    if encoding in ("cp1252", "latin-1") and _is_another_script(data):
        raise ValueError("it is in an encoding other than Unicode or Windows-1252")
    return text, encoding


def _best_guess(data: bytes) -> tuple[str, str]:
    encoding = next((name for mark, name in _MARKED if data.startswith(mark)), None)
    encoding = encoding or _unmarked_utf16(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise ValueError(f"it is damaged {encoding.upper()}") from None
        text, encoding = _decode_legacy(data)
    # A stray NUL, as pasted output can leave, must not hide a whole note.
    if "\0" in text and (encoding in _LEGACY or text.count("\0") * 20 > len(text)):
        raise ValueError("it holds binary data")
    return text, encoding or "utf-8"


def _unmarked_utf16(data: bytes) -> str | None:
    start = data[:64]
    if b"\0" not in start:
        return None
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) * 4 < len(start) or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _is_another_script(data: bytes) -> bool:
    """Western text has an accent here and there. Cyrillic or Chinese has whole words of them."""
    runs = re.findall(rb"[\x80-\xff]+", data)
    in_words = sum(len(run) for run in runs if len(run) > 3 and len(set(run)) > 2)
    return 2 * in_words > sum(map(len, runs))


def _decode_legacy(data: bytes) -> tuple[str, str]:
    marked = data.decode(errors="replace")
    if 2 * marked.count("\ufffd") <= len(marked) - len(marked.encode("ascii", "ignore")):
        strays = {0xDC00 + n: _decode_western(bytes([n]))[0] for n in range(128, 256)}
        return data.decode(errors="surrogateescape").translate(strays), _MIXED
    return _decode_western(data)


def _decode_western(data: bytes) -> tuple[str, str]:
    try:
        return data.decode("cp1252"), "cp1252"
    except UnicodeDecodeError:
        # Five bytes have no meaning in Windows-1252; Latin-1 keeps them all.
        return data.decode("latin-1"), "latin-1"


def encode(text: str, encoding: str) -> bytes:
    """In the file's own encoding, or in UTF-8 once the text has outgrown that."""
    with suppress(ValueError):
        data = text.encode("utf-8" if encoding == _MIXED else encoding)
        if encoding.startswith("utf") or decode(data)[0] == text:
            return data
    return text.encode()


def plain_text(data: bytes) -> str:
    """Text with no mark and `\\n` line ends, for a file that will not be written back."""
    return unix_lines(_best_guess(data)[0].removeprefix(BOM))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def line_end(text: str) -> str:
    """The line end that most of the text uses."""
    if "\r" not in text:
        return "\n"
    both = text.count("\r\n")
    counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
    return max(counts, key=counts.__getitem__)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` also breaks at form feeds and U+2028."""
    return _LINE.findall(text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def counted(number: int, noun: str) -> str:
    """ "1 note", "2 notes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Control characters and direction overrides become U+FFFD; newlines and tabs stay."""
    return text if text.isprintable() else re.sub(UNSAFE, "\ufffd", unix_lines(text))
