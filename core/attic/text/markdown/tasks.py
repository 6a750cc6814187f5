"""Finding and ticking the tasks in a note's source."""

from __future__ import annotations

import re
from typing import NamedTuple

from attic.errors import InvalidInput
from attic.text.markdown.prose import without_markup


class Task(NamedTuple):
    line: int
    text: str
    """Its first paragraph, as markdown on one line."""
    heading: str
    """The nearest above it."""


def open_tasks(markdown: str) -> list[Task]:
    """Those with words."""
    if "[ ]" not in markdown:
        return []
    from attic.text.markdown.blocks import blocks

    found: dict[int, Task] = {}
    heading = ""
    for block in blocks(markdown):
        if block.kind == "heading":
            heading = without_markup(block.text)
        elif block.boxes and block.boxes[-1].done is False and block.text.strip():
            line = block.boxes[-1].line
            found.setdefault(line, Task(line, " ".join(block.text[:1000].split()), heading))
    return list(found.values())


def with_task(markdown: str, line: int, done: bool, *, seen: str | None = None) -> str:
    """The text with the box on that line set, and no other character changed.

    `seen` is the text that `line` counts in, if the note may have changed since it was shown.
    """
    lines = markdown.split("\n")
    tasks = _task_lines(markdown)
    if seen is not None and seen != markdown:
        line = _same_task(seen, line, lines, tasks)
    if line not in tasks:
        raise InvalidInput("That task changed in the file, so it was not ticked. Look again.")
    lines[line] = _with_mark(lines[line], "x" if done else " ")
    return "\n".join(lines)


def _task_lines(markdown: str) -> list[int]:
    from attic.text.markdown.blocks import blocks

    boxes = (box for block in blocks(markdown) for box in block.boxes)
    return list(dict.fromkeys(box.line for box in boxes if box.done is not None))


def _same_task(seen: str, line: int, lines: list[str], tasks: list[int]) -> int:
    """Twins are told apart by their order, which holds only while there are as many."""
    old = seen.split("\n")
    wanted = _with_mark(old[line], " ")
    before = [n for n in _task_lines(seen) if _with_mark(old[n], " ") == wanted]
    now = [n for n in tasks if _with_mark(lines[n], " ") == wanted]
    return now[before.index(line)] if line in before and len(now) == len(before) else -1


def _with_mark(line: str, mark: str) -> str:
    return re.sub(r"\[[ xX]\]", f"[{mark}]", line, count=1)
