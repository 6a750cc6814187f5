"""Secrets told by what surrounds them. Each reader yields (start, end, kind)."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from attic.store.credentials.values import (
    LONGEST_NAME,
    PASSWORD,
    candidates,
    in_anchors,
    is_key,
    is_password,
    kind_of,
    may_hold_secret,
)

Spans = Iterator[tuple[int, int, str]]

# What lies between a key's lines once it is indented, quoted, commented out or put in a string.
_GAP = r"(?>(?:[\s>#\"',]|\\{1,2}[nr]|\\$|[+*]\s|//\s){0,80})"
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    rf"(?>(?:{_GAP}(?:Proc-Type: [\w,]{{1,20}}|DEK-Info: [\w,-]{{1,60}}"
    r"|(?:Version|Comment): [^\n\\]{1,80}+)){0,4})"
    rf"(?>(?:{_GAP}(?>(?:[A-Za-z0-9+/=]|\\/){{16,}}))+)"
    rf"(?:(?>(?:{_GAP}[A-Za-z0-9+/=.…]{{1,80}}+){{0,3}}){_GAP}"
    r"-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?"
)
_PUTTY_KEY = (
    r"Private-Lines: \d{1,3}\s{1,80}+([A-Za-z0-9+/=]{16,}+(?>(?:\s{1,80}+[A-Za-z0-9+/=]++(?!-))*))"
)
_URL_PASSWORD = r"://[^\s:/\"'<>`]{0,128}+:([^\s/\"`]{1,256})@(?=[\w\[$<{-])"
_URL_TOKEN = r"://([A-Za-z0-9]{32,128}+)(?::x-oauth-basic|:)?@(?![\w.-]{0,80}sentry)"
_HEADER = (
    r"(?i)(?:bearer|authorization\\?[\"']?\]?[ \t]{0,4}[:=,][ \t]{0,4}\\?[\"']?"
    r"(?:basic|token|bot|api-?key))[ \t]{1,4}([\w.~+/=-]{12,}+)"
)
_SEPARATOR = (
    r"(?:\\?[\"'`]|\*\*)?\]?[ \t]{0,40}+(?::=|=>|=(?!=)|:(?!:)(?: str =|\*\*)?|>)[ \t]{0,40}+"
)
_VALUE = (
    r"[bruNE@]?(?:\\\"(?P<escaped>[^\"\\\n]{1,4096}+)\\\"|\"(?P<double>(?>(?:[^\"\\\n]|\\.){1,4096}))\""
    r"|'(?P<single>[^'\n]{1,4096}+)'|`(?P<ticked>[^`\s]{1,4096}+)`)"
    r"|(?P<bare>(?>(?:(?![&;,][\w ]{1,24}=|</)[^\s\"'`\\])+))"
)
_CODE = r"[&*!(]{0,2}[A-Za-z_][\w.:>?!-]{0,200}+[(\[<]|[(\[{|>]"


def _private_keys(text: str, keywords: list[str]) -> Spans:
    for match in re.finditer(_PRIVATE_KEY, text, re.MULTILINE):
        if not re.search("(?i)x{16}", match[0]):
            yield *match.span(), "private key"
    if "putty-user-key-file" in keywords:
        for match in re.finditer(_PUTTY_KEY, text):
            yield *match.span(1), "private key"


def _urls(text: str, _: list[str]) -> Spans:
    if "@" in text:
        for match in re.finditer(_URL_PASSWORD, text):
            if match[1] != "x-oauth-basic" and is_password(match[1], literal=True):
                yield *match.span(1), "password in a URL"
        for match in re.finditer(_URL_TOKEN, text):
            if is_key(match[1]):
                yield *match.span(1), "token in a URL"


def _headers(text: str, _: list[str]) -> Spans:
    for match in re.finditer(_HEADER, text):
        value = match[1].rstrip(".")
        if is_key(value) and not match[1].endswith("..."):
            yield match.start(1), match.start(1) + len(value), "authorization header"


def _phrases(text: str, keywords: list[str]) -> Spans:
    if "password" in keywords or may_hold_secret(text):
        from attic.store.credentials.phrases import inserts, phrases, tables

        yield from phrases(text, keywords)
        yield from tables(text, keywords)
        if "insert into" in text.lower():
            yield from inserts(text, keywords)


def _assignments(text: str, keywords: list[str]) -> Spans:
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


READERS: dict[str, Callable[[str, list[str]], Spans]] = {
    "private key": _private_keys,
    "url": _urls,
    "header": _headers,
    "assignment": _assignments,
    "phrase": _phrases,
}
