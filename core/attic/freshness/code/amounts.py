"""Numbers, as a note states them and as code writes them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container

_STATED = r"(?<![\w.:/#-])\d[\d_]*(?:,\d{3})*(?:\.\d+)?(?![\d/:-]|\.\d)"
_SPELLED = "two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {word: str(value) for value, word in enumerate(_SPELLED.split(), 2)}


def numbers_in(code: bytes) -> Counter[float]:
    found = re.findall(rb"(?<![\w.])\d[\d_]{0,30}(?:\.\d{1,30})?", code)
    return Counter(float(each.replace(b"_", b"")) for each in found)


def first_stated(note: str, numbers: Container[float]) -> str:
    """The note's first number that is one of these; empty if there is none."""
    spelled = filter(None, map(_NUMBER_WORDS.get, note.lower().split()))
    for number in (*re.findall(_STATED, note), *spelled):
        value = float(re.sub("[_,]", "", number))
        # Seconds in a note are often milliseconds in code, and minutes seconds.
        if any(value * scale in numbers for scale in (1, 60, 1000)):
            return str(number)
    return ""
