"""Telling a markdown text's prose from its code."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

_FENCE = re.compile(r"\s*+(?:[-*+>] +)?(`{3,}+(?!.*`)|~{3,})")
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,3}+)(?!`)(?P<code>.{1,1000}?)(?<!`)(?P=ticks)(?!`)"
_TARGET = r"\((?>(?:[^\s()]|\([^\s()]{0,200}\)){0,1000})(?: \"[^\"]{0,200}\")?\)"
_LABEL = r"(?>(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,300})"
_MARKUP = re.compile(
    rf"{CODE_SPAN}|\\(?P<escaped>[*_`\[\]<>#|~])|<(?P<address>https?://[^\s<>]{{1,1000}})>"
    # What is struck out is no longer said.
    rf"|<!--.{{0,1000}}?-->|<br ?/?>|~~(?=\S)[^~]{{1,1000}}~~|"
    rf"!\[{_LABEL}\](?:{_TARGET}|\[[\w -]{{1,100}}\])"
    r"|(?<!\w)\[\[(?:[^\s\[\]|][^\[\]|]{0,254}\|(?P<named>[^\[\]]{1,255})"
    r"|(?P<note>\w[^\[\]|,]{0,254}))\]\]"
    rf"|(?<![\w\])])\[(?P<label>{_LABEL})\](?:{_TARGET}|\[[^\W\d][\w -]{{1,100}}\])"
    r"|(?<![\w*/.])(?P<stars>\*{1,3}+)(?P<bold>[^\s*/.,].{0,500}?(?<![\s*/]))(?P=stars)(?![\w*])"
    r"|(?<![\w/.])(?!__[a-z_]{1,40}__)(?P<bars>_{1,2}+)"
    r"(?P<slanted>[^\s_][^_]{0,500}(?<!\s))(?P=bars)(?!\w)"
)


def without_markup(text: str) -> str:
    """A paragraph as it reads. Code keeps all but its backticks, and so does `a[i](x) * 2`."""
    return _MARKUP.sub(_as_read, " ".join(text.split()))


def _as_read(found: re.Match[str]) -> str:
    if inner := found["label"] or found["bold"] or found["slanted"]:
        return _MARKUP.sub(_as_read, inner)
    literal = ("code", "escaped", "address", "named", "note")
    return next(filter(None, map(found.group, literal)), "").strip() or " "


def marked_lines(body: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is outside fenced code."""
    fence = ""
    for line in body.split("\n"):
        mark = _FENCE.match(line)
        yield line, not fence and not mark
        if mark:
            fence = ("" if mark[1].startswith(fence) else fence) if fence else mark[1]


def first_paragraph(body: str) -> str:
    """The first run of prose, on one line."""
    lines: list[str] = []
    for line, is_prose in marked_lines(body[:20_000]):
        text = line.strip()
        if is_prose and text and not re.match(r"#{1,6}\s|[-=*_]{3,}$|<|\||!\[", text):
            lines.append(re.sub(r"^(?:[-*+>]|\d+\.)\s+", "", text))
        elif lines:
            break
    return " ".join(lines)[:1000]


def section(body: str, names: str) -> str:
    """What follows the first heading that the pattern `names` matches, up to the next heading."""
    heading = re.search(rf"(?im)^(?:#{{1,6}} +(?:{names}):? *|(?:{names})\n[-=]{{3,}})$", body)
    return re.split(r"(?m)^#{1,2} ", body[heading.end() :], maxsplit=1)[0] if heading else ""


def folded(name: str) -> str:
    """What to compare two names by."""
    return unicodedata.normalize("NFC", name.strip()).casefold()
