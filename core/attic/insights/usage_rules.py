"""Findings that rest on how notes are used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attic.actions.capture.places import INBOX
from attic.agents.briefing import quarter
from attic.freshness.verdict import CHANGED, FLAGGED, MISSING
from attic.insights.facts import DAY, DIGEST_TAG, Facts, briefing_line
from attic.insights.report import Fix, Insight, Risk, Saving
from attic.store.note import Note
from attic.text.dates import day_of
from attic.text.markdown.links import link_slug, links_in
from attic.text.plain import counted

RECENT_DAYS = 30
OLD_DAYS = 90
WATCHED_DAYS = 60
FEWEST_USES = 20
MOST_IN_A_FIX = 100
_MOST_NAMED = 5


def stale_but_recalled(facts: Facts) -> Iterator[Insight]:
    for note in facts.notes:
        use, verdict = facts.use(note), facts.verdicts.get(note.key)
        if not use.recalled or use.last < facts.now - RECENT_DAYS * DAY or note.conflicted:
            continue
        if not verdict or verdict.cause not in (CHANGED, MISSING, FLAGGED):
            continue
        if verdict.cause == FLAGGED and use.last <= facts.written.get(note.key, 0):
            continue  # nobody has used it since the flag
        if verdict.cause == CHANGED:
            fix = Fix("flag", "Flag it as not to be relied on.", (facts.reference(note),))
            saving = Saving("No tokens. Every reader is warned until someone verifies it.")
            risk = Risk("low", "It may still be true: read the diff, and verify it if so.")
        else:
            fix = Fix("archive", "Archive it.", (facts.reference(note),))
            saving = facts.saving_from_archiving([note], "It is no longer offered as advice.")
            risk = Risk("medium", "Correcting the note may be worth more than retiring it.")
        used = f"Recalled {counted(use.recalled, 'time')}; last used on {day_of(use.last)}."
        yield Insight(
            "stale-recalled",
            f"“{note.title}” is stale and still recalled",
            (verdict.reason, used),
            saving,
            risk,
            fix,
            severity=min(1.0, 0.8 + 0.02 * use.recalled),
            confidence=0.8 if verdict.cause == CHANGED else 0.95,
        )


def pins_over_budget(facts: Facts) -> Iterator[Insight]:
    pins = [note for note in facts.notes if note.pinned and not note.conflicted]
    pins.sort(key=lambda note: (facts.use(note).total, note.date), reverse=True)
    fitting = len(quarter().take(map(briefing_line, pins)))
    if not (extra := pins[fitting:]):
        return
    room = quarter()
    yield Insight(
        "pins-over-budget",
        f"{counted(len(pins), 'pin')}, and room for {fitting} in an agent's briefing",
        (
            f"Pins get {room.size:,} bytes and {room.lines} lines. The rest compete by date.",
            f"The least used, then the oldest: {named(extra)}.",
        ),
        Saving("No tokens. Every pin that is left is sure to be in the briefing."),
        Risk("medium", "Pins are shared: a teammate may rely on one that you do not use."),
        Fix("unpin", f"Unpin {counted(len(extra), 'note')}.", tuple(map(facts.reference, extra))),
        severity=0.6,
        confidence=1.0,
    )


def why_use_is_unknown(facts: Facts) -> str | None:
    """Counts begin with this user, so an old store that is new here has no unused notes."""
    uses = sum(use.total for use in facts.usage.values())
    days = int((_last_use(facts) - (facts.counted_since or facts.now)) // DAY) if uses else 0
    if uses >= FEWEST_USES and days >= WATCHED_DAYS:
        return None
    return (
        f"No note is called unused before {FEWEST_USES} uses over {WATCHED_DAYS} days have been "
        f"counted here. So far: {counted(uses, 'use')} over {counted(max(days, 0), 'day')}."
    )


def never_used(facts: Facts) -> Iterator[Insight]:
    if why_use_is_unknown(facts):
        return
    # Time in which nothing at all was used says nothing about one note.
    here_before = _last_use(facts) - WATCHED_DAYS * DAY
    cutoff = day_of(facts.now - OLD_DAYS * DAY)
    idle = [
        note
        for note in facts.notes
        if "" < max(note.date, note.verified_at or "") < cutoff
        and facts.written.get(note.key, facts.now) <= here_before
        and not (facts.use(note).total or note.slug in facts.mentioned)
        and not (note.pinned or note.kind == "decision" or INBOX in note.tags)
    ]
    linkers = (note for note in facts.notes if idle and DIGEST_TAG not in note.tags)
    linked = {slug for note in linkers for slug in links_in(note.body) if slug != note.slug}
    idle = sorted((n for n in idle if link_slug(n.slug) not in linked), key=lambda n: n.date)
    if not (oldest := idle[:MOST_IN_A_FIX]):
        return
    yield Insight(
        "never-used",
        f"{counted(len(idle), 'old note')} never used here",
        (
            f"Over {OLD_DAYS} days old, and neither recalled nor shown to an agent beside its code "
            f"since counting began on {day_of(facts.counted_since or 0)}.",
            f"No note links to {named(idle)}.",
        ),
        facts.saving_from_archiving(oldest, "Search puts the notes in use first."),
        Risk("medium", "Reading in the window and use by teammates are not counted."),
        Fix("archive", f"Archive {some_of(oldest, idle)}.", tuple(map(facts.reference, oldest))),
        severity=0.4,
        confidence=0.6,
    )


def named(notes: Sequence[Note]) -> str:
    more = len(notes) - _MOST_NAMED
    slugs = ", ".join(note.slug for note in notes[:_MOST_NAMED])
    return f"{slugs} and {more:,} more" if more > 0 else slugs


def some_of(oldest: Sequence[Note], notes: Sequence[Note]) -> str:
    return f"the oldest {len(oldest)}" if len(oldest) < len(notes) else counted(len(notes), "note")


def _last_use(facts: Facts) -> float:
    return min(facts.now, float(max((use.last for use in facts.usage.values()), default=0)))
