"""What an agent is told as a conversation starts: the rules and the index, within a budget."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

from attic.agents.budget import MOST_LINES, PROFILE, closing, entry, opening, quarter
from attic.agents.levels import LEVELS, OFF
from attic.errors import AtticError
from attic.files import NOTE_LIMIT, read_text
from attic.stamps import Stamp
from attic.store.layout import Store
from attic.store.note import Note
from attic.text.plain import counted


class Card(NamedTuple):
    """What hooks need to know of a note."""

    key: str
    stamp: Stamp
    slug: str
    title: str
    hook: str
    kind: str
    type: str
    date: str
    pinned: bool
    archived: bool
    flagged: bool
    basis: str
    """A hash of all in the header that decides a verdict."""
    versions: tuple[str, ...]
    """Its version, and earlier ones with the same basis: a pin or a remark clears no alarm."""
    cites: tuple[tuple[str, str, tuple[str, ...]], ...]
    """Each path, with the line that names the note there and the anchors of its cited parts."""


def briefings(
    store: Store, cards: Sequence[Card], hooks: Mapping[str, str], stale: Sequence[str]
) -> dict[str, str]:
    """By level. `cards` are the live notes, newest first; `hooks` those of the index lines."""
    profile = ""
    with suppress(AtticError):
        profile = read_text(store.root / PROFILE, NOTE_LIMIT)
    pins, others = _pins_and_others(cards, hooks)
    heading = f"{counted(len(cards), 'note')}, pinned first, then newest:"

    def briefing(level: str) -> str:
        lines, room = opening(level, profile, stale, heading if cards else "No notes yet.")
        ranked = [*pins, *others]
        listed = room.take(line_of(card, hooks) for card in ranked)
        kinds = Counter(map(attrgetter("kind"), ranked[len(listed) :])).most_common()
        counts = ", ".join(counted(number, kind) for kind, number in kinds)
        return "\n".join([*lines, *listed, *closing(counts)])

    return {level: briefing(level) for level in LEVELS if level != OFF}


def outline(
    cards: Sequence[Card], hooks: Mapping[str, str], stale: Sequence[str]
) -> dict[str, object]:
    """What `stopgap` needs to know once these briefings are out of date."""

    def by_file(chosen: Sequence[Card]) -> list[tuple[str, str]]:
        return [(card.key.rpartition("/")[2], line_of(card, hooks)) for card in chosen]

    pins, others = _pins_and_others(cards, hooks)
    return {"pins": by_file(pins), "newest": by_file(others[:MOST_LINES]), "stale": list(stale)}


def line_of(card: Card | Note, hooks: Mapping[str, str]) -> str:
    header = {"title": card.title, "hook": card.hook}
    hook = Note(card.key, header, "", "", listed_hook=hooks.get(card.slug, "")).hook
    return entry(card.slug, card.kind, hook, pinned=card.pinned)


def _pins_and_others(
    cards: Sequence[Card], hooks: Mapping[str, str]
) -> tuple[list[Card], list[Card]]:
    """Pins beyond their share compete with the rest by date."""
    pinned = [card for card in cards if card.pinned]
    pins = pinned[: len(quarter().take(line_of(card, hooks) for card in pinned))]
    first = {card.key for card in pins}
    return pins, [card for card in cards if card.key not in first]
