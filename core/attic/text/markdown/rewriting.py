"""Changes to a markdown text that leave every other character as it is: links and sections."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from attic.text.markdown.blocks import HEADING, blocks, scan_lines, unclosed_fence
from attic.text.markdown.links import HANDLE, WIKI_LINK, link_slug
from attic.text.markdown.prose import CODE_SPAN, without_markup
from attic.text.naming import HANDLE_PREFIX

_FILE_LINK = (
    r"(?<!!)\[(?P<words>[^\[\]\n]{0,300}+)\]\("
    rf"(?:{HANDLE_PREFIX}(?P<address>[\w-]++)"
    r"|(?:\./|\.\./(?:items|archive)/)?(?P<file>[a-z0-9-]++)\.md)"
    r"(?P<fragment>#[^()\s]*+)?\)"
)
_LINK = re.compile(rf"(?<!\\){WIKI_LINK}|{_FILE_LINK}|`?{HANDLE}`?")


class Link(NamedTuple):
    name: str
    """The `link_slug` of its target."""
    heading: str
    label: str
    """Empty if it has no words of its own."""
    span: tuple[int, int]
    name_span: tuple[int, int]


def links_of(markdown: str) -> Iterator[Link]:
    """Those to notes, in any spelling, outside code."""
    if not any(mark in markdown for mark in ("[[", HANDLE_PREFIX, ".md")):
        return
    for found in _LINK.finditer(_without_code(markdown)):
        part = next(name for name in ("target", "address", "file", "handle") if found[name])
        target = found[part].rstrip("\\ ")  # in a table, the bar before a label is escaped
        heading = (found["fragment"] or "")[1:]
        if part == "target":
            heading = found[0][2:-2].partition("|")[0].partition("#")[2].rstrip("\\")
        label = markdown[slice(*found.span("label" if part == "target" else "words"))]
        if "\0" not in target and (name := link_slug(target)):
            start = found.start(part)
            yield Link(name, heading, label, found.span(), (start, start + len(target)))


def retargeted(markdown: str, slug_for: Callable[[Link], str | None]) -> str:
    """Each link for which there is a slug leads there. Its label and heading stay."""
    for link in reversed([*links_of(markdown)]):
        if slug := slug_for(link):
            markdown = markdown[: link.name_span[0]] + slug + markdown[link.name_span[1] :]
    return markdown


def unlinked(markdown: str, words_for: Callable[[Link], str | None]) -> str:
    """Each link for which there are words gives way to them."""
    for link in reversed([*links_of(markdown)]):
        if words := words_for(link):
            markdown = markdown[: link.span[0]] + words + markdown[link.span[1] :]
    return markdown


def _without_code(markdown: str) -> str:
    """Blotted out, so that positions stay. A handle in backticks is a link."""

    def blot(code: re.Match[str]) -> str:
        return code[0] if re.fullmatch(HANDLE, code["code"]) else "\0" * len(code[0])

    return "\n".join(
        "\0" * len(line.text)
        if line.in_fence or line.kind == "indented"
        else re.sub(CODE_SPAN, blot, line.text)
        for line in scan_lines(markdown)
    )


class Section(NamedTuple):
    title: str
    level: int
    start: int
    end: int
    """Before the next heading that is not below it."""


def sections(markdown: str) -> list[Section]:
    starts = [0, *accumulate(len(line) + 1 for line in markdown.split("\n"))]
    headings = [each for each in blocks(markdown) if each.kind == "heading" and not each.boxes]
    found: list[Section] = []
    ends = [len(markdown)] * 7
    """By level, where the next heading of at most that level starts."""
    for heading in reversed(headings):
        start = starts[heading.line]
        found.append(
            Section(without_markup(heading.text), heading.level, start, ends[heading.level])
        )
        ends[heading.level :] = [start] * (7 - heading.level)
    return found[::-1]


def with_headings_from(level: int, markdown: str) -> str:
    """Its headings are lowered so that none is above that level."""
    lines = scan_lines(markdown)
    marks = [HEADING.match(line.text) if line.kind == "heading" else None for line in lines]
    shift = max(0, level - min((len(mark[1]) for mark in marks if mark), default=level))
    return "\n".join(
        "#" * min(6, len(mark[1]) + shift) + line.text[mark.end(1) :] if mark else line.text
        for line, mark in zip(lines, marks, strict=True)
    )


def closed(markdown: str) -> str:
    """With an open fence closed, or it would swallow what is put after it."""
    return f"{markdown}\n{closing}" if (closing := unclosed_fence(markdown)) else markdown
