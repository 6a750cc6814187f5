"""Changes to a markdown text that leave every other character as it is: links and sections."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, count
from typing import NamedTuple
from urllib.parse import unquote

from attic.text.markdown.blocks import HEADING, blocks, scan_lines, unclosed_fence
from attic.text.markdown.links import HANDLE, WIKI_LINK, Heading, heading_named, link_slug
from attic.text.markdown.prose import CODE_SPAN, without_markup
from attic.text.naming import HANDLE_PREFIX

_FILE_LINK = (
    r"(?<!!)\[(?P<words>[^\[\]\n]{0,300}+)\]\("
    rf"(?:{HANDLE_PREFIX}(?P<address>[\w-]++)"
    r"|(?:\./|\.\./(?:items|archive)/)?(?P<file>[a-z0-9-]++)\.md)"
    r"(?P<fragment>#[^()\s]*+)?\)"
)
_LINK = re.compile(rf"(?<!\\){WIKI_LINK}|{_FILE_LINK}|`?{HANDLE}`?")

_OWN_HEADING = re.compile(r"(?:(?P<wiki>\[\[)|\]\()(?=#(?P<heading>[^\[\]()|\n]{1,255}+)[\])|])")
_DEFINITION = re.compile(r"(?m)^ {0,3}(\[[^\[\]\n]{1,200}+\]):.*+(?>(?:\n(?:    |\t).*+)*)")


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


def has_moved(heading: str, old: str, new: str) -> bool:
    """Whether a link to that heading finds it in the `new` text, and no longer in the `old`."""
    return _has_heading(new, heading) and not _has_heading(old, heading)


def _has_heading(markdown: str, name: str) -> bool:
    return heading_named(_headings(markdown), unquote(name)) is not None


@lru_cache(2)
def _headings(markdown: str) -> list[Heading]:
    return [Heading(each.level, each.title, each.start) for each in sections(markdown)]


def cut_apart(one: str, its_slug: str, other: str, other_slug: str) -> tuple[str, str]:
    """Two parts of one text, each able to stand alone."""
    return _standing_alone(one, other, other_slug), _standing_alone(other, one, its_slug)


def _standing_alone(part: str, other: str, slug: str) -> str:
    """Its links to the other's headings name that note, and it has the definitions that it uses."""
    prose, own = _without_code(part), _definitions(part)
    for found in reversed([*_OWN_HEADING.finditer(prose)]):
        if has_moved(found["heading"], part, other):
            name = slug if found["wiki"] else f"{slug}.md"
            part = part[: found.end()] + name + part[found.end() :]
    used = prose.casefold()
    lacking = [
        text for label, text in _definitions(other).items() if label in used and label not in own
    ]
    return "\n\n".join([part, *lacking])


def with_own_labels(markdown: str, beside: str) -> str:
    """Its footnotes and link references are renamed where the other text defines them otherwise."""
    theirs = _definitions(beside)
    for label, text in _definitions(markdown).items():
        if theirs.get(label, text) != text:
            both = f"{beside}{markdown}".casefold()
            number = next(n for n in count(2) if f"{label[:-1]}-{n}]" not in both)
            uses = re.finditer(rf"(?i)(?<!\[){re.escape(label)}(?![(\]])", _without_code(markdown))
            for found in reversed([*uses]):
                markdown = f"{markdown[: found.end() - 1]}-{number}{markdown[found.end() - 1 :]}"
    return markdown


def _definitions(markdown: str) -> dict[str, str]:
    """Of footnotes and link references, by label with its brackets."""
    prose = _without_code(markdown) if "]:" in markdown else ""
    found = (
        each for each in _DEFINITION.finditer(markdown) if prose.startswith("[", each.start(1))
    )
    return {each[1].casefold(): each[0] for each in found}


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
