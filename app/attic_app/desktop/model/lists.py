"""What Enter and Tab do to a line of a list or a quote."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attic.text.markdown import RULE

_START = re.compile(
    r"(?P<quote>(?>(?: {0,3}> ?)*))(?P<indent>[ \t]*+)"
    r"(?:(?P<marker>[-*+]|(?P<number>[0-9]{1,9})[.)])(?P<gap> ++)(?P<task>\[[ xX]\](?: |$))?)?"
)


class Start(NamedTuple):
    """What comes before the words of a line."""

    quote: str
    indent: str
    marker: str
    gap: str
    task: str

    @property
    def text(self) -> str:
        return "".join(self)

    @property
    def number(self) -> int | None:
        return int(self.marker[:-1]) if self.marker[:1].isdigit() else None

    def following(self) -> Start:
        marker = self.marker if self.number is None else f"{self.number + 1}{self.marker[-1]}"
        return self._replace(marker=marker, task="[ ] " if self.task else "")


def start_of(line: str) -> Start:
    found = _START.match(line)
    assert found
    if RULE.match(line):
        return Start("", "", "", "", "")
    return Start(*(found[part] or "" for part in Start._fields))


def nested(line: str, above: Iterable[str]) -> Start:
    """One level deeper: under the words of the item before. `above` runs upward."""
    start, children = start_of(line), None
    for other in _items(above):
        if len(other.indent) <= len(start.indent):
            if children:
                return children.following()._replace(task=start.task)
            if len(other.indent) < len(start.indent):
                break
            marker = start.marker if start.number is None else f"1{start.marker[-1]}"
            width = " " * len(other.marker + other.gap)
            return start._replace(indent=other.indent + width, marker=marker)
        if not children or len(other.indent) < len(children.indent):
            children = other
    return start


def lifted(line: str, above: Iterable[str]) -> Start:
    """One level out: beside the parent item, else out of the list, else out of the quote."""
    start = start_of(line)
    if not start.marker:
        return Start(start.quote[: max(0, start.quote.rfind(">"))], "", "", "", "")
    for other in _items(above):
        if len(other.indent) < len(start.indent):
            return other.following()._replace(task=start.task)
    return start._replace(indent="") if start.indent else Start(start.quote, "", "", "", "")


def renumbered(start: Start, below: Iterable[str]) -> Iterator[tuple[int, Start, Start]]:
    """After a new item: (lines down, old start, new start) for each sibling that must move up."""
    for distance, line in enumerate(below, 1):
        other = start_of(line)
        if not line.strip() or len(other.indent) > len(start.indent):
            continue
        if other.number is None or other.number != start.number or other.indent != start.indent:
            return
        start = start.following()
        yield distance, other, other._replace(marker=start.marker)


def _items(lines: Iterable[str]) -> Iterator[Start]:
    for line in lines:
        start = start_of(line)
        if start.marker:
            yield start
        elif line.strip() and not start.indent:
            return
