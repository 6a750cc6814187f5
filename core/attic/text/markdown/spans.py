"""The syntax inside a paragraph, for the window and the export alike: code, maths, links, cells.

It is CommonMark's, but for what is more often code than markup, such as `handlers[name](event)`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from html import unescape
from html.entities import html5
from typing import NamedTuple
from urllib.parse import unquote

from attic.text.markdown.links import link_slug, web_address
from attic.text.naming import ATTACHMENT_PREFIX, HANDLE_PREFIX, LINK_START, PICTURES
from attic.text.plain import one_line, printable

_ESCAPE = r"\\(?P<escaped>[!-/:-@\[-`{-~])"
_ENTITY = r"(?P<entity>&#?[A-Za-z0-9]{1,32};)"
_CODE = r"(?P<ticks>`++)(?:(?P<code>.+?)(?<!`)(?P=ticks)(?!`))?"
# `$$` is also a process id, so a formula needs a line of its own, a sign of TeX, or no spaces.
_DISPLAY = r"(?:(?<![^\n])|(?=\$\$(?:[^$`]*?[\\^_={]|[^\s$`]++\$\$)))\$\$(?P<display>[^$].*?)\$\$"
# Not `$5-$10`, `$HOME/$USER`, `${A}${B}` or `"$@" and "$#"`.
_MATHS = (
    r"(?<![A-Za-z0-9$])\$(?=(?P<command>\\)?)(?P<maths>(?![\s@?!#*'])(?:[^$`\"\\\n]|\\.)+)(?<!\s)\$"
    r"(?(command)|(?![A-Za-z0-9_{(]))"
)
# Not `<std::string>` or `<xsl:template>`.
_AUTOLINK = (
    r"(?<!\]\()<(?P<address>(?:[A-Za-z][A-Za-z0-9+.-]{1,31}://|(?i:mailto:))[^\s<>]*+"
    r"|[\w.+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)+)>"
)
LITERAL = "|".join(
    (_ESCAPE, r"\$`(?P<quoted>[^`\n]++)`\$", _CODE, _DISPLAY, _MATHS, _AUTOLINK, _ENTITY)
)
"""What has no markup inside it. One pattern, since whichever starts first wins."""
AS_TYPED = (
    r"(?<!\w)__[a-z][a-z0-9]*+(?:_[a-z0-9]++)*__(?!\w)"
    r"|(?<=[A-Za-z0-9])(?:\*(?=[A-Za-z0-9(])[\w .+/()-]*?[A-Za-z0-9)](?=\*))+\*(?=[A-Za-z0-9(])"
    r"|(?<=/)\*\*?(?=/|\.\w)|(?<!\S)(?:\*\*(?=/\*)|\*(?=\.\w++(?!\*)))"
)
"""`__init__`, `2*3*4` and `src/**/*.py`, whose underscores and stars are no emphasis."""
FOOTNOTE_MARK = r"\[\^(?P<name>[^\s\[\]]{1,100}+)\]"

_BARE = r"\\.|[^\s()\\]"
for _ in range(3):
    _BARE = rf"\\.|[^\s()\\]|\((?:{_BARE})*\)"
_DESTINATION = rf"<(?P<angled>(?:\\.|[^<>\\\n])*)>|(?P<bare>(?!<)(?:{_BARE})+)"
_TITLE = r"""(?P<title>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\((?:\\.|[^()\\])*\))"""
_FILES = "|".join(map(re.escape, (".md", *PICTURES)))
# CommonMark allows no space, but these can only be meant as addresses.
_SPACED = (
    rf"(?P<spaced>[^()<>\"\n,]{{1,300}}?(?i:{_FILES})(?:#[^()\"\n]*+)?|#\w[^()\"\n,]*+"
    r"|\{\{[^{}\n]*+\}\}[^\s()]*+)"
)
_TAIL = re.compile(rf"\(\s*+(?:(?:{_DESTINATION}|{_SPACED})(?:\s++{_TITLE})?)?\s*+\)", re.DOTALL)
LABEL = re.compile(r"\[(?P<label>(?:\\.|[^\[\]\\]){0,999})\]", re.DOTALL)
_DEFINITION = re.compile(
    rf"{LABEL.pattern}:\s*+(?:{_DESTINATION})(?:\s++{_TITLE})?[ \t]*+(?:\n|\Z)", re.DOTALL
)
_BRACKET = re.compile(r"!?\[|\]")
_CELL = re.compile(
    r"((?:\\.|(?P<ticks>`++)[^`]*+(?P=ticks)|\[\[[^\[\]]{1,500}+\]\]|[^|])*)(?:\||$)"
)


class Target(NamedTuple):
    address: str
    title: str = ""


References = Mapping[str, Target]
"""By `label_key`."""


class Link(NamedTuple):
    start: int
    end: int
    label: str
    target: Target
    is_picture: bool


def find_links(
    text: str, start: int, references: References, typed: Callable[[str], str]
) -> Iterator[Link]:
    """Links and pictures, without those inside another.

    Each `LITERAL` in `text` has been set aside, and `typed` puts them back in a part of it.
    """
    opened: list[re.Match[str]] = []
    found: list[Link] = []
    last_link = -1
    while bracket := _BRACKET.search(text, start):
        start = bracket.end()
        if bracket[0] != "]":
            opened.append(bracket)
        elif opened:
            opening = opened.pop()
            holds_link = opening[0] == "[" and opening.start() < last_link
            if not holds_link and (link := _link(opening, start, references, typed)):
                found = [*(each for each in found if each.start < link.start), link]
                start, last_link = link.end, last_link if link.is_picture else link.start
        if not opened:
            yield from found
            found = []
    yield from found


def _link(
    opening: re.Match[str], end: int, references: References, typed: Callable[[str], str]
) -> Link | None:
    text, is_picture = opening.string, opening[0] != "["
    label = text[opening.end() : end - 1]
    if tail := _TAIL.match(text, end):
        target = _target(tail, typed)
        if is_picture or not _is_call(text[: opening.start()][-1:], typed(label), target):
            return Link(opening.start(), tail.end(), label, target, is_picture)
        return None
    if not references:
        return None
    second = LABEL.match(text, end)
    if named := references.get(label_key(typed((second and second["label"]) or label))):
        return Link(opening.start(), second.end() if second else end, label, named, is_picture)
    return None


def _is_call(before: str, label: str, target: Target) -> bool:
    """As `handlers[name](event.data)` or `[this](event)`, where a link would hide the argument."""
    if link_address(target.address) or target.title or " " in label:
        return False
    if re.match(r"[A-Za-z0-9)\]]", before):
        return True
    return target.address != label.strip("`") and bool(
        re.fullmatch(r"[a-z_][\w,]*", target.address)
    )


def _target(found: re.Match[str], typed: Callable[[str], str] = str) -> Target:
    address = found["angled"] or found["bare"] or found.groupdict().get("spaced") or ""
    return Target(decoded(typed(address)), one_line(decoded(typed(found["title"] or "")[1:-1])))


def definitions(paragraph: str) -> Iterator[tuple[str, Target, slice]]:
    """Each `[label]: address` that it opens with, and later ones that lead to a note or the web:
    the `label_key`, the target and where it is.
    """
    opening_end = 0
    for start in re.finditer(r"(?m)^\[", paragraph) if "]:" in paragraph else ():
        found = _DEFINITION.match(paragraph, start.start())
        if not found or not (key := label_key(found["label"])):
            continue
        target, opens = _target(found), found.start() == opening_end
        opening_end = found.end() if opens else opening_end
        is_word = re.fullmatch(r"[\w-]+\.*", found["bare"] or "")  # "[ERROR]: timeout" is a log
        if link_address(target.address) or (opens and not is_word):
            yield key, target, slice(*found.span())


def label_key(label: str) -> str:
    return one_line(label).casefold()


def decoded(text: str) -> str:
    """Without its backslash escapes and entities."""

    def plain(found: re.Match[str]) -> str:
        entity = found["entity"] or ""
        is_known = entity[1:] in html5 or re.fullmatch(r"&#(?:\d{1,7}|[xX]\w{1,6});", entity)
        return found["escaped"] or (printable(unescape(entity)) if is_known else entity)

    return re.sub(f"{_ESCAPE}|{_ENTITY}", plain, text)


def link_address(given: str) -> str | None:
    """Where a click may lead: http(s), `attic:slug`, `attic:slug#heading` or `#heading`."""
    if given.startswith(("#", HANDLE_PREFIX, ATTACHMENT_PREFIX)):
        return given
    if given.startswith(LINK_START):
        return ATTACHMENT_PREFIX + given.removeprefix(LINK_START)
    # A link to a neighbouring file, as other markdown editors write it.
    if note := re.fullmatch(r"(?:\./|\.\./(?:items|archive)/)?([^/:#]+)\.md(#.*)?", given):
        return f"{HANDLE_PREFIX}{link_slug(unquote(note[1]))}{note[2] or ''}"
    return web_address(given.replace(" ", "%20"))


def is_picture_name(name: str) -> bool:
    return name.strip().lower().endswith(PICTURES)


def cells(row: str) -> list[str]:
    """Of a table's row. A bar in code or in `[[slug|label]]` ends none."""
    found = [cell[1] for cell in _CELL.finditer(row.strip().removeprefix("|")) if cell[0]]
    return [cell.strip().replace("\\|", "|") for cell in found]
