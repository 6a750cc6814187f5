"""Marks where a store's text starts and ends, so that an agent can tell it from ours."""

from __future__ import annotations

import re

from attic.text.plain import one_line, printable, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from attic.catalog.reader import Findings

OPENING = "<attic-data>"
CLOSING = "</attic-data>"
_LONGEST_TEXT = 140
_LONGEST_FINDING = 300


def inert(text: str) -> str:
    """The text, unable to close the quotation that it is in."""
    return re.sub(r"(?i)<(?=[\s/]{0,20}attic-data)", "&lt;", text) if "<" in text else text


def quoted(text: str) -> str:
    return f"{OPENING}\n{inert(text)}\n{CLOSING}"


def shown(text: str, most: int = _LONGEST_TEXT) -> str:
    """A note's words as one short line that cannot pass for ours."""
    return shortened(inert(printable(one_line(text))), most)


def marked(line: str, verdict: str) -> str:
    return f"{line} [{verdict}]" if verdict else line


def finding_lines(place: str, findings: Findings, most: int) -> list[str]:
    """A line for each of the first findings. `place` stands before a line's number."""
    numbers: dict[str, dict[int, None]] = {}
    for number, message, _ in findings:
        numbers.setdefault(message, {})[number] = None
    lines = [
        shown(f"{place[-100:]}{','.join(map(str, [*at][:9]))}: {message}", _LONGEST_FINDING)
        for message, at in list(numbers.items())[:most]
    ]
    more = len(numbers) - most
    return [*lines[:-1], f"{lines[-1]} (and {more:,} more)"] if more > 0 else lines
