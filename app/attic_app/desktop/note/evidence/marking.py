"""Which parts of a line of code get a colour, and which words of it changed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import PurePosixPath

Spans = tuple[tuple[int, int], ...]
Colours = tuple[tuple[int, int, str], ...]
"""Start, end, and the name of a colour in the theme's `syntax`."""

_TOKEN = re.compile(r"\w+|\s+|.")
_ALIKE = 0.5
_LOOK_AHEAD = 6
_MOST_PAIRED = 200
_MOST_TOKENS = 200
_PYTHON_TEXT = re.compile(r"""#[^\n]*|("{3}|'{3})(?s:.*?)(\1|\Z)|"[^"\n]*"|'[^'\n]*'""")
_C_TEXT = re.compile(r"""//[^\n]*|(/\*)(?s:.*?)(\*/|\Z)|"[^"\n]*"|'[^'\n]*'""")
_C_LIKE = "c cpp csharp css dart go java javascript jsx kotlin php rust scala swift tsx typescript"


def colours(lines: Sequence[str], path: str, above: Sequence[str] = ()) -> list[Colours]:
    """For each line. `above` is the rest of the file before them, where that is known."""
    from attic.text.markdown.code import code_runs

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


def changed_words(old: Sequence[str], new: Sequence[str]) -> tuple[list[Spans], list[Spans]]:
    """For each removed and each added line. One that has no like counterpart gets none."""
    removed: list[Spans] = [()] * len(old)
    added: list[Spans] = [()] * len(new)
    theirs = [_TOKEN.findall(line) for line in new[:_MOST_PAIRED]]
    free = 0
    for place, line in enumerate(old[:_MOST_PAIRED]):
        ours = _TOKEN.findall(line)
        near = range(free, min(free + _LOOK_AHEAD, len(theirs)))
        likeness, nearest = max(((_likeness(ours, theirs[n]), -n) for n in near), default=(0, 0))
        if likeness >= _ALIKE:
            match = theirs[-nearest]
            codes = SequenceMatcher(None, ours, match, autojunk=False).get_opcodes()
            differing = [code for code in codes if code[0] != "equal"]
            removed[place] = _spans(ours, [code[1:3] for code in differing])
            added[-nearest] = _spans(match, [code[3:5] for code in differing])
            free = -nearest + 1
    return removed, added


def _likeness(ours: list[str], theirs: list[str]) -> float:
    """How much of the shorter line is in the other, so that a line that only grew is a match."""
    if max(len(ours), len(theirs)) > _MOST_TOKENS:
        return 0
    a, b = ([token for token in side if not token.isspace()] for side in (ours, theirs))
    blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    shared = sum(len(token) for start, _, size in blocks for token in a[start : start + size])
    shorter, longer = sorted(sum(map(len, side)) for side in (a, b))
    return shared / (0.75 * shorter + 0.25 * longer) if shorter else 0


def _spans(tokens: list[str], ranges: list[tuple[int, int]]) -> Spans:
    spans: list[tuple[int, int]] = []
    line = "".join(tokens)
    for first, last in ranges:
        if first < last:
            start, end = len("".join(tokens[:first])), len("".join(tokens[:last]))
            joins = spans and not line[spans[-1][1] : start].strip()
            spans.append((spans.pop()[0] if joins else start, end))
    return tuple(spans)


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
    from pygments.lexers import LEXERS

    from attic.text.markdown.code import is_coloured

    lexers = [entry for entry in LEXERS.values() if entry[2] and is_coloured(entry[2][0])]
    return {pattern: entry[2][0] for entry in reversed(lexers) for pattern in entry[3]}
