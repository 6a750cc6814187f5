"""Links between notes: `[[slug]]`, `[[slug|label]]`, `[[slug#heading]]` and `attic:slug`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attic.store.naming import HANDLE_PREFIX, slugify

WIKI_LINK = r"\[\[(?P<target>[^\s\[\]|#][^\[\]|#\n]{0,254}+)(?:#[^\[\]|\n]{0,255}+)?(?:\|(?P<label>[^\[\]\n]{1,255}+))?\]\]"  # noqa: E501
HANDLE = rf"(?<![\w/.-]){HANDLE_PREFIX}(?P<handle>\w(?:[\w-]{{0,253}}\w)?)"
_LINK = re.compile(f"{WIKI_LINK}|{HANDLE}")
_CODE_SPAN = re.compile(r"`++[^`]*+`++")


def link_slug(target: str) -> str:
    """What to compare a link's target and a note's slug by."""
    return slugify(target.strip().removeprefix(HANDLE_PREFIX).removesuffix(".md"))


def links_in(body: str) -> tuple[str, ...]:
    """The `link_slug` of each link, once. Code is left out, but for a handle in backticks."""
    if "[[" not in body and HANDLE_PREFIX not in body:
        return ()
    prose = _CODE_SPAN.sub(_handle_or_nothing, "\n".join(_outside_fences(body)))
    slugs = (link_slug(found["target"] or found["handle"]) for found in _LINK.finditer(prose))
    return tuple(dict.fromkeys(filter(None, slugs)))


def _handle_or_nothing(code: re.Match[str]) -> str:
    inside = code[0].strip("`")
    return f" {inside} " if re.fullmatch(HANDLE, inside) else " "


def _outside_fences(body: str) -> Iterator[str]:
    fence = ""
    for line in body.split("\n"):
        mark = re.match(r"\s*+(?:[-*+>] +)?(`{3,}+(?!.*`)|~{3,})", line)
        if fence:
            fence = "" if mark and mark[1].startswith(fence) else fence
        elif mark:
            fence = mark[1]
        else:
            yield line
