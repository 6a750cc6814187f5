"""What is inside one paragraph or table: Python-Markdown, set up for notes about code."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Mapping
from html import escape
from itertools import pairwise
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor
from markdown.util import AtomicString

from attic.text.markdown.links import HANDLE, WIKI_LINK, link_slug
from attic.text.naming import HANDLE_PREFIX

References = Mapping[str, tuple[str, str]]
REFERENCE = r" {0,3}\[([^\[\]^\n][^\[\]\n]{0,200}+)\]:[ \t]*+<?([^\s<>]{1,2000}+)>?(?:[ \t]++[\"'(][^\n]{0,200}[\"')])?[ \t]*+$"  # noqa: E501

# Matching brackets and stars takes time in proportion to their number times the length.
_MARKS = {"](": 2, "[": 1, "*": 1, "~": 1, "`": 0.5, "_": 0.25}
_MOST_MARKS = 600
# A line of this length was wrapped to fit an editor; any other was ended on purpose.
_WRAPPED = range(60, 121)
_BREAK = "\ue000"
_own = threading.local()


def inline_html(text: str, references: References, *, table: bool = False) -> str:
    """Not yet sanitised. A paragraph comes back without its `<p>`."""
    if any(map(_has_too_many_marks, text.split("\n") if table else [text])):
        return _literal(text, table)
    parser = _parser()
    parser.reset()
    parser.references.update(references)
    source = text.replace(_BREAK, "\ufffd")
    try:
        html = parser.convert(_for_table(source) if table else _with_breaks(source))
    except RecursionError:
        return _literal(text, table)
    html = html.replace(_BREAK, "<br>")
    if table:
        return html.replace("\\|", "|")  # still escaped inside code
    return html.removeprefix("<p>").removesuffix("</p>")


def _has_too_many_marks(text: str) -> bool:
    return sum(text.count(mark) * weight for mark, weight in _MARKS.items()) > _MOST_MARKS


def _literal(text: str, table: bool) -> str:
    return f"<pre>{escape(text)}</pre>" if table else escape(text).replace("\n", "<br>")


def _with_breaks(text: str) -> str:
    lines = text.split("\n")
    joined, in_code = [], False
    for line, following in pairwise(lines):
        in_code ^= line.count("`") % 2 == 1
        slashed = line.endswith(" \\") or (line.endswith("\\") and line.count("\\") == 1)
        ended = (
            len(line) not in _WRAPPED
            or line.endswith("  ")
            or following.startswith("**")
            or slashed
        )
        kept = (line[:-1] if slashed and not in_code else line).rstrip()
        joined.append(f"{kept} {_BREAK}" if ended and not in_code else f"{kept} ")
        joined.append("\n" if ended and not in_code else "")
    return "".join(joined) + lines[-1]


def _for_table(text: str) -> str:
    """A label's bar must not split its cell, and `<br>` is the only way to break a line in one."""
    text = re.sub(r"(\[\[[^\[\]|\n]{1,255}?)\\?\|(?=[^\[\]|\n]{1,255}+\]\])", r"\1\\|", text)
    return re.sub(r"(`[^`\n]*+`)|<br ?/?>", lambda found: found[1] or f" {_BREAK} ", text)


def _parser() -> Markdown:
    if not hasattr(_own, "parser"):
        _own.parser = _new_parser()
    parser: Markdown = _own.parser
    return parser


def _new_parser() -> Markdown:
    settings: dict[str, dict[str, Any]] = {
        "tables": {"use_align_attribute": True},
        "pymdownx.tilde": {"subscript": False},
        "pymdownx.magiclink": {},
    }
    parser = Markdown(extensions=list(settings), extension_configs=settings, output_format="html")
    # Without these, `List<T>` and `<script>` are plain text.
    parser.preprocessors.deregister("html_block")
    for name in ("html", "automail", "magic-mail"):
        parser.inlinePatterns.deregister(name)
    for name in ("indent", "code", "hashheader", "setextheader", "hr", "olist", "ulist", "quote"):
        parser.parser.blockprocessors.deregister(name)
    parser.parser.blockprocessors.deregister("reference")
    parser.treeprocessors.deregister("prettify")
    for pattern, build, priority in (
        (rf"(?<!`)`{HANDLE}`(?!`)", _handle, 195),
        (rf"(?<!\\){WIKI_LINK}", _wiki_link, 185),
        (HANDLE, _handle, 84),
        (r"(?<!\w)__[a-z][a-z_]{0,40}__(?!\w)", _as_typed, 83),
    ):
        parser.inlinePatterns.register(_Pattern(pattern, build), pattern, priority)
    return parser


class _Pattern(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def __init__(self, pattern: str, build: Callable[[re.Match[str]], Element | str]) -> None:
        super().__init__(pattern)
        self._build = build

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element | str, int, int]:  # type: ignore[override]
        return self._build(m), m.start(), m.end()


def _wiki_link(found: re.Match[str]) -> Element | str:
    target = found["target"].rstrip("\\")
    # Code inside the brackets has already been set aside, and is no name of a note.
    if "\x02" in target or not link_slug(target):
        return found[0]
    heading = found[0][2:-2].partition("|")[0].partition("#")[2].rstrip("\\")
    link = _note_link(target, heading)
    label = found["label"] or (f"{target} › {heading}" if heading else target)
    link.text = label if "\x02" in label else AtomicString(label)
    return link


def _handle(found: re.Match[str]) -> Element:
    link = _note_link(found["handle"])
    link.text = AtomicString(found[0].strip("`"))
    return link


def _as_typed(found: re.Match[str]) -> str:
    """`__init__` is a name far more often than it is bold."""
    return found[0]


def _note_link(target: str, heading: str = "") -> Element:
    fragment = f"#{quote(heading)}" if heading else ""
    return Element("a", href=f"{HANDLE_PREFIX}{link_slug(target)}{fragment}")
