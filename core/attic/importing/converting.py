"""From one source file's text to the header and body of a note."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from attic.importing import formats, logseq
from attic.importing.front_matter import read_front_matter
from attic.importing.origin import KEYS
from attic.store.document import trim_body
from attic.store.fields import FIELDS, KINDS, TYPES
from attic.store.header_values import Value, as_text
from attic.store.properties import KEPT_AS, aliases_in
from attic.text.dates import NUMERIC, read_date
from attic.text.decisions import Record, Status
from attic.text.markdown.blocks import outside_fences, scan_lines
from attic.text.markdown.links import web_address
from attic.text.markdown.prose import (
    CODE_SPAN,
    folded,
    without_markup,
)
from attic.text.naming import NO_TAG, TAG_START, TAG_STOPS, clean_tags, make_hook
from attic.text.plain import one_line, printable, without_terminal_codes

# What these keys say decides a badge, so a stranger's value never goes under the same name.
_RESERVED = frozenset({*FIELDS, *KEYS})
_LONGEST_TITLE = 300
_CREATED = ("date", "created", "created_at")
_EDITED = ("modified", "metadata_modified", "updated", "last_updated", "updated_at", "lastmod")
_PLANS = ("activecontext", "progress")
_HEADING = re.compile(r"#[ \t\xa0]+([^\n]+)(?:\n|\Z)|([^\n]+)\n={3,} *(?:\n|\Z)")
_INLINE_TAG = re.compile(
    rf"{CODE_SPAN}|(?<!\S)#\[\[(?P<page>[^\[\]]{{1,100}})\]\]|\[\[[^\[\]]{{1,500}}\]\]"
    rf"|\$[^$]{{1,500}}\$(?!\d)|(?<!\S)#(?P<tag>(?:{TAG_START}|_)(?>(?:[\w/-]|[^\s!-~{TAG_STOPS}])*))"
)
_RETIRED_FOLDERS = ("superseded", "deprecated", "rejected")


class Converted(NamedTuple):
    format: str
    header: dict[str, Value]
    """Without a `date` or a `hook` if the file gives none."""
    body: str
    name: str
    """What its slug is made from."""
    names: tuple[str, ...]
    """What else a wiki link may call it, besides its title."""
    edited: str
    """When it says that it was last written; empty if it does not say."""
    record: Record | None
    blocks: Mapping[str, str]
    """Logseq's, as in `logseq.Page`."""
    unclear_date: str
    """One that it gives, and that could be either of two days."""

    @property
    def created(self) -> str:
        return as_text(self.header.get("date", ""))


def convert(path: Path, text: str, known: formats.Formats, listed_summary: str = "") -> Converted:
    values, written = read_front_matter(without_terminal_codes(text))
    vault = known.vault(path.parent)
    name, body = words_of(path), written
    blocks: dict[str, str] = {}
    tool = known.of(path, values, body)
    if vault and vault.tool == formats.LOGSEQ:
        properties, body, blocks = logseq.read_page(written, dict(vault.macros))
        name, body, values = logseq.page_name(path), trim_body(body), values | properties
    record = None
    if tool == formats.DECISIONS:
        filed = {"status": path.parent.name} if path.parent.name in _RETIRED_FOLDERS else {}
        record = formats.record_of(values | filed, body)
    dates = _dates(name, values, record or Record(body[:2000]))
    day_first = known.day_first(path.parent)
    if day_first is None and record and not record.is_english:
        day_first = True
    date = next(filter(None, (read_date(each, day_first) for each in dates)), "")
    title, body = _title_and_body(path, tool, values, body)
    description = as_text(values.get("description") or values.get("summary") or "")
    tags = _given_tags(tool, values)
    tags += [formats.claude_type(values)] if tool == formats.CLAUDE else []
    tags += _inline_tags(written) if vault else []
    tags += [record.status.word] if record else []
    header: dict[str, Value] = {
        "title": title,
        **_kind_and_type(path, tool, values),
        "date": date,
        "tags": clean_tags(tags),
        "confidence": "unverified",
        "source_url": web_address(as_text(values.get("source_url", ""))) or "",
        "hook": make_hook(without_markup((description or listed_summary)[:1000])),
    }
    if record:
        header |= decision_keys(record.status, record.reason or header["hook"] or title)
    header = {key: value for key, value in header.items() if value or key == "tags"}
    header |= _other_keys(values, header)
    # Logseq once wrote the page `a/b` to `a.b.md`.
    older = name.replace(".", "/") if tool == formats.LOGSEQ else ""
    names = (*aliases_in(values), as_text(values.get("name", "")), older and name, older)
    edited = next(filter(read_date, (as_text(values.get(key, "")) for key in _EDITED)), "")
    unclear = "" if date else next((each for each in dates if re.fullmatch(NUMERIC, each)), "")
    body = body or description or title
    return Converted(tool, header, body, name, names, edited, record, blocks, unclear)


def decision_keys(status: Status, reason: Value) -> dict[str, Value]:
    """Only a decision in force gets a reason, and so a line in DECISIONS.md."""
    if status.retired:
        return {"status": "archived"}
    return {"why": reason} if status.in_force else {}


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
    elif tool == formats.LOGSEQ:
        title = title or logseq.page_name(path)
    if tool == formats.DECISIONS:  # its file's name is seldom more than a number and a few words
        heading = without_markup(heading) if "](" in heading else heading
    if len(heading) > _LONGEST_TITLE or "](" in heading or "[[" in heading:
        heading = ""
    # One heading among equals names its section, not the file.
    is_only = sum(line.startswith("# ") for line in outside_fences(body).split("\n")) < 2
    leads = is_only or tool == formats.DECISIONS
    title = title or (name if " " in name else "") or (heading if leads else "")
    if not title:
        words = one_line(re.sub(r"(?<!\d)-|-(?!\d)|_", " ", name or words_of(path))) or "Note"
        title = words[0].upper() + words[1:]
    if found and folded(one_line(found[1] or found[2])) == folded(title):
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


def _dates(name: str, values: Mapping[str, Value], record: Record) -> list[str]:
    """As they are written, the likeliest first."""
    in_name = re.findall(r"^(?:\d{4}-\d\d-\d\d|20\d{6}(?=[-_ ]|\d{4,6}\b))", name)
    created, edited = ([as_text(values.get(k, "")) for k in keys] for keys in (_CREATED, _EDITED))
    return [each.strip("[]") for each in (*created, *record.dates, *in_name, *edited)]


def _given_tags(tool: str, values: Mapping[str, Value]) -> list[str]:
    given = as_text(values.get("tags") or values.get("tag") or values.get("taxonomies_tags", ""))
    # Obsidian's tags hold no spaces, so there `tags: a b` is two.
    is_spaced = tool == formats.OBSIDIAN and "," not in given and "[[" not in given
    return given.split() if is_spaced else [given.replace(";", ",")]


def _inline_tags(body: str) -> list[str]:
    lines = scan_lines(body) if "#" in body else ()
    prose = (line.text for line in lines if "#" in line.text and not line.in_fence)
    found = (each["tag"] or each["page"] for line in prose for each in _INLINE_TAG.finditer(line))
    return [tag for tag in found if tag and not re.match(NO_TAG, tag)]


def _other_keys(values: Mapping[str, Value], header: Mapping[str, Value]) -> dict[str, Value]:
    """Every value that the header does not already hold as it was written."""
    kept: dict[str, Value] = {}
    for key, value in values.items():
        text = as_text(value)
        if key in _RESERVED and text in ("", as_text(header.get(key, ""))):
            continue
        if key == "tags" and header["tags"]:
            continue
        name = key
        while name in _RESERVED or (name != key and name in values):
            name = KEPT_AS + name
        kept[name] = text
    return kept
