"""Markdown as safe HTML, a piece at a time.

A link's `href` is http(s), `attic:slug`, `attic:slug#heading` or `#heading`; any other address is
in `data-address`. An image keeps its source for `images.image_path` to judge, and one on the web is
a link. Paragraphs, headings, code and list items carry their source line in `data-line`, unless
they are another note's. What `#^name` leads to has that name in `data-anchor`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import chain
from typing import NamedTuple

import nh3

from attic.text.markdown.blocks import CALLOUT, Block, Box
from attic.text.markdown.code import ROLES, code_html
from attic.text.markdown.document import Document, with_comments_boxed
from attic.text.markdown.inline import inline_html
from attic.text.markdown.links import link_slug
from attic.text.markdown.prose import BLOCK_ID, without_markup
from attic.text.markdown.spans import References, cells, is_picture_name, label_key, link_address
from attic.text.naming import ATTACHMENT_PREFIX, HANDLE_PREFIX
from attic.text.plain import printable, shortened, without_terminal_codes

PIECE = 4000
"""About how many characters of source make one piece."""
_BLOCK_COST = 40
_MOST_COLUMNS = 12
_MOST_EMBEDS, _DEEPEST_EMBED = 50, 3
_EMBED = re.compile(r"(?m)^!\[\[(?P<name>[^\[\]|#\n]*+)#?(?P<part>[^\[\]|\n]*+)[^\[\]\n]*+\]\] *$")
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_TAGS = """
    a br code del em img mark span strong sup
    blockquote hr li ol p pre table tbody td th thead tr ul
"""
_CALLOUTS = {
    name: names.split()[0]
    for names in (
        *("note info", "abstract summary tldr", "todo", "tip hint", "important", "example"),
        *("success check done", "question help faq", "warning attention", "quote cite"),
        *("danger caution error failure fail missing bug", "comment", "embed"),
    )
    for name in names.split()
}
"""The types of GitHub and Obsidian, and the one that each looks like."""

ReadNote = Callable[[str], str | None]
"""The body of the note with a slug."""


class Piece(NamedTuple):
    html: str
    """Well formed by itself. An item or callout that began in an earlier piece is `continued`."""
    cost: int
    """Grows with the work of showing it; about its length in the source."""


def pieces(markdown: str, read: ReadNote = lambda slug: None) -> Iterator[Piece]:
    html: list[str] = []
    inside: tuple[Box, ...] = ()
    begun: tuple[Box, ...] = ()
    cost = 0
    for block, note in _Page(read).blocks(markdown):
        if cost >= PIECE:
            yield Piece(_clean("".join(html) + _move(inside, (), begun)), cost)
            html, inside, cost = [], (), 0
        html += _move(inside, block.boxes, begun), note.anchors(block), _block_html(block, note)
        inside = begun = block.boxes
        count = block.text.count("|") if block.kind == "table" else 0
        cost += len(block.text) + _BLOCK_COST * (1 + count)
    if html:
        yield Piece(_clean("".join(html) + _move(inside, (), begun)), cost)


class _Page:
    """A note with the notes that it embeds, and then the footnotes of them all."""

    def __init__(self, read: ReadNote) -> None:
        self._read = read
        self._footnotes: list[tuple[list[Block], _Note]] = []
        self._embeds = 0
        self._notes: dict[str, _Note | None] = {}

    def blocks(self, markdown: str) -> Iterator[tuple[Block, _Note]]:
        note = self._note(markdown)
        yield from self._with_embeds(note.document.blocks(), note, (), ())
        for name in note.document.footnotes:  # its only mark may have been in code
            note.footnote(name)
        if self._footnotes:
            yield Block("rule", "", -1, ()), note
        # The list grows while it is read, since a footnote may have footnotes.
        for number, (blocks, owner) in enumerate(self._footnotes, 1):
            box = Box(-1, is_item=True, number=number, footnote=str(number))
            yield from ((each._replace(boxes=(box, *each.boxes[1:])), owner) for each in blocks)

    def _note(self, markdown: str, slug: str = "") -> _Note:
        document = Document(without_terminal_codes(markdown))
        return _Note(document, slug and HANDLE_PREFIX + slug, self._footnotes)

    def _with_embeds(
        self, blocks: Iterable[Block], note: _Note, outer: tuple[Box, ...], path: tuple[str, ...]
    ) -> Iterator[tuple[Block, _Note]]:
        for found in with_comments_boxed(blocks):
            block, at = _moved_into(outer, found) if outer else found, 0
            for embed in _EMBED.finditer(block.text) if block.kind == "text" else ():
                if embedded := self._embedded(embed, note, path):
                    if before := block.text[at : embed.start()].strip():
                        yield block._replace(text=before), note
                    at, boxes = embed.end(), (*block.boxes, Box(-1, callout="[!embed]"))
                    yield Block("callout", embed[0][1:], block.line, boxes), note
                    yield from self._with_embeds(*embedded, boxes, (*path, embed[0]))
            if not at or block.text[at:].strip():
                yield block._replace(text=block.text[at:].strip()) if at else block, note

    def _embedded(
        self, embed: re.Match[str], note: _Note, path: tuple[str, ...]
    ) -> tuple[Iterator[Block], _Note] | None:
        """None leaves it a link."""
        if is_picture_name(embed["name"]) or embed[0] in path or len(path) >= _DEEPEST_EMBED:
            return None
        self._embeds += 1
        if self._embeds > _MOST_EMBEDS or not (embed["name"] or embed["part"]):
            return None
        if embed["name"]:
            slug = link_slug(embed["name"])
            if slug not in self._notes:
                body = self._read(slug) if slug else None
                self._notes[slug] = None if body is None else self._note(body, slug)
            if not (other := self._notes[slug]):
                return None
            note = other
        blocks = note.document.excerpt(embed["part"].strip())
        return (chain([first], blocks), note) if (first := next(blocks, None)) else None


@dataclass
class _Note:
    """The `inline.Context` of its paragraphs."""

    document: Document
    handle: str
    footnotes: list[tuple[list[Block], _Note]]
    """Of the whole page, in the order of their first marks."""
    _numbers: dict[str, int] = field(default_factory=dict)

    @property
    def references(self) -> References:
        return self.document.references

    def footnote(self, name: str) -> tuple[int, str] | None:
        blocks = self.document.footnotes.get(key := label_key(name))
        return self._numbered(key, blocks) if blocks else None

    def add_footnote(self, markdown: str) -> tuple[int, str]:
        return self._numbered(f" {markdown}", [Block("text", markdown, -1, ())])

    def anchors(self, block: Block) -> str:
        names = self.document.block_ids.get(block.line, ())
        return "".join(f'<span data-anchor="{name}"></span>' for name in names)

    def _numbered(self, key: str, blocks: list[Block]) -> tuple[int, str]:
        if key not in self._numbers:
            own = [_moved_into((), block) for block in blocks] if self.handle else blocks
            self.footnotes.append((own, self))
            self._numbers[key] = len(self.footnotes)
        return self._numbers[key], printable(shortened(without_markup(blocks[0].text), 300))


def _moved_into(outer: tuple[Box, ...], block: Block) -> Block:
    """Its lines count in another text, so they go: a click must not tick the wrong task."""
    for box in block.boxes:
        box.embedded = True
    return block._replace(line=-1, boxes=outer + block.boxes)


def _block_html(block: Block, note: _Note) -> str:
    text, line = printable(block.text), _line(block.line)
    if block.kind == "rule":
        return "<hr>"
    if block.kind == "heading":
        return f"<h{block.level}{line}>{inline_html(text, note)}</h{block.level}>"
    if block.kind == "callout":
        return f'<p{line} class="title">{_callout_title(block.boxes[-1], text, note)}</p>'
    if block.kind == "table":
        return _table_html(text, note, line)
    if block.kind == "code":
        code = code_html(text.removesuffix("\n"), block.language)
        caption = shortened(printable(block.info).removeprefix(block.language).strip(), PIECE)
        about = f' data-language="{escape(block.language)}"'
        about += f' title="{escape(caption)}"' if caption else ""
        return f"<pre{line}{about}><code>{code}</code></pre>"
    if "^" not in text or not (mark := re.search(BLOCK_ID, text)):
        return f"<p{line}>{inline_html(text, note)}</p>"
    # An id that someone chose may be no id at all, as in "git log dev ^main".
    made_up = re.fullmatch(r"\^(?=.*\d)[a-z0-9]{6}", mark["id"]) or mark[0][0] != " "
    shown = "" if made_up else f' <span class="block-id">{mark["id"]}</span>'
    words = inline_html(text[: mark.start()], note) + shown
    return f"<p{line}>{words}</p>" if words else ""


def _callout_title(box: Box, title: str, note: _Note) -> str:
    name = _callout(box)[0]
    shown = escape(printable(name.capitalize() if name.isupper() else name[:1].upper() + name[1:]))
    if not title:
        return shown
    return ("" if name.lower() in _CALLOUTS else f"{shown}: ") + inline_html(title, note)


def _callout(box: Box) -> tuple[str, str]:
    """Its type, and `-` or `+` if it folds."""
    found = CALLOUT.match(box.callout)
    return (found["type"].strip(" :"), found["fold"]) if found else ("", "")


def _table_html(text: str, note: _Note, line: str) -> str:
    head, divider, *body = rows = [cells(row) for row in text.split("\n")]
    if len(head) != len(divider):
        return f"<p{line}>{inline_html(text, note)}</p>"
    # GitHub drops the cells that a row has too many.
    width = max(len(head), *(n for row in rows for n, cell in enumerate(row, 1) if cell))
    if width > _MOST_COLUMNS:
        return f'<pre data-language=""><code>{escape(text)}</code></pre>'
    sides = {(True, True): "center", (True, False): "left", (False, True): "right"}
    aligns = [sides.get((mark[:1] == ":", mark[-1:] == ":")) for mark in divider + [""] * width]

    def row_html(tag: str, row: list[str]) -> str:
        html = "<tr>"
        for cell, side in zip((row + [""] * width)[:width], aligns, strict=False):
            align = f' align="{side}"' if side else ""
            html += f"<{tag}{align}>{inline_html(cell, note, cell=True)}</{tag}>"
        return html + "</tr>"

    html = f"<thead>{row_html('th', head)}</thead>"
    html += f"<tbody>{''.join(row_html('td', row) for row in body)}</tbody>" if body else ""
    return f"<table>{html}</table>"


def _move(old: tuple[Box, ...], new: tuple[Box, ...], begun: tuple[Box, ...]) -> str:
    """The tags that leave the boxes of one block and enter those of the next."""
    shared = 0
    while shared < min(len(old), len(new)) and old[shared] is new[shared]:
        shared += 1
    left, entered = old[shared:], new[shared:]
    closing = [tag for box in reversed(left) for tag in _closing(box)]
    opening = [tag for box in entered for tag in _opening(box, box in begun)]
    if left and entered and left[0].is_item and entered[0].is_item:
        same_list = left[0].marker == entered[0].marker
        return "".join(closing[:-1] + opening[1:] if same_list else closing + opening)
    return "".join(closing + opening)


def _opening(box: Box, continued: bool) -> tuple[str, ...]:
    if box.callout:
        name, fold = _callout(box)
        attributes = f' data-callout="{_CALLOUTS.get(name.lower(), "note")}" data-fold="{fold}"'
        return (f"<blockquote{attributes}" + (' class="continued">' if continued else ">"),)
    if not box.is_item:
        return ("<blockquote>",)
    role = "footnote" if box.footnote else {None: "", False: "task", True: "task done"}[box.done]
    role = "continued" if continued else role
    attributes = _line(-1 if box.embedded else box.line) + (f' class="{role}"' if role else "")
    if box.number is None:
        return "<ul>", f"<li{attributes}>"
    return "<ol>", f'<li{attributes} value="{box.number}">'


def _closing(box: Box) -> tuple[str, ...]:
    if not box.is_item:
        return ("</blockquote>",)
    return "</li>", "</ul>" if box.number is None else "</ol>"


def _line(number: int) -> str:
    return f' data-line="{number}"' if number >= 0 else ""


def _filter(tag: str, attribute: str, value: str) -> str | None:
    return link_address(value) if attribute == "href" else value


_clean = nh3.Cleaner(
    tags={*_TAGS.split(), *_HEADINGS},
    attributes={
        "a": {"href", "title", "data-address"},
        "blockquote": {"data-callout", "data-fold"},
        "img": {"src", "alt", "title", "width", "data-address"},
        "li": {"data-line", "value"},
        "pre": {"data-line", "data-language", "title"},
        "span": {"data-anchor"},
        "sup": {"data-anchor"},
        "td": {"align"},
        "th": {"align"},
        **{tag: {"data-line"} for tag in ("p", *_HEADINGS)},
    },
    allowed_classes={
        "blockquote": {"continued"},
        "img": {"by-name"},
        "li": {"task", "done", "continued", "footnote"},
        "p": {"title"},
        "span": {*ROLES, "maths", "display", "comment", "block-id"},
    },
    attribute_filter=_filter,
    url_schemes={"http", "https", HANDLE_PREFIX.rstrip(":"), ATTACHMENT_PREFIX.rstrip(":")},
    link_rel=None,
).clean
