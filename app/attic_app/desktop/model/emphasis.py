"""What Ctrl+B and its kin do to the text around the cursor."""

from __future__ import annotations

import re
from typing import NamedTuple


class Toggled(NamedTuple):
    """Put `text` in place of `start:end`, then select `selection` in the result."""

    start: int
    end: int
    text: str
    selection: tuple[int, int]


def toggled(text: str, start: int, end: int, mark: str) -> Toggled:
    """Put `**`, `*` or a backtick around the selection, or take them away.

    With no selection it works on the word that the cursor is inside. At the end of a word it
    opens an empty pair to type in, or steps out of the pair that was typed in.
    """
    width, chosen = len(mark), text[start:end]
    if chosen.strip():
        start, end = end - len(chosen.lstrip()), start + len(chosen.rstrip())
        first, last = start, end
    else:
        start = first = last = end
        before, after = (
            re.split(r"\W", side)[0] for side in (text[:end][:-81:-1], text[end : end + 80])
        )
        if before and after:
            first, last = end - len(before), end + len(after)
        elif text.startswith(mark, end) and text[:end][-1:].strip(f" \n{mark}"):
            return Toggled(end, end, "", (end + width, end + width))
    words = text[first:last]
    sides = text[max(0, first - 3) : first][::-1], text[last : last + 3]
    run = min(len(side) - len(side.lstrip(mark[0])) for side in sides)
    if run >= width and not (mark == "*" and run == 2):
        return Toggled(first - width, last + width, words, (start - width, end - width))
    if mark == "`" and "\n" in words:
        return Toggled(first, last, f"```\n{words}\n```", (start + 4, end + 4))
    return Toggled(first, last, f"{mark}{words}{mark}", (start + width, end + width))
