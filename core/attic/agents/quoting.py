"""Marks where a store's text starts and ends, so that an agent can tell it from ours."""

from __future__ import annotations

import re

from attic.text.plain import one_line, printable, shortened

OPENING = "<attic-data>"
CLOSING = "</attic-data>"
_LONGEST_TEXT = 140


def inert(text: str) -> str:
    """The text, unable to close the quotation that it is in."""
    return re.sub(r"(?i)<(?=[\s/]{0,20}attic-data)", "&lt;", text) if "<" in text else text


def quoted(text: str) -> str:
    return f"{OPENING}\n{inert(text)}\n{CLOSING}"


def shown(text: str) -> str:
    """A note's words as one short line that cannot pass for ours."""
    return shortened(inert(printable(one_line(text))), _LONGEST_TEXT)


def marked(line: str, verdict: str) -> str:
    return f"{line} [{verdict}]" if verdict else line
