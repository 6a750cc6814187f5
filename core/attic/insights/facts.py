"""All that the suggestions are worked out from. Nothing here touches the disk or the clock."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from attic.agents.briefing import MOST_BYTES, MOST_LINES, index_line
from attic.agents.levels import FULL, rules
from attic.freshness.verdict import Verdict
from attic.insights.report import NoteReference, Saving, tokens_in
from attic.store.note import Note
from attic.user.usage import Usage

DAY = 86400
DIGEST_TAG = "weekly-digest"
_NEVER = Usage(0, 0, 0)


@dataclass(frozen=True, slots=True)
class Narrowing:
    """The parts of a file that a note names, while it cites all of it."""

    key: str
    path: str
    parts: tuple[str, ...]
    file_lines: int
    false_alarm: bool


@dataclass(frozen=True, kw_only=True)
class Facts:
    now: float
    notes: Sequence[Note]
    """The live ones."""
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    """By key."""
    written: Mapping[str, float] = field(default_factory=dict)
    """By key: when the file arrived on this machine, or last changed."""
    usage: Mapping[str, Usage] = field(default_factory=dict)
    counted_since: float | None = None
    """The first sign of this user here. Nothing is known about use before it."""
    mentioned: frozenset[str] = frozenset()
    """Slugs that agents cited or recalled, by their transcripts."""
    narrowings: Sequence[Narrowing] = ()
    more_to_narrow: bool = False
    archived: int = 0
    unreadable: int = 0

    def use(self, note: Note) -> Usage:
        return self.usage.get(note.slug, _NEVER)

    @cached_property
    def by_key(self) -> dict[str, Note]:
        return {note.key: note for note in self.notes}

    @cached_property
    def briefing_bytes(self) -> int:
        """About the size of what an agent is told as a conversation starts."""
        preface = rules(FULL)
        listed = self.notes[: MOST_LINES - preface.count("\n")]
        return min(MOST_BYTES, max(accumulate(map(_line_size, listed), initial=len(preface))))

    def saving_from_archiving(self, notes: Sequence[Note], gain: str) -> Saving:
        """A full briefing stays full: other notes take the lines that these leave."""
        if self.briefing_bytes >= MOST_BYTES or len(self.notes) >= MOST_LINES:
            return Saving(f"No tokens. {gain}")
        tokens = tokens_in(sum(map(_line_size, notes)))
        summary = f"About {tokens:,} tokens of briefing a conversation (estimated). {gain}"
        return Saving(summary, tokens, "conversation")

    def reference(self, note: Note) -> NoteReference:
        verdict = self.verdicts[note.key]._replace(evidence=())
        return NoteReference(note.key, note.slug, note.version, verdict)


def briefing_line(note: Note) -> str:
    said = (note.title, note.hook, bool(note.given_hook))
    return index_line(note.slug, note.kind, note.type or "", *said, note.pinned)


def _line_size(note: Note) -> int:
    return len(briefing_line(note).encode()) + 1
