"""A secret that follows its name unassigned: in a sentence, a default, an argument or a table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from attic.store.credentials.values import (
    LONGEST_NAME,
    PASSWORD,
    VALUE,
    candidates,
    in_anchors,
    is_noise,
    is_secret,
    kind_of,
    may_hold_secret,
    value_in,
)

_REACH = 240
_S = r"[ \t]{0,40}+"
_CLOSE = r"(?:\\?[\"'`]|\*\*?|__)?"
_QUOTED = r"(?=[NEbru@]?\\?[\"'`])"
_TYPE = r"[\w&'.<>\[\]|? ]{1,32}+"
_WHOSE = r"(?:for|of|on|at|in|to|from|that|which|we|i|you|they|used|here|there|below)\b"
_IS = r"(?:is|was|are|(?:will|should|must) (?:now )?be|remains|stays|becomes|ist|est|es)"
_CHANGED = r"(?:(?:re)?set|changed?|rotated?|updated?|switch(?:ed)?|defaults?)"
_NOW = r"(?:(?:now|still|just|currently|always|simply|actually|literally|also|been|back) ){0,2}"
_LINK = (
    rf"(?:(?: {_IS}| ?['\u2019]s| has been| got)(?: {_NOW}{_CHANGED} (?:\w++ )?to)?"
    rf"| {_CHANGED} to){_CLOSE}:?{_CLOSE} {_NOW}"
    rf"|{_CLOSE}(?::| ?=| -{{1,2}}| ?[-=]>| ?[\u2013\u2014\u2192]){_CLOSE} {_S}"
)
_ABOUT = rf"(?: ?\([^()\n]{{1,40}}+\)|, [^,.\n]{{1,40}}+,| {_WHOSE}(?:(?![.!?;] )[^\n]){{0,90}}?)?"
_ALONE = r"(?=\S{6,200}+[ \t]{0,40}+(?:[\r\n]|\Z))"

# What may lie between a name and its value. After these, the value can be nothing else.
_CERTAIN = (
    # A fallback for a variable that is not set
    rf"{_CLOSE}[\])]{{0,2}}{_S}(?:\|\|=?|\?\?=?|\?:|or\b|\.(?:unwrap_or|orElse|getOrElse)\w{{0,5}}+"
    rf"\((?:\|_?\| )?){_S}{_QUOTED}",
    rf"[\"']\) ?\{{ ?{_QUOTED}",
    rf"(?:[\"'],|(?:: {_TYPE})? ?= ?[\w.]{{1,30}}+\()"
    rf"[^()\n]{{0,60}}?default\w{{0,6}}+ ?[=:] ?{_QUOTED}",
    rf" ?\| ?default[( ]{_QUOTED}",
    # A declaration with a type
    rf"(?:\[\w{{0,20}}+\]|: {_TYPE}| (?:string|text|As String)| \{{[\w; ]{{1,30}}+\}})"
    rf"{_S}:?={_S}{_QUOTED}",
    rf"\"\s{{0,4}}\{{[^{{}}]{{0,160}}?\bdefault{_S}={_S}{_QUOTED}",
    # A name and a value that are fields of one record
    rf"(?:[\"'],?\s{{1,40}}+|\r?\n{_S}|,(?=Parameter))[\"']?(?:Parameter)?value[\"']?{_S}[:=]{_S}",
    rf"{_CLOSE} --(?:body|value)[ =]",
)
# After these comes a secret only if it looks like one.
_LIKELY = (
    rf"{_CLOSE}(?>{_ABOUT}(?:{_LINK}))",
    rf"[\"'`]\]?\)?{_S},\s{{0,40}}+{_QUOTED}",
    rf"(?:[\"']\))?(?:\.(?:equals|fill|type|send_?keys))?\({_S}{_QUOTED}",
    rf"{_CLOSE}[\])]?{_S}[=!]==?{_S}{_QUOTED}",
    rf"{_S}(?:[?+]=|<-|(?<=pass)=){_S}",
    r"(?:[\"'][^<>\n]{0,60}+>|:?</\w{1,12}+>:?)\s{0,40}+(?:<\w{1,12}+>){0,2}",
    rf"{_CLOSE}(?:{_ABOUT}(?: {_IS})?:{_CLOSE}(?: [|>][-+]?)?| =| {_IS})?{_S}\r?\n\s{{0,80}}+"
    rf"(?:```\w{{0,12}}+\s{{1,40}}+|[-*>] )?{_ALONE}",
    rf"{_CLOSE}[ \t]{{1,40}}+(?:[057] |of )?\(?",
)
_SHELL_DEFAULT = r"(?::?[-=]|:)([^\s{}$]{6,200}+)\}"
_CHANGED_BEFORE = rf"(?i)\b{_CHANGED} [^.\n]*+$"
_CHANGED_TO = rf"(?i){_CLOSE}(?>{_ABOUT} to )"
# What makes a password of "pass", and of "key"
_NOUN_BEFORE = (
    r"(?i)\b(?:(?:user(?:name)?|login|e-?mail)\b[:=]? ?[^\s,]++[\s,;/|*-]++(?:and )?"
    r"|(?:the|my|our|new|db|database|admin|root|wi-?fi|ssh|sudo|vpn) )$"
)
_NETWORK_BEFORE = r"(?i)\b(?:wi-?fi|wlan|wpa\d?|pre-?shared) $"
_NEAR = 64
_WORD = r"(?<![^\s\"'`])(?>(?:(?!\\[\"n])[^\s\"'`]){8,})"
_VALUE_BEFORE = rf"(?<!\S){VALUE} (?:as|is|for) (?:the|a|your|my|our|its|their) (?:\w++ ){{0,2}}$"
_DIVIDERS = ("|", "\u2502", "\t", "  ", ",", ";")
_MARKUP = " \t\r*`\"'"
_INSERT = r"(?i)insert into [^\s(]{1,80}+ ?\(([^()]{1,400}+)\)\s{0,40}+values"
_ROW = r"[\s,]{0,40}+\(((?>(?:'[^'\n]{0,400}+'|[^()']|\(\)){1,400}))\)"


def phrases(text: str, keywords: list[str]) -> Iterator[tuple[int, int, str]]:
    searched = 0
    for start, end in candidates(text, keywords):
        name, before = text[start:end], text[max(0, start - 80) : start]
        # Most notes speak of keys and tokens, and should not pay for these patterns.
        if "passw" not in name.lower() and not may_hold_secret(text[end : end + _REACH]):
            continue
        if before.endswith(("=", "$")) or (before[-1:] == "," and text[end : end + 1] != "="):
            continue  # it is itself a value, a variable or a column
        kind = kind_of(name)
        if name.lower() == "auth":
            kind = None
        elif name.lower() == "pass":
            is_label = text.startswith("Pass:", start)
            kind = PASSWORD if is_label or re.search(_NOUN_BEFORE, before) else None
        elif name.lower() == "key" and re.search(_NETWORK_BEFORE, before):
            kind = PASSWORD
        if not kind:
            continue
        found = _after(text, name, end, before, kind) or _before(start, before, kind)
        spans = [found] if found else []
        if kind in (PASSWORD, "secret"):
            spans += _noise_near(text, start, end, searched)
            line_end = text.find("\n", end, end + _NEAR)
            searched = end + _NEAR if line_end < 0 else line_end
        if spans and not in_anchors(text, start):
            yield from ((*span, kind) for span in spans)


def _noise_near(text: str, start: int, end: int, searched: int) -> Iterator[tuple[int, int]]:
    """However the line is worded, noise next to the word "password" is one."""
    first = max(searched, start - _NEAR)
    first = max(first, text.rfind("\n", first, start) + 1)
    line = text[end : end + 2 * _NEAR].partition("\n")[0]
    for word in re.compile(_WORD).finditer(text, first, end + len(line) + 1):
        is_apart = word.end() <= start or end <= word.start() <= end + _NEAR
        if is_apart and is_noise(value := word[0].rstrip(".,;:)}")):
            yield word.start(), word.start() + len(value)


def _after(text: str, name: str, end: int, before: str, kind: str) -> tuple[int, int] | None:
    if before.rstrip("abcdefghijklmnopqrstuvwxyz.").endswith("${"):
        match = re.compile(_SHELL_DEFAULT).match(text, end)
        if match and is_secret(kind, match[1], certain=True):
            return match.span(1)
    # `PASSWORD 'x'` in SQL or a macro, and `getenv("DB_PASSWORD", "x")`
    is_constant = name.isupper() and text.startswith((" '", ' "', "', ", '", '), end)
    bridges = [(each, True) for each in _CERTAIN] + [(each, is_constant) for each in _LIKELY]
    if " to " in text[end : end + _REACH] and re.search(_CHANGED_BEFORE, before):
        bridges.append((_CHANGED_TO, False))
    for bridge, certain in bridges:
        if (gap := _compiled(bridge).match(text, end)) and (
            match := re.compile(VALUE).match(text, gap.end())
        ):
            start, value = value_in(match)
            if is_secret(kind, value, certain=certain):
                return start, start + len(value)
    return None


@cache
def _compiled(bridge: str) -> re.Pattern[str]:
    return re.compile(bridge, re.IGNORECASE)


def _before(start: int, before: str, kind: str) -> tuple[int, int] | None:
    """As in "use X as the password"."""
    if any(word in before for word in (" as ", " is ", " for ")) and (
        match := re.search(_VALUE_BEFORE, before)
    ):
        at, value = value_in(match)
        if is_secret(kind, value, certain=False):
            return (first := start - len(before) + at), first + len(value)
    return None


def tables(text: str, keywords: list[str]) -> Iterator[tuple[int, int, str]]:
    columns: dict[int, str] = {}
    divider, width, end = "", 0, -1
    for line in text.split("\n"):
        start, end = end + 1, end + 1 + len(line)
        if columns and divider in line:
            cells = _cells(line, divider, start)
            if len(cells) == width:
                for place, kind in columns.items():
                    yield from _secret_in(*cells[place], kind)
        elif line.strip("+-=: \r") or not line.strip():
            columns = {}
        lowered = line.lower()
        if not any(keyword in lowered for keyword in keywords):
            continue
        if not (own := next((each for each in _DIVIDERS if each in line.strip()), "")):
            continue
        if own in ",;" and f"{own} " in line:
            continue  # a sentence or a list
        cells = _cells(line, own, start)
        named = {at: told for at, (_, cell) in enumerate(cells) if (told := _kind(cell))}
        if named and own not in ",;":
            first = min(named)
            for cell in cells[first + 1 :]:
                yield from _secret_in(*cell, named[first])
        if named and not columns:
            columns, divider, width = named, own, len(cells)


def inserts(text: str, _: list[str]) -> Iterator[tuple[int, int, str]]:
    for head in re.finditer(_INSERT, text):
        kinds, position = [_kind(name.strip()) for name in head[1].split(",")], head.end()
        while any(kinds) and (row := re.compile(_ROW).match(text, position)):
            cells = re.finditer(r"(?:'[^']*+'|[^,'])+", row[1])
            for kind, cell in zip(kinds, cells, strict=False):
                if kind:
                    yield from _secret_in(row.start(1) + cell.start(), cell[0], kind)
            position = row.end()


def _cells(line: str, divider: str, start: int) -> list[tuple[int, str]]:
    cells = []
    for cell in line.split(divider):
        if cell or divider in "\t,;":
            cells.append((start, cell))
        start += len(cell) + len(divider)
    return cells


def _kind(cell: str) -> str | None:
    name = cell.partition(" (")[0].strip(_MARKUP + ":")
    if len(name) > LONGEST_NAME or name.count(" ") > 3 or not re.fullmatch(r"[\w .-]+", name):
        return None
    if name.lower() == "pass":  # in capitals, it is the result of a test
        return None if name.isupper() else PASSWORD
    return kind_of(name)


def _secret_in(start: int, cell: str, kind: str) -> Iterator[tuple[int, int, str]]:
    match = re.compile(VALUE).match(cell, len(cell) - len(cell.lstrip()))
    if match and cell[match.end() :].strip(_MARKUP)[:1] in ("", "("):
        at, value = value_in(match)
        if is_secret(kind, value, certain=False):
            yield start + at, start + at + len(value), kind
