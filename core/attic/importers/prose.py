"""Telling a markdown text's prose from its code."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

_FENCE = re.compile(r"\s*+(?:[-*+>] +)?(`{3,}+(?!.*`)|~{3,})")
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,3}+)(?!`)(?P<code>.{1,1000}?)(?<!`)(?P=ticks)(?!`)"


def marked_lines(body: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is outside fenced code."""
    fence = ""
    for line in body.split("\n"):
        mark = _FENCE.match(line)
        yield line, not fence and not mark
        if mark:
            fence = ("" if mark[1].startswith(fence) else fence) if fence else mark[1]


def first_paragraph(body: str) -> str:
    """The first run of prose, without the marks that mean nothing in one line."""
    lines: list[str] = []
    for line, is_prose in marked_lines(body[:20_000]):
        text = line.strip()
        if is_prose and text and not re.match(r"#{1,6}\s|[-=*_]{3,}$|<|\||!\[", text):
            lines.append(re.sub(r"^(?:[-*+>]|\d+\.)\s+", "", text))
        elif lines:
            break
    text = " ".join(lines)[:1000]
    text = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", text)
    return re.sub(r"(?<=\])\([^()]*\)|\*\*", "", text)


def section(body: str, names: str) -> str:
    """What follows the first heading that the pattern `names` matches, up to the next heading."""
    heading = re.search(rf"(?im)^(?:#{{1,6}} +(?:{names}):? *|(?:{names})\n[-=]{{3,}})$", body)
    return re.split(r"(?m)^#{1,2} ", body[heading.end() :], maxsplit=1)[0] if heading else ""


def folded(name: str) -> str:
    """What to compare two names by."""
    return unicodedata.normalize("NFC", name.strip()).casefold()
