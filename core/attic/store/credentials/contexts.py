"""Secrets told by what surrounds them. Each reader yields (start, end, kind)."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from attic.store.credentials.assignments import assignments
from attic.store.credentials.values import is_key, is_password, may_hold_secret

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
        from attic.store.credentials.columns import inserts, tables
        from attic.store.credentials.phrases import phrases

        yield from phrases(text, keywords)
        yield from tables(text, keywords)
        if "insert into" in text.lower():
            yield from inserts(text, keywords)


READERS: dict[str, Callable[[str, list[str]], Spans]] = {
    "private key": _private_keys,
    "url": _urls,
    "header": _headers,
    "assignment": assignments,
    "phrase": _phrases,
}
