"""Reads a capture: its title and body, and where it goes. Touches no file."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from attic.actions.capture.pasted_code import TextLine, lines_of
from attic.actions.capture.places import Places
from attic.store.document import trim_body
from attic.text.markdown.blocks import fence
from attic.text.markdown.links import web_address
from attic.text.naming import NO_TAG, TAG_START, TAG_STOPS, clean_tag
from attic.text.plain import one_line, unix_lines

_MARK = re.compile(
    rf"""
      (?P<code>`++[^`]*+`++)
    | (?P<source>(?<![\w/])https?://[^\s<>"`]++)
    | (?<!\S)(?:\#(?P<tag>{TAG_START}[^\s,;:!?()\[\]{{}}<>"'`*{TAG_STOPS}]*+)
               | @(?P<project>\w[\w.+/-]*+))
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LEAD = re.compile(r"(?i)\s*+(?>(?:[#@]\S++\s++)*)((decision|failed|workaround|todo):(?!:))")
_LONGEST_NAME = 80
TITLE_LENGTH = 120
_NO_WORD = re.compile(r"(?:https?://|[#@])\S++")


class Marker(NamedTuple):
    kind: str
    """lead, tag, project or source."""
    value: str
    start: int
    end: int


def marks_in(line: TextLine, *, first: bool) -> Iterator[Marker]:
    """The lead, which only the `first` line can have, and then the rest from left to right."""
    if first and (lead := _LEAD.match(line.text)):
        yield Marker("lead", lead[2].lower(), line.start + lead.start(1), line.start + lead.end(1))
    for found in _MARK.finditer(line.text):
        kind, start = found.lastgroup or "", line.start + found.start()
        if kind == "source":
            if address := web_address(_without_punctuation(found[0])):
                yield Marker(kind, address, start, start + len(address))
        elif kind != "code" and len(name := found[kind].rstrip("./-")) <= _LONGEST_NAME:
            value = name if kind == "project" else "" if re.match(NO_TAG, name) else clean_tag(name)
            if value and line.text[found.end() : found.end() + 1] not in ("(", "@"):
                yield Marker(kind, value, start, start + len(name) + 1)


def _without_punctuation(address: str) -> str:
    """A closing bracket belongs to the address only if it opened one."""
    spare, end = address.count(")") - address.count("("), len(address)
    while address[end - 1] in ".,;:!?'*]" or (address[end - 1] == ")" and spare > 0):
        spare -= address[end - 1] == ")"
        end -= 1
    return address[:end]


class Lead(NamedTuple):
    label: str
    kind: str
    type: str | None
    tags: tuple[str, ...] = ()


LEADS = {
    "decision": Lead("Decision", "decision", "decision"),
    "failed": Lead("Failed approach", "finding", "failed-approach"),
    "workaround": Lead("Workaround", "finding", "workaround"),
    "todo": Lead("To do", "plan", None, ("todo",)),
}
_PLAIN = Lead("Note", "note", "note")


@dataclass(frozen=True, kw_only=True)
class Route:
    project: Path
    title: str
    body: str
    whole: str
    """Title and body as one text, for adding to another note."""
    plain: str
    """`whole` without the fences that were added to it."""
    lead: Lead
    why: str | None
    tags: tuple[str, ...]
    source_url: str | None
    marks: tuple[Marker, ...]
    """Those that took effect."""
    warnings: tuple[str, ...]

    @property
    def unrouted(self) -> bool:
        return all(mark.kind == "source" for mark in self.marks)


def mark_id(mark: Marker) -> str:
    """What to put in `dismissed` so that this mark is read as plain text."""
    return f"{mark.kind}:{mark.value}"


def route(text: str, places: Places, dismissed: Collection[str] = ()) -> Route:
    lines = lines_of(unix_lines(text))
    marks, warnings = _effective(lines, places, dismissed)
    values = {mark.kind: mark.value for mark in marks}
    lead = LEADS.get(values.get("lead", ""), _PLAIN)
    by_line = _by_line(lines, marks)
    cleaned = [line._replace(text=_cleaned(line, by_line.get(line.start, []))) for line in lines]
    title, body, whole = _title_and_body(cleaned, values.get("source"))
    why = None
    if lead.kind == "decision":
        first = next((line.text for line in cleaned if line.text.strip()), "")
        decided, why = _decision(first, body, values.get("source"))
        title, body = (_shortened(decided), whole) if decided else (title, body)
    tags = (*lead.tags, *(mark.value for mark in marks if mark.kind == "tag"))
    return Route(
        project=places.named(values.get("project", "")) or places.default,
        title=title,
        body=body,
        whole=whole,
        plain="\n".join(line.text for line in cleaned),
        lead=lead,
        why=why,
        tags=tuple(dict.fromkeys(tags)),
        source_url=values.get("source"),
        marks=tuple(marks),
        warnings=tuple(warnings),
    )


def _effective(
    lines: list[TextLine], places: Places, dismissed: Collection[str]
) -> tuple[list[Marker], list[str]]:
    """Every tag counts, and the first of each other kind."""
    marks, seen, unknown = [], set(), []
    first = next((line for line in lines if line.text.strip()), None)
    for line in (line for line in lines if line.kind == "prose"):
        for mark in marks_in(line, first=line is first):
            if mark.kind in seen or mark_id(mark) in dismissed:
                continue
            if mark.kind == "project" and not places.named(mark.value):
                unknown.append(mark.value)
                continue
            marks.append(mark)
            if mark.kind != "tag":
                seen.add(mark.kind)
    warnings = [
        f"No project is called {name}. Did you mean @{' or @'.join(near)}?"
        for name in unknown[:3]
        if "project" not in seen and len(name) > 2 and (near := places.near(name))
    ]
    return sorted(marks, key=lambda mark: mark.start), warnings


def _by_line(lines: list[TextLine], marks: list[Marker]) -> dict[int, list[Marker]]:
    starts = [line.start for line in lines]
    routing = (mark for mark in marks if mark.kind != "source")
    runs = groupby(routing, lambda mark: starts[bisect_right(starts, mark.start) - 1])
    return {start: list(run) for start, run in runs}


def _cleaned(line: TextLine, marks: list[Marker]) -> str:
    """Marks at either end of a line go. Inside a sentence they are words, and lose the sign."""
    if not marks:
        return line.text
    edges = [
        0,
        *(edge - line.start for mark in marks for edge in (mark.start, mark.end)),
        len(line.text),
    ]
    gaps = [line.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    worded = [index for index, gap in enumerate(gaps) if _NO_WORD.sub("", gap).strip(" \t,")]
    first, last = (worded[0], worded[-1]) if worded else (0, 0)
    parts = [gaps[first]]
    for mark, gap in zip(marks[first:last], gaps[first + 1 :], strict=False):
        parts += [line.text[mark.start - line.start + 1 : mark.end - line.start], gap]
    text = "".join(parts)
    text = text.lstrip(" \t,") if first else text
    text = text.rstrip(" \t,") if last < len(marks) else text
    before, after = (
        [gap.strip(" \t,") for gap in side] for side in (gaps[:first], gaps[last + 1 :])
    )
    return " ".join(filter(None, (*before, text, *after)))


def _title_and_body(lines: list[TextLine], source: str | None) -> tuple[str, str, str]:
    """Whatever the title cannot hold stays in the body, which is never empty."""
    whole = _markdown(lines)
    worded = [index for index, line in enumerate(lines) if line.text.strip()]
    if not worded:
        return "", "", ""
    index = next((each for each in worded if lines[each].kind != "fence"), worded[0])
    first = re.sub(r"^#{1,6}\s+", "", lines[index].text.strip())
    title = _shortened(_without(first, source) or first.partition("://")[2].rstrip("/") or first)
    is_whole_line = lines[index].kind == "prose" and title == one_line(first)
    return title, (is_whole_line and _markdown(lines[index + 1 :])) or whole, whole


def _markdown(lines: list[TextLine]) -> str:
    parts = []
    for is_bare, run in groupby(lines, lambda line: line.kind == "bare"):
        text = "\n".join(line.text for line in run)
        parts.append(fence(dedent(text)) if is_bare else text)
    return trim_body("\n".join(parts))


def _without(text: str, source: str | None) -> str:
    if not source or source not in text:
        return one_line(text)
    before, _, after = text.partition(source)
    if before.endswith("](") and after.startswith(")") and "[" in before:
        before, after = "".join(before[:-2].rsplit("[", 1)), after[1:]
    elif before[-1:] + after[:1] in ("()", "<>"):
        before, after = before[:-1], after[1:]
    joined = before.rstrip() + after if after[:1] in ".,;:" else before + after
    return one_line(joined).strip(" :,-–—")


def _shortened(title: str) -> str:
    if len(title) <= TITLE_LENGTH:
        return title
    start = title[: TITLE_LENGTH - 1]
    if (stop := start.rfind(". ")) > TITLE_LENGTH // 4:
        return start[:stop]
    return (start.rpartition(" ")[0] if " " in start[TITLE_LENGTH // 2 :] else start) + "…"


def _decision(first: str, body: str, source: str | None) -> tuple[str | None, str | None]:
    """What was decided, if the first line goes on to say why; and why."""
    decided, *reason = re.split(r"(?i)\bbecause\b:?", _without(first, source), maxsplit=1)
    if reason and decided.strip() and reason[0].strip():
        return decided.strip(" ,;:-–—"), reason[0].strip()
    below = re.search(r"(?im)^because\b:?(.+(?:\n(?!```).+)*)", body)
    return None, one_line(below[1]) if below else None
