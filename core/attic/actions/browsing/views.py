"""Which notes each view lists, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from attic.actions.browsing.catalog import Catalog
from attic.actions.browsing.marks import Badge
from attic.catalog.entry import Entry, by_date

Catalogs = Mapping[str, Catalog]
"""By project folder."""

SORTS = ("relevance", "date", "title", "urgency")


class View(NamedTuple):
    """A `value` goes with the names kind, tag and badge."""

    name: str
    value: str = ""


ALL = View("all")


def badge_of(catalogs: Catalogs, entry: Entry) -> Badge | None:
    catalog = catalogs.get(entry.project)
    return catalog.badge(entry.key) if catalog else None


def newest_first(catalogs: Catalogs) -> list[Entry]:
    lists = [catalog.newest_first() for catalog in catalogs.values()]
    if len(lists) == 1:
        return lists[0]
    return sorted((entry for each in lists for entry in each), key=by_date, reverse=True)


def within(view: View, entries: Iterable[Entry], catalogs: Catalogs) -> list[Entry]:
    """Those of `entries` that belong in the view. Only the archive lists archived notes."""
    if view.name == "archive":
        return [entry for entry in entries if entry.archived]
    live = [entry for entry in entries if not entry.archived]

    def has_badge(entry: Entry) -> bool:
        return (badge := badge_of(catalogs, entry)) is not None and badge.label == view.value

    def needs_attention(entry: Entry) -> bool:
        return entry.project in catalogs and catalogs[entry.project].needs_attention(entry.key)

    tests: dict[str, Callable[[Entry], bool]] = {
        "pinned": lambda entry: entry.pinned,
        "decisions": lambda entry: entry.kind == "decision" or bool(entry.why),
        "kind": lambda entry: entry.kind == view.value,
        "tag": lambda entry: view.value in entry.tags,
        "badge": has_badge,
        "review": needs_attention,
    }
    return list(filter(tests[view.name], live)) if view.name in tests else live


def ordered(entries: list[Entry], sort: str, catalogs: Catalogs, *, ranked: bool) -> list[Entry]:
    """`entries` come best match first if `ranked`, else newest first. Ties keep that order."""
    if sort == "title":
        return sorted(entries, key=lambda entry: entry.title.casefold())
    if sort == "urgency":
        groups: dict[Badge | None, list[Entry]] = {}
        for entry in entries:
            groups.setdefault(badge_of(catalogs, entry), []).append(entry)
        unjudged = groups.pop(None, [])
        badges = sorted(filter(None, groups), key=lambda badge: badge.urgency)
        return [entry for badge in badges for entry in groups[badge]] + unjudged
    if sort == "date":
        return sorted(entries, key=by_date, reverse=True) if ranked else entries
    # With nothing searched for, what the user pinned is what is most relevant.
    pinned = [] if ranked else [entry for entry in entries if entry.pinned]
    return pinned + [entry for entry in entries if not entry.pinned] if pinned else entries


def listed(view: View, sort: str, catalogs: Catalogs) -> list[Entry]:
    return ordered(within(view, newest_first(catalogs), catalogs), sort, catalogs, ranked=False)
