"""Marks where a store's text starts and ends, so that an agent can tell it from ours."""

from __future__ import annotations

import re

OPENING = "<attic-data>"
CLOSING = "</attic-data>"


def inert(text: str) -> str:
    """The text, unable to close the quotation that it is in."""
    return re.sub(r"(?i)<(?=[\s/]{0,20}attic-data)", "&lt;", text) if "<" in text else text


def quoted(text: str) -> str:
    return f"{OPENING}\n{inert(text)}\n{CLOSING}"
