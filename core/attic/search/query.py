"""What to find, as one value for every way in. Whatever is not complete syntax is text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from attic.errors import InvalidInput
from attic.store.fields import KINDS, TYPES
from attic.text.dates import days_ago, read_date
from attic.text.naming import HANDLE_PREFIX, clean_tag


class Words(NamedTuple):
    """One run of text between spaces, or a quoted phrase."""

    text: str
    start: int = 0
    """Where it begins in the query's text."""
    quoted: bool = False


class Filter(NamedTuple):
    """Keeps the notes whose `field` has any of `values`, or if negated, none of them."""

    field: str
    values: tuple[str, ...]
    negated: bool = False

    def asks_about(self, state: str) -> bool:
        return self.field == "is" and state in self.values


class Query(NamedTuple):
    text: str = ""
    wanted: tuple[tuple[Words, ...], ...] = ()
    """Each entry holds the alternatives that `OR` joined."""
    unwanted: tuple[Words, ...] = ()
    filters: tuple[tuple[Filter, ...], ...] = ()
    """A note must pass one filter of each entry."""
    typing: bool = False
    """The text is still being typed, so its last word is more likely unfinished than whole."""

    @classmethod
    def of(
        cls,
        text: str = "",
        *,
        kinds: Iterable[str] = (),
        tags: Iterable[str] = (),
        types: Iterable[str] = (),
        files: Iterable[str] = (),
        pinned: bool | None = None,
        archived: bool | None = None,
        stale: bool | None = None,
        before: str | None = None,
        after: str | None = None,
        typing: bool = False,
    ) -> Query:
        """From text in the search syntax, narrowed by fields: all tags, and any of the others.

        No text raises. A field that cannot be used raises InvalidInput. Where the text has an `is:`
        of its own, that wins over the field.
        """
        query = parse(text)
        given = [("kind", tuple(kinds)), ("type", tuple(types)), ("file", tuple(files))]
        given += [("tag", (tag,)) for entry in tags for tag in entry.split(",") if tag.strip()]
        given += [(name, (day,)) for name, day in (("before", before), ("after", after)) if day]
        added = [make_filter(field, values) for field, values in given if values]
        for state, wanted in (("pinned", pinned), ("archived", archived), ("stale", stale)):
            if wanted is not None and not query.asks_about(state):
                added.append(Filter("is", (state,), negated=not wanted))
        return query._replace(filters=(*query.filters, *((one,) for one in added)), typing=typing)

    @property
    def has_words(self) -> bool:
        """Without words there is nothing to rank by, and notes come newest first."""
        return bool(self.wanted)

    def asks_about(self, state: str) -> bool:
        return any(one.asks_about(state) for group in self.filters for one in group)


FIELDS = ("kind", "tag", "type", "file", "is", "before", "after")
CAUSES = ("outdated", "record", "undecided")
"""The states that are a verdict's cause."""
STATES = ("stale", "pinned", "archived", *CAUSES)
LONGEST_QUERY = 2_000
_CHOICES = {"kind": KINDS, "type": TYPES, "is": STATES}
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_TOKEN = re.compile(
    rf"""(?P<minus>-(?=[^\s\d-]))?
        (?:(?P<field>(?i:{"|".join(FIELDS)})):(?![\s:]|$))?
        (?:["“„](?P<quoted>[^"“”]*)["”“]|(?P<bare>\S+))""",
    re.VERBOSE,
)


def parse(text: str) -> Query:
    text = text[:LONGEST_QUERY].encode(errors="replace").decode()
    wanted: list[list[Words]] = []
    filters: list[list[Filter]] = []
    unwanted = []
    previous: Words | Filter | None = None
    joined = False
    tokens = list(_TOKEN.finditer(text))
    for token in tokens:
        if token[0] in ("OR", "AND") and previous is not None:
            joined = token[0] == "OR"
            continue
        item = _filter(token) or _words(token)
        if isinstance(item, Filter):
            alternative = joined and isinstance(previous, Filter)
            group = filters[-1] if alternative else _same_choice(item, filters)
            if group is None:
                filters.append([item])
            else:
                group.append(item)
        elif token["minus"]:
            unwanted.append(item)
        elif joined and wanted and wanted[-1][-1] is previous:
            wanted[-1].append(item)
        else:
            wanted.append([item])
        previous, joined = item, False
    return Query(text, tuple(map(tuple, wanted)), tuple(unwanted), tuple(map(tuple, filters)))


def make_filter(field: str, values: Iterable[str], *, negated: bool = False) -> Filter:
    """Raises InvalidInput for a value that the field cannot have."""
    return Filter(field, tuple(_value(field, value.strip()) for value in values), negated)


def _words(token: re.Match[str]) -> Words:
    if token["field"]:
        return Words(token.string[token.start("field") : token.end()], token.start("field"))
    if token["quoted"] is not None:
        return Words(token["quoted"], token.start("quoted"), quoted=True)
    text = token["bare"].removeprefix(HANDLE_PREFIX) or token["bare"]
    return Words(text, token.end() - len(text))


def _filter(token: re.Match[str]) -> Filter | None:
    if token["field"] and not (token["bare"] or "").startswith('"'):
        values = token["bare"].split(",") if token["bare"] else [token["quoted"]]
        with suppress(InvalidInput):
            if values := [value for value in values if value]:
                return make_filter(token["field"].lower(), values, negated=bool(token["minus"]))
    return None


def _same_choice(item: Filter, groups: list[list[Filter]]) -> list[Filter] | None:
    """A note has one kind and one type, so `kind:plan kind:note` can only mean either."""
    if item.field in ("kind", "type") and not item.negated:
        for group in groups:
            if all(one.field == item.field and not one.negated for one in group):
                return group
    return None


def _value(field: str, value: str) -> str:
    if field in _CHOICES:
        if value.lower() not in _CHOICES[field]:
            raise InvalidInput(f"{value!r} is no {field}. Use one of {', '.join(_CHOICES[field])}.")
        return value.lower()
    if field in ("before", "after"):
        return _day(value.lower())
    cleaned = clean_tag(value) if field == "tag" else value.replace("\\", "/").removeprefix("./")
    if not cleaned.strip("/"):
        raise InvalidInput(f"{value!r} names no {field}. Give one, or leave the filter out.")
    return cleaned


def _day(value: str) -> str:
    if value in ("today", "yesterday"):
        return days_ago(value == "yesterday")
    if age := re.fullmatch(r"([0-9]{1,5})([dwmy])", value):
        return days_ago(int(age[1]) * _DAYS[age[2]])
    if re.fullmatch(r"[0-9]{4}(-[0-9]{2})?", value):
        value = f"{value}-01-01"[:10]
    if day := read_date(value):
        return day
    raise InvalidInput(f"{value!r} is no date. Write it as 2026-03-01, 2026-03, or an age like 7d.")
