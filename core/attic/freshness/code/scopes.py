"""The chain of scopes around some code. The same text in another chain is not the same code."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from attic.freshness.code.source import short_hash

NAME = "n"
"""A definition, loop, call, list item or heading. It may be renamed and stay the same one."""
MODULE = "m"
"""As NAME, but a file of its own can take its place."""
KEY = "k"
"""A key or section of data, whose name is its meaning."""
CONDITION = "c"
QUOTED = "q"
POSITION = "e"
"""Where an enumerator stands, which gives it its value."""
_DIRECTIVE = re.compile(
    rb"""(?mix)^[ \t]*+
    (?: (?:\#|[.%!@]|\{%-?|\{\{[-~]?[ ]*+[\#/]?|<%[-=]?|<\?php|\{[\#:/$])[ \t]*+
      | (?=ifn?(?:eq|def)\b|else(?:[ ]+ifn?(?:eq|def)\b|[ \t]*$)|endif\b) )
    (?: (if(?:n?def|n?eq)? | unless | (?<=\{[{-][ ])(?:range|with|define))
      | (el(?:se|if|seif|sif)\w*) | (endif|endunless|end) )\b .*"""
)


class Scope(NamedTuple):
    label: str
    """Its kind, then a hash of its heading."""
    line: int = 0

    @property
    def kind(self) -> str:
        return self.label[:1]


Chain = tuple[Scope, ...]
"""Outermost first."""
Labels = tuple[str, ...]


def scope(kind: str, heading: bytes, line: int) -> Scope:
    return Scope(kind + short_hash(b"".join(heading.split()), 5), line)


def labels(chain: Chain) -> Labels:
    return tuple(each.label for each in chain)


def how_they_differ(was: Labels, now: Labels) -> str:
    lost, gained = ({label[:1] for label in {*a} - {*b}} for a, b in ((was, now), (now, was)))
    if QUOTED in lost | gained:
        return f"it is {'now' if QUOTED in gained else 'no longer'} in a comment or string"
    if POSITION in lost | gained:
        return "it stands elsewhere in its enumeration, which changes its value"
    if CONDITION in gained:
        return f"it is now under {'another' if CONDITION in lost else 'a'} condition"
    if CONDITION in lost:
        return "it is no longer under its condition"
    return "it is now in another scope"


def renamed_at(was: Labels, now: Labels) -> list[int] | None:
    """Where the chains differ; None if a renaming cannot explain that."""
    if len(was) != len(now):
        return None
    places = [place for place in range(len(was)) if was[place] != now[place]]
    renamable = all(was[place][:1] == now[place][:1] in (NAME, MODULE) for place in places)
    return places if renamable else None


@lru_cache(maxsize=4)
def directives(text: bytes, *, is_c: bool) -> list[tuple[Scope, int]]:
    """Each branch of a preprocessor's, makefile's or template's condition, with its last line.

    These lie across any other nesting.
    """
    branches: list[tuple[Scope, int]] = []
    stack: list[list[tuple[bytes, int]]] = []
    line, at = 1, 0
    for found in _DIRECTIVE.finditer(text):
        line, at = line + text.count(b"\n", at, found.start()), found.start()
        words = re.sub(rb"/\*.*|//.*|[\\()]", b"", found[0]).strip()
        if (is_c and words[:1] != b"#") or (not is_c and words.startswith((b"# ", b"% "))):
            continue  # an `else` in C, a comment elsewhere
        closes = found[3] or words.startswith((b"{/", b"{{/"))
        if closes and stack:
            opened = stack.pop()
            if not _is_include_guard(text, opened):
                ends = [start for _, start in opened[1:]] + [line]
                branches += [
                    (scope(CONDITION, opened[0][0] + heading, start), end - 1)
                    for (heading, start), end in zip(opened, ends, strict=True)
                ]
        elif found[2] and stack and (words != b"else" or stack[-1][0][0].startswith(b"if")):
            stack[-1].append((words, line))
        elif found[1] and not closes and not re.search(rb"\bend(?:if)?\b|\{/", words):
            stack.append([(words, line)])
    return sorted(branches, key=lambda branch: branch[0].line)


def _is_include_guard(text: bytes, opened: list[tuple[bytes, int]]) -> bool:
    guard = re.fullmatch(rb"#\s*ifndef\s+(\w+)", opened[0][0])
    pattern = rb"%b\b.*\s*#\s*define\s+%b[ \t]*1?[ \t]*\n" % (guard[1], guard[1]) if guard else b""
    return len(opened) == 1 and bool(guard) and re.search(pattern, text) is not None
