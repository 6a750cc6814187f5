"""Builds the hooks' digest with the library's own readers, reading only the notes that changed."""

from __future__ import annotations

import marshal
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from attic.agents import digest, scratch
from attic.agents.briefing import PROFILE, Card, briefings, shown
from attic.errors import AtticError
from attic.freshness import last_known
from attic.freshness.anchor import Anchor, anchors_for, read_anchors, write_anchors
from attic.freshness.verdict import FLAGGED, WORDING, Verdict
from attic.settings import Settings
from attic.store.index_files import listed_hooks
from attic.store.layout import INDEX, ITEMS, Store
from attic.store.note import Note
from attic.store.reading import Stamp, is_settled, read_note, scan

_CARDS = "hooks.cards"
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
    watched = [(path, scratch.stamp(path)) for path in map(str, inputs)]
    began, total = time.time_ns(), digest.sum_of_stamps(str(store.root / ITEMS))
    cards = _cards(store, began)

    hooks = listed_hooks(store)
    places = {slug: place for place, slug in enumerate(hooks)}
    cards.sort(key=lambda card: (card.date, places.get(card.slug, len(places))), reverse=True)
    alarms = _alarms(cards, last_known.last_verdicts(store))
    stamps = [*(stamp for _, stamp in watched if stamp), *(card.stamp for card in cards)]
    built = {
        "root": str(store.root),
        "items": str(store.root / ITEMS),
        "watched": watched,
        "sum": total,
        "expires": 0 if all(is_settled(s, began) for s in stamps) else began + _SETTLING_NS,
        "briefings": briefings(store, cards, hooks, list(alarms)),
        "buckets": _buckets(cards, alarms),
    }
    scratch.save(str(store.cache_dir / digest.FILE), built)
    return built


def _cards(store: Store, began: int) -> list[Card]:
    path = str(store.cache_dir / _CARDS)
    read_at, rows = scratch.load(path) or (1, [])
    known = {row[0]: Card._make(row) for row in rows}
    cards, news = [], False
    for key, stamp in scan(store).items():
        old = known.get(key)
        if old and old.stamp == stamp and is_settled(stamp, read_at):
            cards.append(old)
        elif key.startswith(ITEMS):
            with suppress(AtticError):
                cards.append(_card(read_note(store, key, {}), stamp, old))
                news = True
    if news or len(cards) != len(known):
        scratch.save(path, (began, list(map(tuple, cards))))
    return [card for card in cards if not card.archived]


def _card(note: Note, stamp: Stamp, old: Card | None) -> Card:
    anchors = anchors_for(note.files, read_anchors(note.text("anchors")), note.revision)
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
        cites=tuple(_cited(path, each) for path, each in by_path.items()),
    )


def _cited(path: str, anchors: list[Anchor]) -> tuple[str, str, tuple[str, ...]]:
    if any(anchor.citation.whole for anchor in anchors):
        return path, "", ()
    names = [each.citation.symbol or f"lines {each.citation.lines}" for each in anchors]
    more = "…" if len(names) > _MOST_PARTS_NAMED else ""
    written = tuple(write_anchors([anchor], "", "") or "" for anchor in anchors)
    return path, shown(", ".join(names[:_MOST_PARTS_NAMED]) + more), written


def _alarms(cards: list[Card], verdicts: dict[str, Verdict]) -> dict[str, str]:
    """The badge of each note last known to need attention, by slug, the most urgent first."""
    causes = {}
    for card in cards:
        verdict = verdicts.get(card.key)
        if card.flagged:
            causes[card.slug] = FLAGGED
        elif verdict and verdict.needs_attention and verdict.note_version in card.versions:
            causes[card.slug] = verdict.cause
    return {
        slug: wording.label
        for cause, wording in WORDING.items()
        for slug in causes
        if causes[slug] == cause
    }


def _buckets(cards: list[Card], alarms: dict[str, str]) -> list[bytes]:
    """In the fields of `digest.Citer`. Failed approaches rank below zero, then come the pinned."""
    by_path: dict[str, list[tuple[object, ...]]] = {}
    for place, card in enumerate(cards):
        group = -1 if card.type == _FAILED else 0 if card.pinned else 1
        kind = "failed approach" if card.type == _FAILED else card.type or card.kind
        for path, parts, anchors in card.cites:
            facts = "; ".join(filter(None, (kind, parts, alarms.get(card.slug, "").lower())))
            line = f"- attic:{shown(card.slug)} ({facts}) {shown(card.title)}"
            fields = (group * len(cards) + place, card.key, card.stamp, card.slug, line, anchors)
            by_path.setdefault(path, []).append(fields)
    buckets: list[dict[str, object]] = [{} for _ in range(digest.BUCKETS)]
    for path, citers in by_path.items():
        buckets[digest.bucket_of(path)][path] = citers
    return [marshal.dumps(bucket) for bucket in buckets]
