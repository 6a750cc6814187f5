"""Finds what routes a capture in its text: the lead word, tags, project names and addresses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from attic.actions.capture.code import TextLine
from attic.text.markdown.links import web_address
from attic.text.naming import clean_tag

_MARK = re.compile(
    r"""
      (?P<code>`++[^`]*+`++)
    | (?P<source>(?<![\w/])https?://[^\s<>"`]++)
    | (?<!\S)(?:\#(?P<tag>[^\W_][^\s,;:!?()\[\]{}<>"'`*]*+) | @(?P<project>\w[\w.+/-]*+))
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LEAD = re.compile(r"(?i)\s*+(?>(?:[#@]\S++\s++)*)((decision|failed|workaround|todo):(?!:))")
# An issue's number and a colour are written like tags.
_NO_TAG = re.compile(r"(?i)[\d.-]+$|(?=[a-f]*\d)(?:[\da-f]{6}|[\da-f]{8})$|([a-f])\1{2,}$")
_LONGEST_NAME = 80


class Marker(NamedTuple):
    kind: str
    """lead, tag, project or source."""
    value: str
    start: int
    end: int


def marks_in(line: TextLine, *, first: bool) -> Iterator[Marker]:
    """In order of their place, but for the lead, which only the `first` line can have."""
    if first and (lead := _LEAD.match(line.text)):
        yield Marker("lead", lead[2].lower(), line.start + lead.start(1), line.start + lead.end(1))
    for found in _MARK.finditer(line.text):
        kind, start = found.lastgroup or "", line.start + found.start()
        if kind == "source":
            if address := web_address(_without_punctuation(found[0])):
                yield Marker(kind, address, start, start + len(address))
        elif kind != "code" and len(name := found[kind].rstrip("./-")) <= _LONGEST_NAME:
            value = name if kind == "project" else "" if _NO_TAG.match(name) else clean_tag(name)
            if value and line.text[found.end() : found.end() + 1] not in ("(", "@"):
                yield Marker(kind, value, start, start + len(name) + 1)


def _without_punctuation(address: str) -> str:
    """A closing bracket belongs to the address only if it opened one."""
    spare, end = address.count(")") - address.count("("), len(address)
    while address[end - 1] in ".,;:!?'*]" or (address[end - 1] == ")" and spare > 0):
        spare -= address[end - 1] == ")"
        end -= 1
    return address[:end]
