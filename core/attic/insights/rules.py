"""One rule for each kind of suggestion that `attic stats` makes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attic.actions.capture.places import INBOX
from attic.agents.briefing import quarter
from attic.freshness.anchor import citations_of
from attic.freshness.verdict import CHANGED, FLAGGED, OUTDATED, ROTTEN
from attic.insights.duplicates import duplicate_pairs
from attic.insights.facts import DAY, DIGEST_TAG, Facts, briefing_line
from attic.insights.fixing import CONTINUES, details_slug, pieces, short_body
from attic.insights.report import Fix, Risk, Saving, Suggestion, tokens_in
from attic.store.note import Note
from attic.text.dates import day_of
from attic.text.plain import counted, one_line

RECENT_DAYS = 30
OLD_DAYS = 90
WATCHED_DAYS = 60
FEWEST_USES = 20
MOST_IN_A_FIX = 100
_MOST_NAMED = 5
OVERSIZED_BYTES = 8000
INBOX_DAYS = 14


def stale_but_recalled(facts: Facts) -> Iterator[Suggestion]:
    for note in facts.notes:
        use, verdict = facts.use(note), facts.verdicts.get(note.key)
        if not use.recalled or use.last < facts.now - RECENT_DAYS * DAY or note.conflicted:
            continue
        if not verdict or verdict.cause not in (*ROTTEN, FLAGGED):
            continue
        if verdict.cause == FLAGGED and use.last <= facts.written.get(note.key, 0):
            continue  # nobody has used it since the flag
        if verdict.cause in (CHANGED, OUTDATED):
            fix = Fix("flag", "Flag it as not to be relied on.", (facts.reference(note),))
            saving = Saving("No tokens. Every reader is warned until someone verifies it.")
            risk = Risk("low", "It may still be true: read the diff, and verify it if so.")
        else:
            fix = Fix("archive", "Archive it.", (facts.reference(note),))
            saving = facts.saving_from_archiving([note], "It is no longer offered as advice.")
            risk = Risk("medium", "Correcting the note may be worth more than retiring it.")
        used = f"Recalled {counted(use.recalled, 'time')}; last used on {day_of(use.last)}."
        yield Suggestion(
            "stale-recalled",
            f"“{note.title}” is stale and still recalled",
            (verdict.reason, used),
            saving,
            risk,
            fix,
            severity=min(1.0, 0.8 + 0.02 * use.recalled),
            confidence=0.8 if verdict.cause == CHANGED else 0.95,
        )


def pins_over_budget(facts: Facts) -> Iterator[Suggestion]:
    pins = [note for note in facts.notes if note.pinned and not note.conflicted]
    pins.sort(key=lambda note: (facts.use(note).total, note.date), reverse=True)
    fitting = len(quarter().take(map(briefing_line, pins)))
    if not (extra := pins[fitting:]):
        return
    room = quarter()
    yield Suggestion(
        "pins-over-budget",
        f"{counted(len(pins), 'pin')}, and room for {fitting} in an agent's briefing",
        (
            f"Pins get {room.size:,} bytes and {room.lines} lines. The rest compete by date.",
            f"The least used, then the oldest: {_named(extra)}.",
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


def never_used(facts: Facts) -> Iterator[Suggestion]:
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
    linked = {slug for note in linkers for slug in note.links if slug != note.slug}
    idle = [note for note in idle if linked.isdisjoint(_names_of(note))]
    idle.sort(key=lambda note: note.date)
    if not (oldest := idle[:MOST_IN_A_FIX]):
        return
    yield Suggestion(
        "never-used",
        f"{counted(len(idle), 'old note')} never used here",
        (
            f"Over {OLD_DAYS} days old, and neither recalled nor shown to an agent beside its code "
            f"since counting began on {day_of(facts.counted_since or 0)}.",
            f"No note links to {_named(idle)}.",
        ),
        facts.saving_from_archiving(oldest, "Search puts the notes in use first."),
        Risk("medium", "Reading in the window and use by teammates are not counted."),
        Fix("archive", f"Archive {_some_of(oldest, idle)}.", tuple(map(facts.reference, oldest))),
        severity=0.4,
        confidence=0.6,
    )


def _names_of(note: Note) -> tuple[str, ...]:
    return (note.name, note.title_name, *note.former_slugs, *note.alias_names)


def _named(notes: Sequence[Note]) -> str:
    more = len(notes) - _MOST_NAMED
    slugs = ", ".join(note.slug for note in notes[:_MOST_NAMED])
    return f"{slugs} and {more:,} more" if more > 0 else slugs


def _some_of(oldest: Sequence[Note], notes: Sequence[Note]) -> str:
    return f"the oldest {len(oldest)}" if len(oldest) < len(notes) else counted(len(notes), "note")


def _last_use(facts: Facts) -> float:
    return min(facts.now, float(max((use.last for use in facts.usage.values()), default=0)))


def near_duplicates(facts: Facts) -> Iterator[Suggestion]:
    def worth(note: Note) -> tuple[object, ...]:
        verdict = facts.verdicts.get(note.key)
        sound = not (verdict and verdict.needs_attention)
        return note.pinned, sound, INBOX not in note.tags, facts.use(note).total, len(note.body)

    best_first = sorted(_ordinary_notes(facts), key=worth, reverse=True)
    for note, kept, likeness in duplicate_pairs(best_first):
        evidence = [f"{note.slug} and {kept.slug} are {likeness:.0%} alike in their telling words."]
        if _adds_nothing(note, kept):
            evidence.append(f"All the text and citations of {note.slug} are in the other.")
            action, summary = "archive", f"Archive {note.slug}."
            risk = Risk("low", "Its handle and links to it lead to the archive.")
        else:
            action, summary = "merge", f"Append {note.slug} to {kept.slug}, and archive it."
            risk = Risk("medium", "Like words can make different claims: read both first.")
        yield Suggestion(
            "near-duplicate",
            f"“{note.title}” nearly repeats “{kept.title}”",
            tuple(evidence),
            facts.saving_from_archiving([note], "There is one note to keep true, not two."),
            risk,
            Fix(action, summary, (facts.reference(note),), facts.reference(kept)),
            severity=0.5,
            confidence=round(likeness, 2),
        )


def _adds_nothing(note: Note, kept: Note) -> bool:
    return (
        f" {one_line(note.body)} " in f" {one_line(kept.body)} "
        and set(citations_of(note)) <= set(citations_of(kept))
        and set(note.commands) <= set(kept.commands)
        and note.source_url in (None, kept.source_url)
    )


def oversized(facts: Facts) -> Iterator[Suggestion]:
    for note in _ordinary_notes(facts):
        if (size := len(note.body.encode())) <= OVERSIZED_BYTES:
            continue
        recalled = facts.use(note).recalled
        left = len(short_body(pieces(note), details_slug(note)).encode())
        tokens = tokens_in(size - left)
        yield Suggestion(
            "oversized",
            f"“{note.title}” is long to recall",
            (
                f"It is {size:,} bytes, about {tokens_in(size):,} tokens (estimated).",
                f"Recalls counted here: {recalled:,}.",
            ),
            Saving(
                f"About {tokens:,} tokens (estimated) on each recall that needs only the opening.",
                tokens,
                "recall",
            ),
            Risk("medium", "The opening may not hold the point: read what is left."),
            Fix(
                "split",
                "Keep the opening, and move the rest to a linked note.",
                (facts.reference(note),),
            ),
            severity=0.5 if recalled else 0.2,
            confidence=0.7,
        )


def whole_file_citations(facts: Facts) -> Iterator[Suggestion]:
    for each in facts.narrowings:
        note = facts.by_key[each.key]
        parts = ", ".join(part.removeprefix(f"{each.path}::") for part in each.parts)
        evidence = [f"It cites all {counted(each.file_lines, 'line')}, and names only {parts}."]
        if each.false_alarm:
            evidence.append("The file has changed since, but not in those parts.")
        yield Suggestion(
            "whole-file-citation",
            f"“{note.title}” cites all of {each.path}",
            tuple(evidence),
            Saving("No tokens. Edits elsewhere in the file stop putting it in review."),
            Risk("low", "A change to a part that the note relies on but does not name is missed."),
            Fix(
                "narrow",
                "Cite just those parts.",
                (facts.reference(note),),
                add=each.parts,
                remove=(each.path,),
            ),
            severity=0.5 if each.false_alarm else 0.25,
            confidence=0.8,
        )


def ageing_inbox(facts: Facts) -> Iterator[Suggestion]:
    cutoff = day_of(facts.now - INBOX_DAYS * DAY)
    waiting = [n for n in _ordinary_notes(facts) if INBOX in n.tags and "" < n.date < cutoff]
    waiting.sort(key=lambda note: note.date)
    if oldest := waiting[:MOST_IN_A_FIX]:
        summary = f"File {_some_of(oldest, waiting)}: out of the inbox, and kept."
        yield Suggestion(
            "ageing-inbox",
            f"{counted(len(waiting), 'note')} in the inbox for over {INBOX_DAYS} days",
            (f"Waiting since {oldest[0].date} at the longest: {_named(waiting)}.",),
            Saving("No tokens. The inbox shows only what is new."),
            Risk("low", "What was meant to be acted on is no longer in view."),
            Fix("file", summary, tuple(map(facts.reference, oldest))),
            severity=min(0.6, 0.3 + 0.01 * len(waiting)),
            confidence=0.9,
        )


def _ordinary_notes(facts: Facts) -> list[Note]:
    """Digests repeat each other, and the second half of a split note is long, by design."""
    return [
        note
        for note in facts.notes
        if not (note.conflicted or DIGEST_TAG in note.tags or CONTINUES in note.meta)
    ]


RULES = (
    stale_but_recalled,
    pins_over_budget,
    near_duplicates,
    never_used,
    oversized,
    whole_file_citations,
    ageing_inbox,
)
