"""A note's headings."""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from attic.markup.blocks import blocks
from attic.store.naming import slugify
from attic.store.text import printable

MOST_HEADINGS = 500


class Heading(NamedTuple):
    level: int
    text: str
    line: int


def outline(markdown: str) -> list[Heading]:
    found = (block for block in blocks(markdown) if block.kind == "heading")
    return [Heading(b.level, _words(b.text), b.line) for b in islice(found, MOST_HEADINGS)]


def heading_named(headings: list[Heading], name: str) -> Heading | None:
    """The one that `#why-it-failed` or `[[note#Why it failed]]` means."""
    wanted = slugify(name).replace("-", "")
    return next((h for h in headings if slugify(h.text).replace("-", "") == wanted), None)


def _words(text: str) -> str:
    text = re.sub(r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]", r"\1", text)
    text = re.sub(r"!?\[([^\[\]]*+)\]\([^()]*+\)", r"\1", text)
    return printable(re.sub(r"\*\*|~~|`", "", text))
