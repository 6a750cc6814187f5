"""What is inside one paragraph or cell: Python-Markdown, set up for notes about code."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from functools import partial
from html import escape
from itertools import pairwise
from typing import Any, Protocol
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor
from markdown.util import ETX, INLINE_PLACEHOLDER_RE, STX, AtomicString

from attic.text.markdown import spans
from attic.text.markdown.links import HANDLE, WIKI_LINK, link_slug, web_address
from attic.text.markdown.prose import COMMENT, INLINE_FOOTNOTE, MARK, without_markup
from attic.text.naming import HANDLE_PREFIX

# Matching brackets and stars takes time in proportion to their number times the length.
_MARKS = {"](": 2, "[": 1, "*": 1, "~": 1, "==": 1, "%%": 1, "`": 0.5, "$": 0.5, "_": 0.25}
_MOST_MARKS = 600
_MAYBE_MARKUP = re.compile(r"[\\\[*~`$_<&:\n]|==|%%|www\.")
# A line of this length was wrapped to fit an editor; any other was ended on purpose.
_WRAPPED = range(60, 121)
_OWN_HEADING = r"\[\[#(?P<heading>[^\[\]|\n]{1,255}+)(?:\|(?P<label>[^\[\]\n]{1,255}+))?\]\]"
_BOLD = r"(?<![*/])\*\*(?=[^\s*,])(?P<words>[^*]*?\w[^*]*+)(?<![\s/(])\*\*(?!\*)"
_own = threading.local()

Node = Element | str
_Build = Callable[[re.Match[str]], Node | None]


class Context(Protocol):
    """What a paragraph needs from the rest of its note."""

    @property
    def references(self) -> spans.References: ...

    @property
    def handle(self) -> str:
        """Of the note, if it is embedded in another."""

    def footnote(self, name: str) -> tuple[int, str] | None:
        """Its number and its words."""

    def add_footnote(self, markdown: str) -> tuple[int, str]: ...


def inline_html(text: str, context: Context, *, cell: bool = False) -> str:
    """Not yet sanitised, and with no `<p>` around it."""
    if not _MAYBE_MARKUP.search(text):
        return escape(text.strip())
    if not hasattr(_own, "parser"):
        _own.parser = _Parser()
    html = escape(text)
    if sum(text.count(mark) * weight for mark, weight in _MARKS.items()) <= _MOST_MARKS:
        try:
            html = _own.parser.html(_unwrapped(text), context, cell)
        except RecursionError:
            del _own.parser  # it may be half-way through something
    return re.sub(r" *\n", " <br>\n", html)


def _unwrapped(text: str) -> str:
    """Only the line ends that are breaks stay."""
    lines = text.split("\n")

    def end(line: str, following: str) -> str:
        wrapped = len(line) in _WRAPPED and not line.endswith(("  ", "\\", "$$"))
        return " " if wrapped and not following.startswith(("**", "$$", "![")) else "\n"

    return "".join(line + end(line, following) for line, following in pairwise(lines)) + lines[-1]


class _Parser:
    def __init__(self) -> None:
        settings: dict[str, dict[str, Any]] = {
            "pymdownx.betterem": {},
            "pymdownx.tilde": {"subscript": False},
            "pymdownx.magiclink": {},
        }
        self._markdown = markdown = Markdown(
            extensions=list(settings), extension_configs=settings, output_format="html"
        )
        # Without these, `List<T>` and `<script>` are plain text.
        markdown.preprocessors.deregister("html_block")
        markdown.inlinePatterns.deregister("html")
        # Blocks are the scanner's. Python-Markdown takes `f[x](a, b)` for a link, so `spans` does
        # links and what can hide one.
        for name in "indent code hashheader setextheader hr olist ulist quote reference".split():  # noqa: SIM905
            markdown.parser.blockprocessors.deregister(name)
        for name in (
            *("backtick", "escape", "entity", "linebreak", "autolink", "automail", "magic-mail"),
            *("link", "reference", "short_reference"),
            *("image_link", "image_reference", "short_image_ref"),
        ):
            markdown.inlinePatterns.deregister(name)
        markdown.treeprocessors.deregister("prettify")
        for priority, pattern in (
            (190, _Pattern(spans.LITERAL, self._literal)),
            (188, _Pattern(r"\\\n|<br ?/?>", self._break)),
            (187, _Pattern(COMMENT, lambda found: _around("span", found, "comment"))),
            (186, _Pattern(f"{spans.FOOTNOTE_MARK}|{INLINE_FOOTNOTE}", self._footnote)),
            (185, _Pattern(rf"(?P<embed>!?){WIKI_LINK}(?!\(https?:)", self._wiki_link)),
            (184, _Pattern(f"!?{_OWN_HEADING}", self._heading_link)),
            (170, _Links(r"!?\[", partial(self._link, in_link=False))),
            (160, _PicturesInLinks(r"!\[", partial(self._link, in_link=True))),
            (84, _OutsideLinks(HANDLE, _handle)),
            (83, _Pattern(spans.AS_TYPED, lambda found: _Text(found[0], found[0]))),
            (70, _Pattern(_BOLD, _tight_bold)),
            (40, _Pattern(MARK, lambda found: _around("mark", found))),
        ):
            markdown.inlinePatterns.register(pattern, f"attic-{priority}", priority)

    def html(self, text: str, context: Context, cell: bool) -> str:
        self._context, self._cell = context, cell
        return self._markdown.reset().convert(text).removeprefix("<p>").removesuffix("</p>")

    def _typed(self, text: str) -> str:
        """With the source of all that has been set aside."""
        stashed = self._markdown.treeprocessors["inline"].stashed_nodes  # type: ignore[attr-defined]
        return INLINE_PLACEHOLDER_RE.sub(
            lambda found: self._typed(getattr(stashed.get(found[1]), "typed", "")), text
        )

    def _literal(self, found: re.Match[str]) -> Node | None:
        if found["escaped"] or found["entity"]:
            return _Text(spans.decoded(found[0]), found[0])
        if formula := found["maths"] or found["quoted"] or found["display"]:
            kind = "maths display" if found["display"] else "maths"
            return _leaf("span", formula.strip(), found[0], {"class": kind})
        if address := found["address"]:
            return _leaf("a", address, found[0], self._leading_to(spans.Target(address)))
        if not (code := (found["code"] or "").replace("\n", " ")):
            return None
        if handle := re.fullmatch(HANDLE, code):
            return _leaf("a", code, found[0], {"href": _note_address(handle["handle"])})
        padded = code[0] == code[-1] == " " and code.strip(" ")
        return _leaf("code", code[1:-1] if padded else code, found[0])

    def _break(self, found: re.Match[str]) -> Node | None:
        if found[0][0] == "<":  # the only way to break a line in a cell
            return _Text("\n", found[0]) if self._cell else None
        ends_path = re.search(r"\\\S*$", found.string[: found.start()].rpartition("\n")[2])
        return None if ends_path else _Text("\n", found[0])

    def _wiki_link(self, found: re.Match[str]) -> Node | None:
        target = self._typed(found["target"]).strip()
        if "`" in target or not link_slug(target):
            return None
        heading = self._typed(found[0].rstrip("]").partition("|")[0].partition("#")[2]).strip()
        if found["embed"] and spans.is_picture_name(target):
            picture = _picture(spans.Target(target), self._typed(found["label"] or ""), found[0])
            picture.set("class", "by-name")
            return picture
        name = target if heading[:1] in ("", "^") else f"{target} › {heading}"
        return _labelled(_note_address(target, heading), found, name)

    def _heading_link(self, found: re.Match[str]) -> Node:
        heading = self._typed(found["heading"]).strip()
        return _labelled(f"{self._context.handle}#{quote(heading)}", found, heading)

    def _footnote(self, found: re.Match[str]) -> Node | None:
        find = self._context.footnote if found["name"] else self._context.add_footnote
        footnote = find(self._typed(found["name"] or found["words"]))
        return _footnote_mark(*footnote, found[0]) if footnote else None

    def _link(self, text: str, start: int, in_link: bool) -> tuple[Node, spans.Link] | None:
        links = spans.find_links(text, start, self._context.references, self._typed)
        if not (link := next((each for each in links if each.is_picture or not in_link), None)):
            return None
        typed, target = text[link.start : link.end], link.target
        if not link.is_picture:
            element = _leaf("a", target.address, typed, self._leading_to(target))
            element.text = link.label or element.text
            return element, link
        words = self._plain(link.label)
        if not web_address(target.address):
            return _picture(target, words, typed), link
        label = f"Image: {words or target.address}"
        if in_link:
            return _Text(label, typed), link
        return _leaf("a", label, typed, self._leading_to(target)), link

    def _plain(self, label: str) -> str:
        """A picture's, which cannot hold markup."""
        links = spans.find_links(label, 0, self._context.references, self._typed)
        for link in reversed(list(links)):
            label = label[: link.start] + link.label + label[link.end :]
        return without_markup(self._typed(re.sub(r"[\[\]]", r"\\\g<0>", label)))

    def _leading_to(self, target: spans.Target) -> dict[str, str]:
        address = spans.link_address(target.address) or ""
        address = self._context.handle + address if address.startswith("#") else address
        place = {"href": address} if address else {"data-address": target.address}
        return place | ({"title": target.title} if target.title else {})


class _Text(str):
    """Text in which Python-Markdown finds no more markup."""

    typed: str

    def __new__(cls, text: str, typed: str) -> _Text:
        hidden = (c if c.isalnum() else f"{STX}{ord(c)}{ETX}" for c in text.replace("&", "&amp;"))
        made = super().__new__(cls, "".join(hidden))
        made.typed = typed
        return made


class _Element(Element):
    typed = ""


class _Pattern(InlineProcessor):
    def __init__(self, pattern: str, build: _Build) -> None:
        super().__init__(pattern)
        self._build = build

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Node | None, int, int]:  # type: ignore[override]
        return self._build(m), m.start(), m.end()


class _OutsideLinks(_Pattern):
    ANCESTOR_EXCLUDES = ("a",)


class _PicturesInLinks(InlineProcessor):
    def __init__(
        self, start: str, find: Callable[[str, int], tuple[Node, spans.Link] | None]
    ) -> None:
        super().__init__(start)
        self._find = find

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Node | None, int, int]:  # type: ignore[override]
        found = self._find(data, m.start())
        return (found[0], found[1].start, found[1].end) if found else (None, m.start(), len(data))


class _Links(_PicturesInLinks):
    ANCESTOR_EXCLUDES = ("a",)


def _leaf(tag: str, text: str, typed: str, attributes: dict[str, str] | None = None) -> Element:
    # Python-Markdown's serialiser leaves alone whatever looks like an entity.
    element = _Element(tag, {k: v.replace("&", "&amp;") for k, v in (attributes or {}).items()})
    element.text = AtomicString(escape(text.replace("\n", " "), quote=False))
    element.typed = typed
    return element


def _around(tag: str, found: re.Match[str], kind: str = "") -> Element:
    element = _leaf(tag, "", found[0], {"class": kind} if kind else {})
    element.text = found[found.lastindex or 0].strip()
    return element


def _tight_bold(found: re.Match[str]) -> Element | None:
    """CommonMark wants a space after `**Note:**`, and Chinese is written without spaces."""
    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
    sides = ((before, found["words"][0]), (after, found["words"][-1]))
    is_tight = any(outer.isalnum() and not inner.isalnum() for outer, inner in sides)
    return _around("strong", found) if is_tight else None


def _labelled(address: str, found: re.Match[str], name: str) -> Element:
    link = _leaf("a", name, found[0], {"href": address})
    link.text = found["label"] or link.text
    return link


def _picture(target: spans.Target, words: str, typed: str) -> Element:
    """`words` may end in a size, as in `chart|300` or `300x200`."""
    attributes = {"src": target.address, "alt": words}
    if size := re.search(r"(?:^|\|) *(\d{1,4})(?:x\d{1,4})? *$", words):
        attributes |= {"alt": words[: size.start()].strip(), "width": size[1]}
    if ":" in target.address:  # the sanitiser takes it for a scheme, and drops it
        attributes["data-address"] = target.address
    return _leaf("img", "", typed, attributes | ({"title": target.title} if target.title else {}))


def _footnote_mark(number: int, words: str, typed: str) -> Element:
    mark = _leaf("sup", "", typed, {"data-anchor": f"^mark:{number}"})
    link = SubElement(mark, "a", href=f"#^footnote:{number}", title=words)
    link.text = AtomicString(number)
    return mark


def _handle(found: re.Match[str]) -> Element:
    return _leaf("a", found[0], found[0], {"href": _note_address(found["handle"])})


def _note_address(target: str, heading: str = "") -> str:
    return f"{HANDLE_PREFIX}{link_slug(target)}" + (f"#{quote(heading)}" if heading else "")
