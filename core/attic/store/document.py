"""A note's file, cut into pieces that join back to the same bytes.

A change replaces only the pieces it touches, so comments, unknown keys and line ends survive.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

from attic.store.fields import FIELDS
from attic.store.header_values import Value, read_value, write_value
from attic.text import plain

# 1.6 reads only this many bytes of a note to learn whether it is pinned.
PIN_WINDOW = 512

_OPENING = re.compile(r"\ufeff?\s*+---[ \t]*(?:\r\n|\r|\n)")
_CLOSING = re.compile(r"[\r\n]((?:---|\.\.\.)[ \t]*(?:\r\n|\r|\n|\Z))")
_KEY = re.compile(r"(\w[\w .-]*+)[ \t\xa0]*+:")

Entry = tuple[str | None, str]
"""A key in lower case with its lines as written; no key for a comment or a stray line."""


@dataclass(frozen=True, slots=True)
class Document:
    opening: str = ""
    entries: tuple[Entry, ...] = ()
    closing: str = ""
    rest: str = ""
    encoding: str = "utf-8"

    @classmethod
    def from_bytes(cls, data: bytes) -> Document:
        """Raises ValueError for bytes that are not text."""
        return cls.from_text(*plain.decode(data))

    @classmethod
    def from_text(cls, source: str, encoding: str = "utf-8") -> Document:
        opening = _OPENING.match(source)
        closing = opening and _CLOSING.search(source, opening.end() - 1)
        if opening and closing:
            header = source[opening.end() : closing.start(1)]
            entries = _split_entries(header)
            # Prose between two horizontal rules is no header.
            if any(key for key, _ in entries) or not header.strip():
                return cls(opening[0], entries, closing[1], source[closing.end() :], encoding)
        if opening and (entries := _unclosed_entries(source[opening.end() :])):
            end = opening.end() + sum(len(lines) for _, lines in entries)
            return cls(opening[0], entries, "", source[end:], encoding)
        mark = plain.BOM if source.startswith(plain.BOM) else ""
        return cls(opening=mark, rest=source[len(mark) :], encoding=encoding)

    @property
    def has_header(self) -> bool:
        return bool(self.closing or self.entries)

    @property
    def is_unclosed(self) -> bool:
        return bool(self.entries) and not self.closing

    def closed(self) -> Document:
        """With the line that ends its header, and that line's end."""
        if not self.has_header or self.closing.endswith(("\n", "\r")):
            return self
        end, entries = plain.line_end(self.to_text()), self.entries
        if entries and not entries[-1][1].endswith(("\n", "\r")):
            entries = (*entries[:-1], (entries[-1][0], entries[-1][1] + end))
        return replace(self, entries=entries, closing=(self.closing or "---") + end)

    @property
    def header_text(self) -> str:
        return "".join(lines for _, lines in self.entries)

    @property
    def body(self) -> str:
        return trim_body(self.rest)

    def head_and_body(self) -> tuple[str, str]:
        """The text up to where the body ends, with `\\n` line ends."""
        rest = plain.unix_lines(self.rest).rstrip()
        body = trim_body(rest)
        head = plain.unix_lines(self.opening + self.header_text + self.closing)
        return head + rest[: len(rest) - len(body)], body

    def to_text(self) -> str:
        return self.opening + self.header_text + self.closing + self.rest

    def to_bytes(self) -> bytes:
        return plain.encode(self.to_text(), self.encoding)

    def values(self) -> dict[str, Value]:
        return {key: _entry_value(key, lines) for key, lines in self.entries if key}

    def with_values(self, changes: Mapping[str, Value | None]) -> Document:
        """Set keys, or with None remove them. A key that already has its value is not touched."""
        if self.is_unclosed:
            return self.closed().with_values(changes)
        current, end = self.values(), plain.line_end(self.to_text())
        entries = list(self.entries)
        for key, value in changes.items():
            if current.get(key) == value:
                continue
            place = _place_of(key, entries)
            comments = "".join(
                comment + end
                for name, lines in entries
                if name == key
                for comment in _comments_in(key, lines)
            )
            entries = [entry for entry in entries if entry[0] != key]
            if value is not None:
                entries.insert(place, (key, f"{key}: {write_value(key, value)}{end}"))
            if comments:
                entries.insert(place, (None, comments))
        if tuple(entries) == self.entries:
            return self
        changed = replace(self, entries=tuple(entries))
        if not self.has_header:
            fence = f"---{end}"
            changed = replace(
                changed, opening=self.opening + fence, closing=fence, rest=end + self.rest
            )
        return changed.with_pin_in_view()

    def with_pin_in_view(self) -> Document:
        keys = [key for key, _ in self.entries]
        if "pinned" not in keys:
            return self
        place = keys.index("pinned")
        before = self.opening + "".join(lines for _, lines in self.entries[: place + 1])
        if len(before.encode()) <= PIN_WINDOW:
            return self
        others = self.entries[:place] + self.entries[place + 1 :]
        return replace(self, entries=(self.entries[place], *others))

    def with_body(self, body: str) -> Document:
        body = trim_body(body)
        if body == self.body:
            return self
        return self._with_rest("", f"\n{body}\n" if self.has_header else f"{body}\n")

    def with_section(self, heading: str, section: str) -> Document:
        return self._with_rest(self.rest.rstrip(), f"\n\n## {heading}\n\n{trim_body(section)}\n")

    def _with_rest(self, kept: str, added: str) -> Document:
        end = plain.line_end(self.to_text())
        return replace(self.closed(), rest=kept + added.replace("\n", end))


def trim_body(body: str) -> str:
    """Without blank lines around it. A first line that is indented code stays indented."""
    body = plain.unix_lines(body).rstrip()
    start = len(body) - len(body.lstrip())
    indent = body[body.rfind("\n", 0, start) + 1 : start]
    return (indent if indent.startswith(("    ", "\t")) else "") + body[start:]


def _split_entries(header: str) -> tuple[Entry, ...]:
    groups: list[tuple[str | None, list[str]]] = []
    waiting: list[str] = []  # blank lines and comments: part of a block only if it goes on
    for line in plain.split_lines(header):
        if key := _KEY.match(line):
            name = key[1].rstrip().lower()
        elif line.lstrip()[:1] in ("", "#") and not (groups and _in_block_scalar(groups[-1], line)):
            waiting.append(line)
            continue
        elif line[0] in " \t-]}" and groups and groups[-1][0]:
            groups[-1][1].extend([*waiting, line])
            waiting = []
            continue
        else:
            name = None
        if waiting:
            groups.append((None, waiting))
            waiting = []
        groups.append((name, [line]))
    if waiting:
        groups.append((None, waiting))
    return tuple((name, "".join(lines)) for name, lines in groups)


def _unclosed_entries(source: str) -> tuple[Entry, ...]:
    """A header with no closing line ends at a blank line, or where prose begins."""
    lines = takewhile(str.strip, plain.split_lines(source.lstrip("\r\n")))
    gap = source[: len(source) - len(source.lstrip("\r\n"))]
    found = _split_entries(gap + "".join(lines))
    entries = list(takewhile(lambda entry: entry[0] or entry[1].lstrip()[:1] in ("", "#"), found))
    while entries and not entries[-1][0]:
        entries.pop()
    # A rule above a sentence with a colon in it is no header.
    known = any(key in (*FIELDS, "name", "description") for key, _ in entries)
    return tuple(entries) if known else ()


def _in_block_scalar(group: tuple[str | None, list[str]], line: str) -> bool:
    indented = line[0] in " \t" and not line.isspace()
    return indented and group[1][0][-8:].rstrip().rstrip("+-").endswith(("|", ">"))


def _entry_value(key: str, lines: str) -> Value:
    value = lines.partition(":")[2].rstrip("\r\n")
    if "\n" not in value and "\r" not in value:
        return read_value(key, value.strip())
    first, *more = plain.split_lines(value)
    return read_value(key, first.strip(), more)


def _comments_in(key: str, lines: str) -> list[str]:
    """What looks like a comment is one if the value reads the same without it."""
    if "#" not in lines:
        return []
    comment = re.compile(r"(?<=\s)#[ \t][^\r\n]*")
    same = _entry_value(key, comment.sub("", lines)) == _entry_value(key, lines)
    return comment.findall(lines) if same else []


def _place_of(key: str, entries: list[Entry]) -> int:
    keys = [name for name, _ in entries]
    if key in keys:
        return keys.index(key)
    if key not in FIELDS:
        return len(keys)
    earlier = set(takewhile(key.__ne__, FIELDS))
    return max((place + 1 for place, name in enumerate(keys) if name in earlier), default=0)
