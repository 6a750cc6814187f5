"""A note as markdown that other programs read as the window does, alone or among other notes.

It is written afresh from its blocks. Left as typed, a fence that only our scanner forgives would
let its code out as HTML, and one note's `[1]: address` would change the links of the next.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import groupby
from urllib.parse import quote

from attic.text.markdown import spans
from attic.text.markdown.blocks import Block, Box, blocks, fence
from attic.text.markdown.document import Document
from attic.text.markdown.links import HANDLE, WIKI_LINK, link_slug, web_address
from attic.text.naming import HANDLE_PREFIX, LINK_START
from attic.text.plain import one_line, printable, without_terminal_codes

_ASIDE = "\x02{}\x03"
_BARE_ADDRESS = r"(?<![^\s*_~\[])(?:https?://|www\.)[^\s<>()\[\]]++"
_TAG_START = r"<(?=[A-Za-z/!?])"


def literal(text: str) -> str:
    """One line that holds no markup, such as a title."""
    line = one_line(printable(without_terminal_codes(text)))
    escaped = re.sub(r"[\\`*\[\]~$]|(?<![^\W_])_|_(?![^\W_])|#$|&(?=#?\w+;)", r"\\\g<0>", line)
    return re.sub(_TAG_START, "&lt;", escaped)


def code_span(text: str) -> str:
    ticks = "`" * max((len(run) + 1 for run in re.findall("`+", text)), default=1)
    pad = " " if text.strip(" ") and (text[0] in "` " or text[-1] in "` ") else ""
    return ticks + pad + printable(text).replace("\n", " ") + pad + ticks


def portable_markdown(markdown: str, name: str = "", slugs: Collection[str] = ()) -> str:
    """Among other notes it needs a `name`: its footnotes then bear that, its headings start at the
    third level, and a link to one of the `slugs` leads to `#slug`.
    """
    markdown = printable(without_terminal_codes(markdown))
    document = Document(markdown)
    writer = _Writer(document, name, slugs)
    top = min((block.level for block in blocks(markdown) if block.level), default=3) if name else 3
    footnotes = (block for found in document.footnotes.values() for block in found)
    lines: list[str] = []
    last: Block | None = None
    for block in _whole([*document.blocks(), *footnotes]):
        before = last.boxes if last else ()
        if last and not _follows_closely(last, block):
            lines.append(writer.margin([box for box in block.boxes if box in before]).rstrip())
        first, *others = writer.block(block, max(0, 3 - top)).split("\n")
        lines.append(writer.margin(block.boxes, before) + first)
        margin = writer.margin(block.boxes)
        lines += (margin + line if line else margin.rstrip() for line in others)
        last = block
    return "\n".join(lines)


def _whole(found: list[Block]) -> Iterator[Block]:
    """The scanner cuts a long block into pieces."""
    for (_, kind), group in groupby(found, lambda block: (block.line, block.kind)):
        first, *rest = group
        if kind == "text" or not rest:
            yield from (first, *rest)
        else:
            more = ("\n" + b.text.split("\n", 2)[2] if kind == "table" else b.text for b in rest)
            yield first._replace(text=first.text + "".join(more))


def _follows_closely(last: Block, block: Block) -> bool:
    """Without a blank line: the next item of a list, or the words under a callout's title."""
    if last.kind == "callout":
        return block.kind == "text" and block.boxes == last.boxes
    new = [box for box in block.boxes if box not in last.boxes]
    if not (new and new[0].marker and last.kind == "text" and last.text and block.text):
        return False
    is_sibling = len(last.boxes) > (depth := len(block.boxes) - len(new))
    return bool(last.boxes[depth].marker if is_sibling else depth and new[0].number in (None, 1))


class _Writer:
    def __init__(self, document: Document, name: str, slugs: Collection[str]) -> None:
        self._document, self._name, self._slugs = document, name, slugs
        self._typed: list[str] = []
        self._written: list[str] = []

    def margin(self, boxes: Collection[Box], begun: Collection[Box] | None = None) -> str:
        """Given `begun`, the other boxes get their markers."""
        margin = ""
        for box in boxes:
            is_new = begun is not None and box not in begun
            if box.footnote:
                margin += f"{self._footnote(box.footnote)}: " if is_new else "    "
            elif not box.is_item:
                margin += "> "
            else:
                marker = f"{'' if box.number is None else box.number}{box.marker} ".replace(
                    "•", "-"
                )
                task = {None: "", False: "[ ] ", True: "[x] "}[box.done]
                margin += marker + task if is_new else " " * len(marker)
        return margin

    def block(self, block: Block, shift: int) -> str:
        if block.kind == "rule":
            return "___"  # which no list marker before it can join
        if block.kind == "code":
            # After a task's box, or as a footnote's first line, a fence would be no fence.
            lead = "\n" if any(b.done is not None or b.footnote for b in block.boxes[-1:]) else ""
            return lead + fence(block.text, re.sub("[`<]", "", block.info))
        if block.kind == "table":
            head, divider, *rows = map(spans.cells, block.text.split("\n"))
            width = max(map(len, (head, divider, *rows)))
            head, divider = (head + [""] * width)[:width], (divider + ["-"] * width)[:width]
            return "\n".join(map(self._row, (head, divider, *rows)))
        text = self._inline(block.text)
        if block.kind == "heading":
            return f"{'#' * min(6, block.level + shift)} {text}"
        if block.boxes and block.boxes[-1].footnote:
            # A program that has no footnotes takes `[^1]: javascript:x` for a link's definition.
            targets = (target for _, target, _ in spans.definitions(f"[x]: {text}"))
            return text if all(web_address(each.address) for each in targets) else f"&nbsp; {text}"
        if block.kind == "callout":
            return f"{re.sub('[<`]', '', block.boxes[-1].callout)} {text}".rstrip()
        return text

    def _row(self, cells: list[str]) -> str:
        written = (self._inline(cell).replace("|", "\\|") for cell in cells)
        return f"| {' | '.join(written)} |"

    def _footnote(self, name: str) -> str:
        number = list(self._document.footnotes).index(spans.label_key(name)) + 1
        return f"[^{self._name}-{number}]" if self._name else f"[^{number}]"

    def _inline(self, text: str) -> str:
        self._typed, self._written = [], []
        for pattern, write in (
            (f"(?s){_BARE_ADDRESS}|{spans.LITERAL}", self._literal),
            (f"!?{WIKI_LINK}", self._wiki_link),
            (spans.FOOTNOTE_MARK, self._footnote_mark),
        ):
            text = re.sub(pattern, lambda found: self._aside(found[0], write(found)), text)  # noqa: B023
        text = re.sub(HANDLE, self._handle, self._links(text))
        return self._restored(_inert(text), self._written)

    def _aside(self, typed: str, written: str | None) -> str:
        """What is written takes no part in what follows. None leaves it in the text."""
        if written is None:
            return typed
        self._typed.append(typed)
        self._written.append(written)
        return _ASIDE.format(len(self._typed) - 1)

    def _restored(self, text: str, forms: list[str] | None = None) -> str:
        kept = forms or self._typed
        return re.sub(
            _ASIDE.format(r"(\d+)"), lambda m: self._restored(kept[int(m[1])], kept), text
        )

    def _literal(self, found: re.Match[str]) -> str | None:
        if code := found["code"]:
            span = found[0].replace("\n", " ")
            handle = re.fullmatch(HANDLE, code)
            return (handle and self._to_note(span, handle["handle"])) or span
        if address := found["address"]:
            return f"<{_address(address)}>" if web_address(address) else literal(found[0])
        if found["escaped"] or found["entity"] or found["quoted"]:
            return found[0]
        if found["maths"] or found["display"]:  # to TeX, the space means nothing
            return re.sub(r"(?<=\])(?=[(:])|(?<=<)(?=\S)", " ", found[0]).replace("`", "'")
        return None if found["ticks"] else found[0].replace("`", "%60").replace("\\", "%5C")

    def _wiki_link(self, found: re.Match[str]) -> str | None:
        return self._to_note(
            _inert(found["label"] or found["target"]), self._restored(found["target"])
        )

    def _handle(self, found: re.Match[str]) -> str:
        return self._aside(found[0], self._to_note(found[0], found["handle"]))

    def _footnote_mark(self, found: re.Match[str]) -> str | None:
        name = self._restored(found["name"])
        return self._footnote(name) if spans.label_key(name) in self._document.footnotes else None

    def _to_note(self, label: str, target: str) -> str | None:
        return f"[{label}](#{slug})" if (slug := link_slug(target)) in self._slugs else None

    def _links(self, text: str, *, in_link: bool = False) -> str:
        found = spans.find_links(text, 0, self._document.references, self._restored)
        for link in reversed(list(found)):
            written = self._link(link, _inert(self._links(link.label, in_link=True)), in_link)
            text = text[: link.start] + self._aside("", written) + text[link.end :]
        return text

    def _link(self, link: spans.Link, label: str, in_link: bool) -> str:
        given, title = link.target
        address = given if given.startswith(LINK_START) else spans.link_address(given) or given
        if address.startswith(HANDLE_PREFIX):
            inside = self._to_note(label, address.partition("#")[0])
            return inside or f"{label} ({literal(address)})"
        title = literal(title).replace('"', "&quot;")
        tail = f'({_address(address)} "{title}")' if title else f"({_address(address)})"
        if web_address(address) and link.is_picture:  # so that reading it fetches nothing
            label = f"Image: {label or literal(address)}"
            return label if in_link else f"[{label}]{tail}"
        if web_address(address) or not re.match(r"[^/#]*:|\s*[/\\]{2}", address):
            return f"{'!' * link.is_picture}[{label}]{tail}"
        return f"{label} ({literal(address)})"


def _inert(text: str) -> str:
    """Of text whose links and code have been set aside: nothing else in it may become one."""
    text = re.sub(spans.AS_TYPED, lambda found: re.sub(r"[*_]", r"\\\g<0>", found[0]), text)
    text = re.sub(r"\\(?=\x02)|`|(?<=[\]\x03])\(|(?<=\]):|!(?=\x02)", r"\\\g<0>", text)
    return re.sub(r"<(?=[A-Za-z/!?\x02])", "&lt;", text)


def _address(address: str) -> str:
    escaped = re.sub(r"[\s<>()`\\\"|]", lambda found: quote(found[0], safe=""), address)
    return re.sub(r"&(?=#?\w+;)", "&amp;", escaped)
