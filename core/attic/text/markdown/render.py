"""Markdown as safe HTML, a piece at a time.

A link's address is http(s), `attic:slug`, `attic:slug#heading` or `#heading`; any other link has
none. An image keeps its source for `images.image_path` to judge, and one on the web is a link.
Headings, code and list items carry their source line in `data-line`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from typing import NamedTuple
from urllib.parse import unquote

import nh3

from attic.text.markdown.blocks import Block, Box, blocks
from attic.text.markdown.code import ROLES, code_html
from attic.text.markdown.inline import REFERENCE, References, inline_html
from attic.text.markdown.links import link_slug, web_address
from attic.text.naming import HANDLE_PREFIX
from attic.text.plain import printable

PIECE = 4000
"""About how many characters of source make one piece."""
_BLOCK_COST = 40
_MOST_COLUMNS = 12
_MOST_REFERENCES = 2000
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_TAGS = "a blockquote br code del em hr img li ol p pre span strong table tbody td th thead tr ul"


class Piece(NamedTuple):
    html: str
    """Well formed by itself. A list item that began in an earlier piece is `continued`."""
    cost: int
    """Grows with the work of showing it; about its length in the source."""


def pieces(markdown: str) -> Iterator[Piece]:
    references = _references(markdown)
    html: list[str] = []
    inside: tuple[Box, ...] = ()
    begun: tuple[Box, ...] = ()
    cost = 0
    for block in blocks(markdown):
        if cost >= PIECE:
            yield Piece(_clean("".join(html) + _move(inside, (), begun)), cost)
            html, inside, cost = [], (), 0
        html += _move(inside, block.boxes, begun), _block_html(block, references)
        inside = begun = block.boxes
        cells = block.text.count("|") if block.kind == "table" else 0
        cost += len(block.text) + _BLOCK_COST * (1 + cells)
    if html:
        yield Piece(_clean("".join(html) + _move(inside, (), begun)), cost)


def _block_html(block: Block, references: References) -> str:
    text = printable(block.text)
    if block.kind == "rule":
        return "<hr>"
    if block.kind == "heading":
        tag = f"h{block.level}"
        return f'<{tag} data-line="{block.line}">{_inline(text, references)}</{tag}>'
    if block.kind == "table" and text.split("\n")[1].strip("| ").count("|") < _MOST_COLUMNS:
        return _web_images_as_links(inline_html(text, references, table=True))
    if block.kind != "text":
        code = code_html(text.removesuffix("\n"), block.language)
        line = f' data-line="{block.line}"' if block.kind == "code" else ""
        return f'<pre{line} data-language="{escape(block.language)}"><code>{code}</code></pre>'
    if references and not (text := _without_references(text, references)) and block.text:
        return ""
    return f"<p>{_inline(text, references)}</p>"


def _inline(text: str, references: References) -> str:
    return _web_images_as_links(inline_html(text, references))


def _move(old: tuple[Box, ...], new: tuple[Box, ...], begun: tuple[Box, ...]) -> str:
    """The tags that leave the boxes of one block and enter those of the next."""
    shared = 0
    while shared < min(len(old), len(new)) and old[shared] is new[shared]:
        shared += 1
    left, entered = old[shared:], new[shared:]
    closing = [tag for box in reversed(left) for tag in _closing(box)]
    opening = [tag for box in entered for tag in _opening(box, box in begun)]
    if left and entered and left[0].is_item and _closing(left[0]) == _closing(entered[0]):
        return "".join(closing[:-1] + opening[1:])  # the next item of the same list
    return "".join(closing + opening)


def _opening(box: Box, continued: bool) -> tuple[str, ...]:
    if not box.is_item:
        return ("<blockquote>",)
    role = "continued" if continued else {None: "", False: "task", True: "task done"}[box.done]
    attributes = f' data-line="{box.line}"' + (f' class="{role}"' if role else "")
    if box.number is None:
        return "<ul>", f"<li{attributes}>"
    return "<ol>", f'<li{attributes} value="{box.number}">'


def _closing(box: Box) -> tuple[str, ...]:
    if not box.is_item:
        return ("</blockquote>",)
    return "</li>", "</ul>" if box.number is None else "</ol>"


def _references(markdown: str) -> References:
    found: dict[str, tuple[str, str]] = {}
    pattern, end = re.compile(REFERENCE, re.MULTILINE), 0
    for _ in range(_MOST_REFERENCES):
        if not (end := markdown.find("]:", end) + 1):
            break
        start = markdown.rfind("\n", max(0, end - 210), end) + 1
        # "[ERROR]: timeout" is a line from a log, and must stay in sight.
        if (line := pattern.match(markdown, start)) and _address(line[2]):
            found.setdefault(line[1].lower(), (line[2], ""))
    return found


def _without_references(text: str, references: References) -> str:
    def defines(line: str) -> bool:
        found = re.match(REFERENCE, line)
        return bool(found and found[1].lower() in references)

    return "\n".join(line for line in text.split("\n") if not defines(line))


def _web_images_as_links(html: str) -> str:
    def link(image: re.Match[str]) -> str:
        values = dict(re.findall(r'(\w+)="([^"]*)"', image[2]))
        if not (address := web_address(values.get("src", ""))):
            return image[0]
        label = f"Image: {values.get('alt') or address}"
        return f"{image[1]}{label}" if image[1] else f'<a href="{address}">{label}</a>'

    return re.sub(r"(<a [^>]*+>)?<img ([^>]*+)>", link, html) if "<img" in html else html


def _address(given: str) -> str | None:
    if given.startswith(("#", HANDLE_PREFIX)):
        return given
    # A link to a neighbouring file, as other markdown editors write it.
    if note := re.fullmatch(r"(?:\./|\.\./(?:items|archive)/)?([^/:#]+)\.md(#.*)?", given):
        return f"{HANDLE_PREFIX}{link_slug(unquote(note[1]))}{note[2] or ''}"
    return web_address(given)


def _filter(tag: str, attribute: str, value: str) -> str | None:
    return _address(value) if attribute == "href" else value


_clean = nh3.Cleaner(
    tags={*_TAGS.split(), *_HEADINGS},
    attributes={
        "a": {"href"},
        "img": {"src", "alt"},
        "li": {"data-line", "value"},
        "pre": {"data-line", "data-language"},
        "td": {"align"},
        "th": {"align"},
        **{tag: {"data-line"} for tag in _HEADINGS},
    },
    allowed_classes={"span": set(ROLES), "li": {"task", "done", "continued"}},
    attribute_filter=_filter,
    url_schemes={"http", "https", HANDLE_PREFIX.rstrip(":")},
    link_rel=None,
).clean
