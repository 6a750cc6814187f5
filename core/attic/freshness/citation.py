"""What a note can cite, and how that is spelled."""

from __future__ import annotations

import re
from typing import NamedTuple

_LINES = r"(.+?)(?::L?|#L)(\d{1,9})(?:[C:]\d+)?(?:[-–]L?(\d{1,9})(?:[C:]\d+)?)?"


class Citation(NamedTuple):
    """A file or folder, a span of lines (from 1, inclusive) or a symbol.

    As the place where evidence was found, a symbol has its lines too.
    """

    path: str
    start: int = 0
    end: int = 0
    symbol: str = ""

    @property
    def whole(self) -> bool:
        return not self.start and not self.symbol

    @property
    def lines(self) -> str:
        return str(self.start) if self.end == self.start else f"{self.start}-{self.end}"

    def __str__(self) -> str:
        if self.symbol:
            return f"{self.path}::{self.symbol}"
        return f"{self.path}:{self.lines}" if self.start else self.path


def parse_citation(text: str) -> Citation | None:
    """The span or symbol that `text` spells, unchecked; None for a bare path."""
    path, _, symbol = text.partition("::")
    if path and symbol:
        return Citation(path, symbol=symbol_name(symbol))
    if (":" in text or "#" in text) and (found := re.fullmatch(_LINES, text)):
        return Citation(found[1], int(found[2]), int(found[3] or found[2]))
    return None


def symbol_name(text: str) -> str:
    r"""`Pool::open()`, `Pool#open`, `\Pool->open(size:)` and `Pool.open` are one name."""
    name, word, operator = text.strip().partition("operator")
    if re.match(r"\w", operator) or re.search(r"\w$", name):
        name, word, operator = text.strip(), "", ""
    name = re.sub(r"(?<=\S)\(.*\)$", "", name)
    name = re.sub(r"::?|\\|->|(?<=\w)#", ".", name).lstrip(".")
    return name + word + (operator if operator == "()" else operator.removesuffix("()"))


def word_of(name: str) -> str:
    """What any code that defines or uses the name holds."""
    last = name.rpartition(".")[2]
    return last.strip("$#@?!=") or last


def is_within(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def folders_of(path: str) -> list[str]:
    """Those it lies in, outermost first."""
    return [path[:end] for end, letter in enumerate(path) if letter == "/"]


def tidy_path(path: str) -> str:
    """A path from `files:` as git spells it. Other writers leave `./`, `\\` and a final `/`."""
    if "\\" not in path and "./" not in path and "//" not in path and not path.endswith("/"):
        return path
    from posixpath import normpath

    return normpath(path.replace("\\", "/"))
