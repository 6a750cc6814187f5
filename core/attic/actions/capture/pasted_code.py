"""Tells the code that was pasted into a capture from the prose around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from attic.text.markdown.blocks import scan_lines
from attic.text.naming import TAG_START

_LIST_ITEM = re.compile(r"\s*+(?:[-*+>|]|\d{1,3}[.)])\s")
_CODE = re.compile(
    r"""
      \#\s*+(?:include\s*+[<"]|define\s[A-Z_]|ifn?def\s|endif\b|pragma\s|!/|\[)
    | @[\w.]++\(
    | (?:async\s|pub\s|export\s)?(?:def|fn|func|function|class)\s[\w.]*+[(<:{]
    | from\s[\w.]++\simport\s | import\s[\w.]++$
    | (?:const\s|let\s|var\s)?[\w.\[\]"']++(?::\s[\w\[\]]++)?\s(?:[-+*|:]?=)\s\S
    | [\w.:]++\(.*\);?$
    | [)\]}][)\]};,]*+$ | /[/*]
    """,
    re.VERBOSE,
)
_CODE_END = re.compile(r"(?:[{(\[]|[)\]][;:]|\w;)$")
# It opens like a sentence or with a word that routes it, or it ends in a tag.
_PROSE = re.compile(
    r"^[A-Z][a-z]++ [a-z]++ [^=].*[^{;]$|^(?i:decision|failed|workaround|todo):"
    rf"|\s#(?!\d){TAG_START}[^\s!-,.:-@\[-^`{{-~]*+$"
)
_LONGEST_LOOK = 400
_MOST_TAILS = 4


class TextLine(NamedTuple):
    start: int
    text: str
    kind: str
    """prose, fence (a marker), fenced, or bare: code that was pasted with no fence."""


def lines_of(text: str) -> list[TextLine]:
    """Tells code from prose, so that `#include` is no tag and `@cache` no project."""
    lines: list[TextLine] = []
    for is_open, group in groupby(_fenced(text), lambda line: line.kind == "prose"):
        run = list(group)
        lines += _with_bare_code(run) if is_open else run
    return lines


def is_code(pasted: str) -> bool:
    """Whether text that arrived in one piece is code. Comments and docstrings may be most of it."""
    lines = [line for line in lines_of(pasted) if line.text.strip()]
    if any(line.kind == "fence" for line in lines):
        return False
    indented = [line for line in lines if line.text[0] in " \t" and not _LIST_ITEM.match(line.text)]
    is_list = any(_LIST_ITEM.match(line.text) for line in lines[:2])
    sure = sum(line.kind == "bare" or _surely_code(line.text) for line in lines)
    return 3 * sure >= len(lines) > 0 or (2 * len(indented) >= len(lines) > 0 and not is_list)


def unfenced_tails(text: str) -> Iterator[str]:
    """What may be a paste that nothing marks: the text from each of its first lines to its end."""
    lines = text.split("\n")
    starts = [index for index, line in enumerate(lines) if line.strip()][:_MOST_TAILS]
    for tail in ("\n".join(lines[start:]) for start in starts):
        if "```" not in tail and re.search(r"[=(){};_<>]|^[ \t]", tail, re.MULTILINE):
            yield tail


def _fenced(text: str) -> Iterator[TextLine]:
    start = 0
    for line in scan_lines(text):
        kind = {"opening": "fence", "closing": "fence", "fenced": "fenced"}.get(line.kind, "prose")
        yield TextLine(start, line.text, kind)
        start += len(line.text) + 1


def _with_bare_code(lines: list[TextLine]) -> list[TextLine]:
    """A stretch of code runs through blank and indented lines, from one sure line to the last."""
    marked, index = list(lines), 0
    while index < len(lines):
        if not _surely_code(lines[index].text):
            index += 1
            continue
        first = last = index
        for later in range(index + 1, len(lines)):
            text = lines[later].text
            if _surely_code(text) or (text.strip() and text[0] in " \t"):
                last = later
            elif text.strip() and not _may_be_code(text):
                break
            index = later
        while first and marked[first - 1].kind == "prose" and _leads_code(lines, first - 1):
            first -= 1
        # One line alone may be a sentence that ends oddly, and as the first it is the title.
        is_below = any(lines[above].text.strip() for above in range(first - 1, -1, -1))
        if last > first or (is_below and _CODE.match(lines[first].text.strip()[:_LONGEST_LOOK])):
            marked[first : last + 1] = [
                each._replace(kind="bare") for each in lines[first : last + 1]
            ]
        index += 1
    return marked


def _surely_code(line: str) -> bool:
    text = line.strip()[:_LONGEST_LOOK]
    if _LIST_ITEM.match(line) or _PROSE.search(text):
        return False
    return bool(_CODE.match(text) or _CODE_END.search(text))


def _may_be_code(line: str) -> bool:
    return bool(re.match(r"@[\w.]+$|# |(?:else|elif|try|except|finally|return|end)\b", line))


def _leads_code(lines: list[TextLine], index: int) -> bool:
    """A decorator, or an indented or `if x:` line, just above code that is sure."""
    line, below = lines[index].text, lines[index + 1].text
    if re.fullmatch(r"\s*@[\w.]+", line):
        return bool(re.match(r"\s*(?:@|(?:async |def |class |public |private ))", below))
    opens = re.match(r"(?:if|for|while|with|try|class|else)\b.*:$", line) and below[:1].isspace()
    return bool(opens or (line.strip() and line[0] in " \t" and not _LIST_ITEM.match(line)))
