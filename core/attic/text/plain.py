"""Text files as people really save them: any usual encoding, any line ends."""

from __future__ import annotations

import re
from codecs import getincrementaldecoder
from contextlib import suppress

# Left to choose among all Latin code pages, chardet takes a short Western note for another.
_WESTERN = ("cp1252", "iso8859-1")
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_OTHER_SCRIPTS = (
    *("cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_LEAST_CONFIDENCE = 0.05
_MIXED = "utf-8 with stray bytes"
"""As when a log is cut short, or two editors have had a turn."""
BOM = "\ufeff"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
"""A pattern for what can steer a terminal or reorder what a reader sees."""
_TERMINAL_CODE = (
    r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|[()][0-B]|[78=>Mc])"
    r"|[^\n\x08]\x08(?=[^\x08])"  # a manual page strikes a letter twice to make it bold
)


def decode(data: bytes) -> tuple[str, str]:
    """The text and its encoding. A byte-order mark stays in the text, so that it is written back.

    Raises ValueError for bytes that are not text.
    """
    with suppress(UnicodeDecodeError):
        # A stray NUL, as pasted output can leave, must not hide a whole note.
        if b"\0" not in data or data.count(0) * 20 <= len(data):
            return data.decode(), "utf-8"
    narrow = b"\0" not in data and not data.startswith((b"\xff\xfe", b"\xfe\xff"))
    if narrow and (text := _with_stray_bytes(data)):
        return text, _MIXED
    if not (narrow or data.startswith((b"\xff\xfe", b"\xfe\xff")) or _could_be_wide(data)):
        raise ValueError("it holds binary data")  # which spares a cited picture loading chardet
    import chardet

    words = _words_of_another_script(data) if narrow else b""
    found = chardet.detect(
        words or data,
        max_bytes=len(data),
        include_encodings=_OTHER_SCRIPTS if words else _WESTERN if narrow else _WIDE,
        prefer_superset=True,
        compat_names=False,
        no_match_encoding="latin-1" if narrow else None,
        empty_input_encoding=None,
    )
    if words and found["confidence"] < _LEAST_CONFIDENCE:
        raise ValueError("its encoding cannot be told from so few words")
    # To chardet, the colours of pasted terminal output make a short text binary.
    if not (name := found["encoding"] or ("cp1252" if narrow else "")):
        raise ValueError("it holds binary data")
    if name in ("utf-16", "utf-32"):  # these codecs drop the mark, and write in their own order
        name += "-le" if data[0] == 0xFF else "-be"
    try:
        text = data.decode(name)
    except UnicodeDecodeError:
        raise ValueError(f"it is damaged {name.upper()}") from None
    if text.count("\0") * 20 > len(text):  # a small binary file can pass for UTF-16
        raise ValueError("it holds binary data")
    return text, name


def _could_be_wide(data: bytes) -> bool:
    for encoding in _WIDE:
        with suppress(UnicodeError):
            # Its end may be cut off, which is then reported as damage.
            getincrementaldecoder(encoding)().decode(data)
            return True
    return False


def _with_stray_bytes(data: bytes) -> str:
    """Empty unless it is mostly UTF-8. No one encoding reads it, so chardet would garble it."""
    marked = data.decode(errors="replace")
    if 2 * marked.count("\ufffd") > len(marked) - len(marked.encode("ascii", "ignore")):
        return ""
    letters = {0xDC00 + n: bytes([n]).decode("cp1252", "ignore") or n for n in range(128, 256)}
    return data.decode(errors="surrogateescape").translate(letters)


def _words_of_another_script(data: bytes) -> bytes:
    """What chardet is shown of such a text: among English and code it overlooks them."""
    runs = re.findall(rb"[\x80-\xff]+", data)
    in_words = sum(len(run) for run in runs if len(run) > 3 and len(set(run)) > 2)
    if 2 * in_words <= sum(map(len, runs)):
        return b""  # Western text has an accent here and there
    return b" ".join(word for word in data.split() if not word.isascii())


def encode(text: str, encoding: str) -> bytes:
    """In the file's own encoding if that reads back as this text, else in UTF-8."""
    with suppress(ValueError):
        data = text.encode("utf-8" if encoding == _MIXED else encoding)
        if encoding == "utf-8" or decode(data)[0] == text:
            return data
    return text.encode()


def plain_text(data: bytes) -> str:
    """Text with no mark and `\\n` line ends, for a file that will not be written back."""
    return unix_lines(decode(data)[0].removeprefix(BOM))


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


def counted(number: int, noun: str, plural: str = "") -> str:
    """ "1 note", "2 notes"."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def printable(text: str) -> str:
    """Control characters and direction overrides become U+FFFD; newlines and tabs stay."""
    return text if text.isprintable() else re.sub(UNSAFE, "\ufffd", unix_lines(text))


def without_terminal_codes(text: str) -> str:
    """A program's output as it read on the terminal, without colours, links and cursor moves."""
    if "\x1b" not in text and "\b" not in text:
        return text
    return re.sub(_TERMINAL_CODE, "", text)


def is_conflict_marker(line: str) -> bool:
    return re.match(r"(?:<{7}|\|{7}|>{7})(?: |$)|={7}\s*$", line) is not None


def kind_label(kind: str, type: str | None) -> str:
    """A note's type where that says more than its kind."""
    return type.replace("-", " ") if type and type in ("failed-approach", "workaround") else kind
