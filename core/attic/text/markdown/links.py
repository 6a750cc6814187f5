"""Links: `[[slug]]`, `[[slug|label]]`, `[[slug#heading]]`, `attic:slug` and web addresses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attic.text.naming import HANDLE_PREFIX, PICTURES, slugify

WIKI_LINK = r"\[\[(?P<target>[^\s\[\]|#][^\[\]|#\n]{0,254}+)(?:#[^\[\]|\n]{0,255}+)?(?:\|(?P<label>[^\[\]\n]{1,255}+))?\]\]"  # noqa: E501
HANDLE = rf"(?<![\w/.-]){HANDLE_PREFIX}(?P<handle>\w(?:[\w-]{{0,253}}\w)?)"
_LINK = f"{WIKI_LINK}|{HANDLE}"
_CODE_SPAN = r"`++[^`]*+`++"


def link_slug(target: str) -> str:
    """What to compare a link's target and a note's slug by."""
    return slugify(target.strip().removeprefix(HANDLE_PREFIX).removesuffix(".md"))


def links_in(body: str) -> tuple[str, ...]:
    """The `link_slug` of each link, once. Code is left out, but for a handle in backticks."""
    if "[[" not in body and HANDLE_PREFIX not in body:
        return ()
    prose = outside_code(body)
    names = (found["target"] or found["handle"] for found in re.finditer(_LINK, prose))
    slugs = (link_slug(name) for name in names if not name.rstrip("\\ ").lower().endswith(PICTURES))
    return tuple(dict.fromkeys(filter(None, slugs)))


def outside_code(body: str) -> str:
    """Where links count. A handle in backticks is one."""
    from attic.text.markdown.blocks import outside_fences

    return re.sub(_CODE_SPAN, _handle_or_nothing, outside_fences(body))


def _handle_or_nothing(code: re.Match[str]) -> str:
    inside = code[0].strip("`")
    return f" {inside} " if re.fullmatch(HANDLE, inside) else " "


def web_address(text: str) -> str | None:
    address = text.strip()
    is_web = address.isprintable() and re.fullmatch(r"(?i)https?://[^\s/]\S*", address)
    return address if is_web else None


class Heading(NamedTuple):
    level: int
    text: str
    position: int
    """Where it is, in whatever shows it."""


def depths(headings: Sequence[Heading]) -> list[int]:
    """From 0, with no level skipped: most notes start at `##`."""
    found: list[int] = []
    parents: list[int] = []
    for heading in headings:
        parents = [level for level in parents if level < heading.level]
        found.append(len(parents))
        parents.append(heading.level)
    return found


def heading_named(headings: Iterable[Heading], name: str) -> Heading | None:
    """The one that `#why-it-failed` or `[[note#Why it failed]]` means."""
    wanted = _letters_of(name)
    return next((heading for heading in headings if _letters_of(heading.text) == wanted), None)


def _letters_of(heading: str) -> str:
    """GitHub leaves emoji out of its links to headings, where a slug would spell them."""
    return (slugify(re.sub(r"[^\w\s-]", "", heading)) or slugify(heading)).replace("-", "")
