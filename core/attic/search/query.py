"""The one value that says what to find, for every way in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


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
        from attic.search.parsing import make_filter, parse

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
