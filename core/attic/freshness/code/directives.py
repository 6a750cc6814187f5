"""The conditions of preprocessors, makefiles and templates, which lie across any other nesting."""

from __future__ import annotations

import re
from functools import lru_cache

from attic.freshness.code.scopes import CONDITION, Scope, scope

_DIRECTIVE = re.compile(
    rb"""(?mix)^[ \t]*+
    (?: (?:\#|[.%!@]|\{%-?|\{\{[-~]?[ ]*+[\#/]?|<%[-=]?|<\?php|\{[\#:/$])[ \t]*+
      | (?=ifn?(?:eq|def)\b|else(?:[ ]+ifn?(?:eq|def)\b|[ \t]*$)|endif\b) )
    (?: (if(?:n?def|n?eq)? | unless | (?<=\{[{-][ ])(?:range|with|define))
      | (el(?:se|if|seif|sif)\w*) | (endif|endunless|end) )\b .*"""
)


@lru_cache(maxsize=4)
def directives(text: bytes, *, is_c: bool) -> list[tuple[Scope, int]]:
    """Each branch of a condition, with its last line."""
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
