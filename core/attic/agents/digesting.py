"""Builds the hooks' digest with the library's own readers, reading only the notes that changed."""

from __future__ import annotations

import marshal
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from attic.agents import digest, scratch
from attic.agents.briefing import Card, briefings, outline
from attic.agents.budget import PROFILE, shown
from attic.errors import AtticError
from attic.freshness.anchor import Anchor, stored_anchors, write_anchors
from attic.freshness.judging import last_known
from attic.freshness.verdict import FLAGGED, WORDING
from attic.stamps import Stamp, file_stamp, is_settled
from attic.store.index_files import listed_hooks
from attic.store.layout import INDEX, ITEMS, Store
from attic.store.note import Note
from attic.store.outdated_hooks import corrected, outdated_hooks
from attic.store.reading import read_note, scan
from attic.user.settings import Settings

_CARDS, _STALE = "hooks.cards", "hooks.stale"
_FINE_TICK_NS = 20 * 10**6
_SETTLING_NS = 3 * 10**9
_MOST_PARTS_NAMED = 3
_FAILED = "failed-approach"


def build_digest(project: str) -> dict[str, Any]:
    """Raises AtticError for a folder that is no store of ours."""
    store = Store(Path(project), Settings())
    store.require()
    # Stamps come first, so that a write during the reading is found next time.
    inputs = [store.root / name for name in (ITEMS, INDEX, PROFILE)]
    inputs.append(store.cache_dir / last_known.FILE)
    watched = [(path, file_stamp(path)) for path in map(str, inputs)]
    began, live = time.time_ns(), {k: s for k, s in scan(store).items() if k.startswith(ITEMS)}
    cards = _cards(store, live, began)

    hooks = corrected(listed_hooks(store), outdated_hooks(store))
    places = {slug: place for place, slug in enumerate(hooks)}
    cards.sort(key=lambda card: (card.date, places.get(card.slug, len(places))), reverse=True)
    alarms = _alarms(cards, _stale(store, watched[-1][1], began))
    stamps = [*(stamp for _, stamp in watched if stamp), *live.values()]
    built = {
        "root": str(store.root),
        "items": str(store.root / ITEMS),
        "watched": watched,
        "newest": max((s[1 if os.name == "nt" else 2] for s in live.values()), default=0),
        "sum": _sum_of_stamps(store, live),
        "expires": 0 if all(_is_settled(s, began) for s in stamps) else began + _SETTLING_NS,
        "briefings": briefings(store, cards, hooks, list(alarms)),
        "outline": outline(cards, hooks, list(alarms)),
        "count": len(live),
        "buckets": _buckets(cards, alarms),
    }
    scratch.save(str(store.cache_dir / digest.FILE), built)
    return built


def renew_soon(store: Store) -> None:
    """For a process that stays after it writes, so that no later hook has to."""

    def renew() -> None:
        with suppress(AtticError, OSError):
            build_digest(str(store.project))

    if os.path.exists(store.cache_dir / digest.FILE):
        timer = threading.Timer(2 * _FINE_TICK_NS / 1e9, renew)
        timer.daemon = True
        timer.start()


def _is_settled(stamp: Stamp, read_at: int) -> bool:
    """A hook often follows a write closely, and a fine clock need not be given two seconds."""
    if is_settled(stamp, read_at):
        return True
    return bool(stamp[2] % _FINE_TICK_NS) and max(stamp[1:3]) + _FINE_TICK_NS < read_at


def _sum_of_stamps(store: Store, live: dict[str, Stamp]) -> int:
    """Of all in the folder, as a thorough check adds it up, but without a second scan."""
    stamps = list(live.values())
    with suppress(OSError):
        others = (n for n in os.listdir(store.root / ITEMS) if f"{ITEMS}/{n}" not in live)
        stamps += filter(None, (file_stamp(f"{store.root}/{ITEMS}/{name}") for name in others))
    return sum(size + modified + changed for size, modified, changed, _ in stamps)


def _cards(store: Store, live: dict[str, Stamp], began: int) -> list[Card]:
    path = str(store.cache_dir / _CARDS)
    read_at, rows = scratch.load(path) or (1, [])
    known = {row[0]: Card._make(row) for row in rows}
    cards, news = [], False
    for key, stamp in live.items():
        old = known.get(key)
        if old and old.stamp == stamp and _is_settled(stamp, read_at):
            cards.append(old)
        else:
            with suppress(AtticError):
                cards.append(_card(read_note(store, key, {}), stamp, old))
                news = True
    if news or len(cards) != len(known):
        scratch.save(path, (began, list(map(tuple, cards))))
    return [card for card in cards if not card.archived]


def _card(note: Note, stamp: Stamp, old: Card | None) -> Card:
    anchors = stored_anchors(note)
    by_path: dict[str, list[Anchor]] = {}
    for anchor in anchors:
        by_path.setdefault(anchor.citation.path, []).append(anchor)
    basis = scratch.name_for(repr((anchors, note.verified_at, note.flagged, note.type)))
    earlier = old.versions[:20] if old and old.basis == basis else ()
    return Card(
        key=note.key,
        stamp=stamp,
        slug=note.slug,
        title=note.title[:1000],
        hook=note.hook,
        kind=note.kind,
        type=note.type or "",
        date=note.date,
        pinned=note.pinned,
        archived=note.archived,
        flagged=note.flagged or note.conflicted,
        basis=basis,
        versions=tuple(dict.fromkeys((note.version, *earlier))),
        cites=tuple(_cited(note, path, each) for path, each in by_path.items()),
    )


def _cited(note: Note, path: str, anchors: list[Anchor]) -> tuple[str, str, tuple[str, ...]]:
    parts = [] if any(anchor.citation.whole for anchor in anchors) else anchors
    names = [each.citation.symbol or f"lines {each.citation.lines}" for each in parts]
    more = "…" if len(names) > _MOST_PARTS_NAMED else ""
    kind = "failed approach" if note.type == _FAILED else note.type or note.kind
    facts = "; ".join(filter(None, (kind, shown(", ".join(names[:_MOST_PARTS_NAMED]) + more))))
    line = f"- attic:{shown(note.slug)} ({facts}) {shown(note.title)}"
    return path, line, tuple(write_anchors([anchor], "", "") or "" for anchor in parts)


def _stale(store: Store, stamp: Stamp | None, began: int) -> dict[str, tuple[str, str]]:
    """The cause and note version of each last verdict that needs attention, by key."""
    path = str(store.cache_dir / _STALE)
    of_stamp, stale = scratch.load(path) or (None, {})
    if not stamp or stamp != of_stamp:
        verdicts = last_known.last_verdicts(store).items()
        stale = {key: (v.cause, v.note_version) for key, v in verdicts if v.needs_attention}
        if stamp and _is_settled(stamp, began):
            scratch.save(path, (stamp, stale))
    return dict(stale)


def _alarms(cards: list[Card], stale: dict[str, tuple[str, str]]) -> dict[str, str]:
    """The badge of each note last known to need attention, by slug, the most urgent first."""
    slugs: dict[str, list[str]] = {cause: [] for cause in WORDING}
    for card in cards:
        if card.flagged:
            slugs[FLAGGED].append(card.slug)
        elif (verdict := stale.get(card.key)) and verdict[1] in card.versions:
            slugs[verdict[0]].append(card.slug)
    return {slug: WORDING[cause].label for cause in slugs for slug in slugs[cause]}


def _buckets(cards: list[Card], alarms: dict[str, str]) -> list[bytes]:
    """In the fields of `digest.Citer`. Failed approaches rank below zero, then come the pinned."""
    by_path: dict[str, list[tuple[object, ...]]] = {}
    for place, card in enumerate(cards):
        rank = (-1 if card.type == _FAILED else 0 if card.pinned else 1) * len(cards) + place
        badge = f" [{alarms[card.slug]}]" if card.slug in alarms else ""
        for path, line, anchors in card.cites:
            fields = (rank, card.key, card.stamp, card.slug, line + badge, anchors)
            by_path.setdefault(path, []).append(fields)
    buckets: list[dict[str, object]] = [{} for _ in range(digest.BUCKETS)]
    for path, citers in by_path.items():
        buckets[digest.bucket_of(path)][path] = citers
    return [marshal.dumps(bucket) for bucket in buckets]
