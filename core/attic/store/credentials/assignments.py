"""A secret given to a name that says so, in env, JSON, YAML, TOML, XML, code or a flag."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attic.store.credentials.names import LONGEST_NAME, PASSWORD, candidates, in_anchors, kind_of
from attic.store.credentials.values import is_key, is_password

_SEPARATOR = (
    r"(?:\\?[\"'`]|\*\*)?\]?[ \t]{0,40}+(?::=|=>|=(?!=)|:(?!:)(?: str =|\*\*)?|>)[ \t]{0,40}+"
)
_VALUE = (
    r"[bruNE@]?(?:\\\"(?P<escaped>[^\"\\\n]{1,4096}+)\\\"|\"(?P<double>(?>(?:[^\"\\\n]|\\.){1,4096}))\""
    r"|'(?P<single>[^'\n]{1,4096}+)'|`(?P<ticked>[^`\s]{1,4096}+)`)"
    r"|(?P<bare>(?>(?:(?![&;,][\w ]{1,24}=|</)[^\s\"'`\\])+))"
)
_CODE = r"[&*!(]{0,2}[A-Za-z_][\w.:>?!-]{0,200}+[(\[<]|[(\[{|>]"


def assignments(text: str, keywords: list[str]) -> Iterator[tuple[int, int, str]]:
    read_to = 0
    for start, end, kind in _names(text, keywords):
        if end <= read_to or not (separator := _separator(text, start, end)):
            continue
        if not (match := re.compile(_VALUE).match(text, end + len(separator))):
            continue
        if separator == ":" and text[start - 1 : start] == "{" and match[0][0] in "-=?+":
            continue  # `${NAME:-default}`, which is a phrase
        form = match.lastgroup or ""
        value = match[form]
        if form == "bare":
            # Reading a long value again for each name inside it would take quadratic time.
            read_to = match.end() if len(value) > LONGEST_NAME else read_to
            value = value if value.endswith("...") else value.rstrip(".,;:)]}")
            if re.match(_CODE, value) and not _is_env(text[start:end], separator, value):
                continue
        literal = form not in ("bare", "ticked") or _is_env(text[start:end], separator, value)
        if _is_secret(kind, value, literal) and not in_anchors(text, start):
            read_to = match.end()
            yield match.start(form), match.start(form) + len(value), kind


def _names(text: str, keywords: list[str]) -> Iterator[tuple[int, int, str]]:
    for start, end in candidates(text, keywords):
        sign = text[end : end + LONGEST_NAME].lstrip("\\\"'`*] \t")[:1]
        is_assigned = sign in (":", "=", ">") or text.startswith("--", start)
        if is_assigned and (kind := kind_of(text[start:end])):
            yield start, end, kind


def _separator(text: str, start: int, end: int) -> str:
    if match := re.compile(_SEPARATOR).match(text, end):
        is_element = text[start - 1 : start] == "<" and text[end + 1 : end + 2] != "@"
        return match[0] if match[0].strip() != ">" or is_element else ""
    is_flag = text.startswith("--", start) and text[end : end + 1] == " "
    return " " if is_flag and text[end + 1 : end + 2] != "-" else ""


def _is_env(name: str, separator: str, value: str) -> bool:
    return name.isupper() and separator == "=" and not re.match(r"[\w.]++[(\[]\w*+$", value)


def _is_secret(kind: str, value: str, literal: bool) -> bool:
    return is_password(value, literal=literal) if kind == PASSWORD else is_key(value)
