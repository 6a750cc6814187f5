"""The scopes around each line of text with no grammar, by indentation, sections and keywords."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from attic.freshness.code.lexing import CODE, COMMENT, language_of, mask_of
from attic.freshness.code.scopes import CONDITION, KEY, NAME, Chain, Scope, scope
from attic.freshness.code.source import Source
from attic.text.markdown.blocks import scan_lines

_CONDITIONAL = re.compile(
    rb"(?i)[})\s]*(?:if|unless|else|elif|elsif|elseif|when|case|default|while|until|guard)\b"
    rb"|.*\s(?:v-if|v-else|\*ngIf|x-if|Condition)\b|@(?:media|supports|if|else)\b"
)
_BRACELESS = re.compile(rb"(?:else +)?(?:if|while) *\(.*\)")
_BRANCH = re.compile(rb"(?i)[}\s]*(?:else|elif|elsif|elseif)\b")
_OPENER = re.compile(
    rb"(?i)(?:if|unless|while|until|for|foreach|case)\b(?!.*\b(?:end|fi|done|esac)\b)(?!.*[;}]$)"
    rb"|.*(?:[{(]|\b(?:do|then|begin)(?: \|[^|]*\|)?)$|<(?!/)([\w:.-]+)[^<>]*(?<!/)>$"
)
_CLOSER = re.compile(rb"(?i)(?:end\w*|fi|done|esac)\b|[})\]]|</")
_CONTINUES = re.compile(rb"(?i)(?:[{>]|then|do|begin)$|\).*[{:]$|\)$|where\b")
"""The line goes on with the heading above it."""
_SECTION = re.compile(rb"(\[\[?[^\[\]]+\]\]?)\s*(?:[#;].*)?")
_VOID_TAGS = frozenset(b"area base br col embed hr img input link meta source track wbr".split())
_DATA = frozenset({"yaml", "json", "toml", "ini", "properties", "systemd", "desktop", "", "text"})
_PROSE = frozenset({"markdown", "restructuredtext"})
_FLAT = -100
"""Sections have margins below this, so that every line lies in them."""


class _Row(NamedTuple):
    line: int
    margin: float
    words: bytes


class _Level(NamedTuple):
    margin: float
    chain: Chain
    words: bytes = b""
    flat: bool = False
    """Its body is not indented, so it lasts until a closing line."""


@lru_cache(maxsize=4)
def outline(source: Source) -> dict[int, Chain]:
    """For each line that is not blank."""
    language = language_of(source.path)
    rows, remarks = _rows(source, language)
    flat = set() if language in _DATA | _PROSE else _flat_openers(rows)
    sections = _sections(source, language, rows)
    guards = _guards(rows) if language == "yaml" else {}
    chains: dict[int, Chain] = {}
    stack = [_Level(2 * _FLAT, ())]
    for place, row in enumerate(rows):
        margin, heading = sections.get(row.line, (row.margin, ()))
        sibling = _pop(stack, row._replace(margin=margin))
        chains[row.line] = around = stack[-1].chain
        if sibling and _CLOSER.match(row.words) and _OPENER.match(sibling.words):
            chains[row.line] = sibling.chain
        elif sibling and _BRACELESS.fullmatch(sibling.words) and not _CONTINUES.match(row.words):
            is_its_body = rows[place - 1].words == sibling.words and language not in _DATA | _PROSE
            chains[row.line] = sibling.chain if is_its_body else around
        goes_on = sibling and _CONTINUES.match(row.words) and not _CLOSER.match(sibling.words)
        if sibling and goes_on:
            stack.append(sibling._replace(flat=row.line in flat))
            continue
        heading = heading or (_heading(language, rows, place, sibling),)
        is_flat = row.line in flat or bool(sibling and sibling.flat and _BRANCH.match(row.words))
        stack.append(
            _Level(margin, around + heading + guards.get(row.line, ()), row.words, is_flat)
        )
    following: Chain = ()
    for line in reversed(source.rows):
        following = chains[line] = following if line in remarks else chains[line]
    return chains


def _pop(stack: list[_Level], row: _Row) -> _Level | None:
    """Ends the levels that the row is not in. Gives the last, if it had the row's own margin."""
    ends = _CLOSER.match(row.words) or _BRANCH.match(row.words)
    sibling = None
    while stack[-1].margin >= row.margin:
        top = stack[-1]
        if top.flat and top.margin == row.margin:
            closes_the_sibling = sibling and _OPENER.match(sibling.words)
            return stack.pop() if ends and not closes_the_sibling else sibling
        sibling = top if stack.pop().margin == row.margin else None
    return sibling


def _rows(source: Source, language: str) -> tuple[list[_Row], set[int]]:
    """The lines of code, and apart those that begin in a comment or a string."""
    mask, rows, remarks = mask_of(language, source.text), [], set()
    marks = (b"//",) if language in _PROSE or language in ("css", "scss") else (b"#", b"//")
    for line in source.rows:
        text, start = source.lines[line - 1], source.offsets[line - 1]
        words = text.strip()
        margin = len(text) - len(text.lstrip())
        goes_on = start and mask[start - 1] == mask[start + margin] != CODE
        if words.startswith(marks) or goes_on or mask[start + margin] == COMMENT:
            remarks.add(line)
        else:
            is_item = language == "yaml" and words.split()[0] == b"-"
            rows.append(_Row(line, len(text[:margin].expandtabs(4)) + 0.5 * is_item, words))
    return rows, remarks


def _flat_openers(rows: list[_Row]) -> set[int]:
    """The lines that open a block whose body is at their own margin, up to a closing line."""
    found, waiting = set(), list[tuple[_Row, bool]]()
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        while waiting and waiting[-1][0].margin > row.margin:
            waiting.pop()
        at_this_margin = waiting and waiting[-1][0].margin == row.margin
        if at_this_margin and _BRANCH.match(row.words):
            continue
        if at_this_margin and _CLOSER.match(row.words):
            opener, is_flat = waiting.pop()
            found |= {opener.line} if is_flat else set()
        opens = _OPENER.match(row.words)
        if below and opens and opens[1] not in _VOID_TAGS and not _CONTINUES.match(below.words):
            waiting.append((row, below.margin == row.margin))
    return found


def _heading(language: str, rows: list[_Row], place: int, sibling: _Level | None) -> Scope:
    line, _, words = rows[place]
    key = re.match(rb"""["']?([^\s"'{\[-][^"':=]*)["']?\s*[:=]""", words)
    if language in _DATA and key:
        return scope(KEY, key[1], line)
    if words in (b"{", b"-", b"- {", b"[") and place + 1 < len(rows):
        words = rows[place + 1].words  # one of many like it, which its first entry tells apart
    while language in ("css", "scss", "less") and place and rows[place - 1].words.endswith(b","):
        place -= 1
        words = rows[place].words + words  # a list of selectors
    if language == "make":
        words = words.partition(b":")[0]
    if sibling and _BRANCH.match(words):
        return scope(CONDITION, sibling.words + words, line)
    is_conditional = language not in _DATA | _PROSE and _CONDITIONAL.match(words)
    return scope(CONDITION if is_conditional else NAME, words.rstrip(b"{ "), line)


def _sections(source: Source, language: str, rows: list[_Row]) -> dict[int, tuple[float, Chain]]:
    """The lines that head what follows them without indenting it: their margins and scopes."""
    found: dict[int, tuple[float, Chain]] = {}
    has_sections = language in _DATA - {"yaml", "json"}
    underlines: list[bytes] = []
    scanned = scan_lines(source.text.decode(errors="replace")) if language == "markdown" else []
    for row, below in zip(rows, [*rows[1:], _Row(0, 0, b"")], strict=False):
        line, margin, words = row
        if language in _PROSE:
            if scanned and scanned[line - 1].in_fence:
                continue
            if level := re.match(rb"#{1,6}(?= )", words):
                found[line] = _FLAT + len(level[0]), (scope(NAME, words, line),)
            elif below.line == line + 1 and re.fullmatch(rb"([=~^*+-])\1{2,}", below.words):
                underlines += [] if below.words[:1] in underlines else [below.words[:1]]
                found[line] = _FLAT + underlines.index(below.words[:1]), (scope(NAME, words, line),)
        elif language == "docker" and words.upper().startswith(b"FROM "):
            found[line] = _FLAT, (scope(NAME, words, line),)
        elif has_sections and not margin and (section := _SECTION.fullmatch(words)):
            entry = (scope(NAME, below.words, line),) if words.startswith(b"[[") else ()
            found[line] = _FLAT, (scope(KEY, section[1], line), *entry)
    return found


def _guards(rows: list[_Row]) -> dict[int, Chain]:
    """In a workflow, `if:` makes a condition of the job or step that it is a key of."""
    found: dict[int, Chain] = {}
    above: list[_Row] = []
    for row in rows:
        while above and above[-1].margin >= row.margin:
            above.pop()
        if re.match(rb"(?:- +)?(?:if|when|condition):", row.words):
            owner = row if row.words.startswith(b"-") or not above else above[-1]
            found[owner.line] = (scope(CONDITION, row.words.lstrip(b"- "), row.line),)
        above.append(row)
    return found
