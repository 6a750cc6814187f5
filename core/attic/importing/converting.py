"""From one source file's text to the header and body of a note."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from attic.importing import formats
from attic.importing.formats import as_text
from attic.importing.front_matter import read_front_matter
from attic.importing.origin import KEYS
from attic.store.document import trim_body
from attic.store.fields import FIELDS, KINDS, TYPES
from attic.store.header_values import Value
from attic.text.dates import read_date
from attic.text.decisions import IN_FORCE, RETIRED, labelled
from attic.text.markdown.blocks import outside_fences
from attic.text.markdown.links import web_address
from attic.text.markdown.prose import (
    CODE_SPAN,
    first_paragraph,
    folded,
    section,
    without_markup,
)
from attic.text.naming import clean_tags, make_hook
from attic.text.plain import one_line, printable

# What these keys say decides a badge, so a stranger's value never goes under the same name.
_RESERVED = frozenset({*FIELDS, *KEYS})
_KEPT_AS = "source_"
_LONGEST_TITLE = 300
_CREATED = ("date", "created", "created_at")
_EDITED = ("modified", "metadata_modified", "updated", "last_updated", "updated_at", "lastmod")
_PLANS = ("activecontext", "progress")
_HEADING = re.compile(r"#[ \t\xa0]+([^\n]+)(?:\n|\Z)|([^\n]+)\n={3,} *(?:\n|\Z)")
_INLINE_TAG = re.compile(rf"{CODE_SPAN}|(?<!\S)#(?P<tag>[\w/-]*[^\W\d][\w/-]*)")


class Converted(NamedTuple):
    format: str
    header: dict[str, Value]
    """Without a `date` or a `hook` if the file gives none."""
    body: str
    names: tuple[str, ...]
    """What else a wiki link may call it."""
    edited: str
    """When it says that it was last written; empty if it does not say."""

    @property
    def created(self) -> str:
        return as_text(self.header.get("date", ""))


def convert(path: Path, text: str, known: formats.Formats, listed_hook: str = "") -> Converted:
    values, body = read_front_matter(text)
    tool = known.of(path, values, body)
    title, body = _title_and_body(path, tool, values, body)
    description = as_text(values.get("description") or values.get("summary") or "")
    given = as_text(values.get("tags") or values.get("taxonomies_tags", ""))
    tags = [given.replace(";", ","), *_own_tags(tool, values, body)]
    header: dict[str, Value] = {
        "title": title,
        **_kind_and_type(path, tool, values),
        "date": _date(path, values, body),
        "tags": clean_tags(tags),
        "confidence": "unverified",
        "source_url": web_address(as_text(values.get("source_url", ""))) or "",
        "hook": _line(description or listed_hook),
    }
    if tool == formats.DECISIONS:
        header |= _decision(header, values, body)
    header = {key: value for key, value in header.items() if value or key == "tags"}
    header |= _other_keys(values, header)
    aliases = values.get("aliases") or values.get("alias") or ()
    aliases = tuple(aliases.split(",")) if isinstance(aliases, str) else aliases
    names = (*aliases, as_text(values.get("name", "")), title)
    edited = next(filter(read_date, (as_text(values.get(key, "")) for key in _EDITED)), "")
    return Converted(tool, header, body or description or title, names, edited)


def words_of(path: Path) -> str:
    """`activeContext.md` and `active_context.md` are both "active Context"."""
    stem = printable(path.stem)
    if " " in stem:
        return stem
    return re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})|_", " ", stem)


def _title_and_body(
    path: Path, tool: str, values: Mapping[str, Value], body: str
) -> tuple[str, str]:
    """A first heading that becomes the title leaves the body, or a reader would see it twice."""
    found = _HEADING.match(body)
    heading = one_line(found[1] or found[2]) if found else ""
    title = one_line(as_text(values.get("title", "")))
    name = one_line(as_text(values.get("name", ""))) if tool == formats.CLAUDE else ""
    if tool == formats.OBSIDIAN:
        title = title or printable(path.stem)
    if len(heading) > _LONGEST_TITLE or "](" in heading or "[[" in heading:
        heading = ""
    # One heading among equals names its section, not the file.
    is_only = sum(line.startswith("# ") for line in outside_fences(body).split("\n")) < 2
    leads = is_only or tool == formats.DECISIONS
    title = title or (name if " " in name else "") or (heading if leads else "")
    if not title:
        words = one_line(re.sub(r"(?<!\d)-|-(?!\d)|_", " ", name or words_of(path))) or "Note"
        title = words[0].upper() + words[1:]
    if found and folded(heading) == folded(title):
        body = trim_body(body[found.end() :])
    return title[:_LONGEST_TITLE], body


def _kind_and_type(path: Path, tool: str, values: Mapping[str, Value]) -> dict[str, Value]:
    kind, type_ = (as_text(values.get(key, "")).lower() for key in ("kind", "type"))
    if tool == formats.DECISIONS:
        kind = "decision"
    elif tool == formats.MEMORY_BANK and path.stem.lower() in _PLANS:
        kind = "plan"
    elif kind not in KINDS:
        kind = type_ if type_ in KINDS else "note"
    return {"kind": kind, "type": type_ if type_ in TYPES else kind if kind in TYPES else ""}


def _date(path: Path, values: Mapping[str, Value], body: str) -> str:
    written = [as_text(values.get(key, "")) for key in _CREATED]
    written += [labelled(body, "date"), *re.findall(r"^\d{4}-\d\d-\d\d", path.name)]
    written += [as_text(values.get(key, "")) for key in _EDITED]
    return next(filter(None, map(read_date, written)), "")


def _own_tags(tool: str, values: Mapping[str, Value], body: str) -> list[str]:
    if tool == formats.CLAUDE:
        return [formats.claude_type(values)]
    if tool == formats.DECISIONS:
        return [formats.status_of(values, body)]
    if tool != formats.OBSIDIAN:
        return []
    lines = (line for line in outside_fences(body).split("\n") if "#" in line)
    return [found["tag"] for line in lines for found in _INLINE_TAG.finditer(line) if found["tag"]]


def _decision(
    header: Mapping[str, Value], values: Mapping[str, Value], body: str
) -> dict[str, Value]:
    """Only a decision in force gets a reason, and so a line in DECISIONS.md."""
    status = formats.status_of(values, body)
    parts = (
        section(body, "context(?: and problem statement)?"),
        section(body, "decision(?: outcome)?"),
    )
    context, decided, opening = (_line(first_paragraph(each)) for each in (*parts, body))
    why = context or header["hook"] or decided or opening or header["title"]
    return {
        "why": why if status in (*IN_FORCE, "") else "",
        "status": "archived" if status in RETIRED else "",
    }


def _line(markdown: str) -> str:
    return make_hook(without_markup(markdown[:1000]))


def _other_keys(values: Mapping[str, Value], header: Mapping[str, Value]) -> dict[str, Value]:
    """Every value that the header does not already hold as it was written."""
    kept: dict[str, Value] = {}
    for key, value in values.items():
        text = as_text(value)
        if key in _RESERVED and text in ("", as_text(header.get(key, ""))):
            continue
        if key == "tags" and set(value) <= set(header["tags"]):
            continue
        name = key
        while name in _RESERVED or (name != key and name in values):
            name = _KEPT_AS + name
        kept[name] = text
    return kept
