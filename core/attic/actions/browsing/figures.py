"""The counts beside each view, and on the overview. Archived notes count only as such."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import chain

from attic.actions.browsing.marks import Badge
from attic.actions.browsing.views import Catalogs
from attic.store.fields import KINDS

_TONE_ORDER = {"good": 0, "warning": 1, "danger": 2}


@dataclass(frozen=True, slots=True)
class Figures:
    live: int = 0
    archived: int = 0
    pinned: int = 0
    attention: int = 0
    """Without those that are snoozed."""
    unreadable: int = 0
    kinds: tuple[tuple[str, int], ...] = ()
    """Those in use, in their usual order."""
    tags: tuple[tuple[str, int], ...] = ()
    """The most used first."""
    badges: tuple[tuple[Badge, int], ...] = ()
    """One for each wording: good, warning, danger, then neutral."""


def count(catalogs: Catalogs) -> Figures:
    live, snoozed = [], 0
    badges: Counter[Badge] = Counter()
    for catalog in catalogs.values():
        own = [entry for entry in catalog.entries.values() if not entry.archived]
        badges.update([mark.badge for entry in own if (mark := catalog.marks.get(entry.key))])
        live += own
        asleep = map(catalog.badge, catalog.snoozed)
        snoozed += sum(badge.needs_attention for badge in filter(None, asleep))
    kinds = Counter([entry.kind for entry in live])
    tags = Counter(chain.from_iterable([entry.tags for entry in live]))
    worded: dict[str, tuple[Badge, int]] = {}
    for badge, number in badges.most_common():
        first, so_far = worded.get(badge.label, (badge, 0))
        worded[badge.label] = (first, so_far + number)
    return Figures(
        live=len(live),
        archived=sum(len(catalog.entries) for catalog in catalogs.values()) - len(live),
        pinned=sum([entry.pinned for entry in live]),
        attention=sum(n for badge, n in badges.items() if badge.needs_attention) - snoozed,
        unreadable=sum(len(catalog.unreadable) for catalog in catalogs.values()),
        kinds=tuple((kind, kinds[kind]) for kind in KINDS if kinds[kind]),
        tags=tuple(sorted(tags.items(), key=lambda pair: (-pair[1], pair[0]))),
        badges=tuple(sorted(worded.values(), key=lambda pair: _TONE_ORDER.get(pair[0].tone, 3))),
    )
