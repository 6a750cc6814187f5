"""Syntax colours for some lines that were cut out of a file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath

from pygments.lexers import LEXERS

from attic.text.markdown import code_runs, is_coloured

Colours = tuple[tuple[int, int, str], ...]
"""Start, end, and the name of a colour in the theme's `syntax`."""

_PYTHON_TEXT = re.compile(r"""#[^\n]*|("{3}|'{3})(?s:.*?)(\1|\Z)|"[^"\n]*"|'[^'\n]*'""")
_C_TEXT = re.compile(r"""//[^\n]*|(/\*)(?s:.*?)(\*/|\Z)|"[^"\n]*"|'[^'\n]*'""")
_C_LIKE = "c cpp csharp css dart go java javascript jsx kotlin php rust scala swift tsx typescript"


def colours(lines: Sequence[str], path: str, above: Sequence[str] = ()) -> list[Colours]:
    """For each line. `above` is the rest of the file before them, where that is known."""
    language = _language(PurePosixPath(path))
    opener = _left_open(language, above)
    # A lexer knows a block comment only if it sees the end, so one is always supplied.
    code = "\n".join([opener, *lines, "*/" if language in _C_LIKE.split() else ""])
    found: list[list[tuple[int, int, str]]] = [[]]
    column = 0
    for role, text in code_runs(code, language):
        for number, piece in enumerate(text.split("\n")):
            if number:
                found.append([])
                column = 0
            if role and piece:
                found[-1].append((column, column + len(piece), role))
            column += len(piece)
    return [tuple(spans) for spans in found[1:-1]]


def _left_open(language: str, above: Sequence[str]) -> str:
    """The opening of the docstring or comment that `above` ends inside, if it does.

    Far cheaper than lexing a whole file to colour a few lines of it.
    """
    pattern = {"python": _PYTHON_TEXT, **dict.fromkeys(_C_LIKE.split(), _C_TEXT)}.get(language)
    found = pattern.findall("\n".join(above)) if pattern else []
    return str(found[-1][0]) if found and not found[-1][1] else ""


def _language(path: PurePosixPath) -> str:
    known = _by_file_name()
    return known.get(path.name) or known.get(f"*{path.suffix.lower()}") or path.suffix[1:]


@cache
def _by_file_name() -> dict[str, str]:
    """Where two languages claim a pattern, the first has it."""
    return {
        pattern: aliases[0]
        for _, _, aliases, patterns, _ in reversed(LEXERS.values())
        if aliases and is_coloured(aliases[0])
        for pattern in patterns
    }
